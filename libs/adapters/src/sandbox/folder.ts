import { execFile } from "node:child_process";
import { constants, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { folderPathParts, NotMeasured, type Snapshot } from "@scorecast/core";

// Users' code has been in these folders, so nothing here follows a link. None of it is still
// running when these functions are called.

export type Files = NonNullable<Snapshot["files"]>;

export function newFolder(): Promise<string> {
  return fs.mkdtemp(join(tmpdir(), "scorecast-"));
}

export async function removeFolder(folder: string): Promise<void> {
  await fs.rm(folder, { recursive: true, force: true }).catch(async () => {
    // It may hold read-only folders, or paths too long for a single system call.
    const script = 'chmod -R u+rwX -- "$1"; rm -rf -- "$1"';
    await promisify(execFile)("sh", ["-c", script, "sh", folder]).catch(() => {});
  });
}

function partsOf(path: string): string[] {
  const parts = folderPathParts(path);
  if (parts) return parts;
  const reason = `The path ${JSON.stringify(path)} leads out of the folder. Make it relative, without "..".`;
  throw new NotMeasured("SCRIPT_FAILED", reason);
}

const lstat = (path: string) => fs.lstat(path).catch(() => undefined);

export const looksExecutable = (bytes: Buffer) => /^(#!|.ELF)/.test(bytes.toString("latin1", 0, 4));

/** Replaces whatever is in the way. Null deletes. */
export async function writeFiles(
  folder: string,
  files: Files,
  executable: Snapshot["executable"] = {},
): Promise<void> {
  // Deletions first: a deleted file's name may now be a folder's.
  const entries = Object.entries(files).sort(
    ([, a], [, b]) => Number(b === null) - Number(a === null),
  );
  for (const [name, content] of entries) {
    let path = folder;
    for (const part of partsOf(name)) {
      if ((await lstat(path))?.isDirectory()) await fs.chmod(path, path === folder ? 0o700 : 0o755);
      else await fs.rm(path, { force: true }).then(() => fs.mkdir(path));
      path = join(path, part);
    }
    await fs.rm(path, { recursive: true, force: true });
    if (content === null) continue;
    if (typeof content !== "string" && "link" in content) {
      await fs.symlink(content.link, path);
      continue;
    }
    const bytes =
      typeof content === "string" ? Buffer.from(content) : Buffer.from(content.base64, "base64");
    const isProgram = Object.hasOwn(executable, name) ? executable[name] : looksExecutable(bytes);
    await fs.writeFile(path, bytes, { flag: "wx", mode: isProgram ? 0o755 : 0o644 });
  }
}

/** The real place of a regular file in the folder, if no link is on the way to it. */
export async function fileInside(folder: string, name: string) {
  let path = folder;
  let stats = await fs.stat(folder).catch(() => undefined);
  for (const part of partsOf(name)) {
    if (!stats?.isDirectory()) return undefined;
    path = join(path, part);
    stats = await lstat(path);
  }
  return stats?.isFile() ? { path, stats } : undefined;
}

export function readRegularFile(path: string): Promise<Buffer> {
  return fs.readFile(path, { flag: constants.O_RDONLY | constants.O_NOFOLLOW });
}

export async function* walk(
  folder: string,
  skip: ReadonlySet<string> = new Set(),
  prefix = "",
): AsyncGenerator<{ name: string; path: string; stats: Stats }> {
  for (const entry of await fs.readdir(join(folder, prefix))) {
    const name = prefix + entry;
    const path = join(folder, name);
    const stats = skip.has(entry) ? undefined : await lstat(path);
    if (stats) yield { name, path, stats };
    if (stats?.isDirectory()) yield* walk(folder, skip, `${name}/`);
  }
}

export async function giveFolder(folder: string, uid: number): Promise<void> {
  await fs.chown(folder, uid, uid);
  for await (const { path, stats } of walk(folder)) {
    // Package managers hard-link from a store outside, which must keep its owner.
    const linked = stats.isFile() && stats.nlink > 1;
    if (stats.uid !== uid && !linked) await fs.lchown(path, uid, uid);
  }
}
