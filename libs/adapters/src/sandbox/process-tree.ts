import { readdirSync, readFileSync } from "node:fs";

/** A process and its descendants. Without Linux's /proc, only itself. */
function processTree(pid: number): number[] {
  const tree = [pid];
  for (const parent of tree) {
    try {
      for (const thread of readdirSync(`/proc/${parent}/task`)) {
        const children = readFileSync(`/proc/${parent}/task/${thread}/children`, "utf8");
        tree.push(...(children.match(/\d+/g) ?? []).map(Number));
      }
    } catch {
      // It ended meanwhile.
    }
  }
  return tree;
}

/** The memory that a process and its descendants hold, with shared pages counted once. */
export function treeMemory(pid: number, exactAbove: number): number {
  const tree = processTree(pid);
  const total = (file: string, fields: RegExp) =>
    tree.reduce((sum, each) => {
      try {
        const lines = [...readFileSync(`/proc/${each}/${file}`, "utf8").matchAll(fields)];
        return lines.reduce((bytes, [, kB]) => bytes + Number(kB) * 1024, sum);
      } catch (error) {
        // A process that hides its memory must not get under the cap by that.
        const hidden = (error as NodeJS.ErrnoException).code === "EACCES";
        return hidden ? Number.POSITIVE_INFINITY : sum;
      }
    }, 0);
  // The quick figure counts a page once for every fork that shares it.
  const quick = total("status", /^Rss(?:Anon|Shmem):\s+(\d+)/gm);
  if (quick <= exactAbove) return quick;
  return Math.min(quick, total("smaps_rollup", /^Pss_(?:Anon|Shmem):\s+(\d+)/gm));
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It is gone already.
  }
}

export function killGroup(leader: number): void {
  kill(-leader);
}

/** Also reaches descendants that have left the process group. */
export function killTree(leader: number): void {
  const tree = processTree(leader);
  killGroup(leader);
  for (const pid of tree) kill(pid);
}
