import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// A link to a server that stays outlives the command that prints it. Each such server leaves its
// address in the data folder, in a file named by its process id.
const folderIn = (dataDir: string) => join(dataDir, "serving");

/** Answers with the function that withdraws the address. */
export function announceServing(dataDir: string, url: string): () => void {
  const file = join(folderIn(dataDir), String(process.pid));
  mkdirSync(folderIn(dataDir), { recursive: true });
  writeFileSync(file, url);
  return () => rmSync(file, { force: true });
}

export function servingAddress(dataDir: string): string | undefined {
  const folder = folderIn(dataDir);
  for (const pid of existsSync(folder) ? readdirSync(folder) : []) {
    try {
      process.kill(Number(pid), 0);
      return readFileSync(join(folder, pid), "utf8") || undefined;
    } catch {
      // That process has ended.
    }
  }
  return undefined;
}

/** For the database's new owner: whatever is listed has died, and its process id may be reused. */
export function forgetServing(dataDir: string): void {
  rmSync(folderIn(dataDir), { recursive: true, force: true });
}
