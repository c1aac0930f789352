import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { readlink } from "node:fs/promises";
import { limits, NotMeasured, type Snapshot } from "@scorecast/core";
import { inMiB } from "./caps.ts";
import { type Files, looksExecutable, readRegularFile, walk } from "./folder.ts";

/** Tools' own folders, which are no part of the work. */
const unrecorded = new Set([".git", "node_modules", ".venv", "__pycache__", ".pytest_cache"]);

export type Fingerprints = Map<string, string>;
export type Changes = Pick<Snapshot, "files" | "executable">;

/** Regular files and links. A link's bytes are the path that it holds: it is never followed. */
async function* entriesOf(folder: string) {
  for await (const { name, path, stats } of walk(folder, unrecorded)) {
    const isLink = stats.isSymbolicLink();
    if (!isLink && !stats.isFile()) continue;
    const tooLarge = stats.size > limits.observationBytes;
    const bytes = tooLarge
      ? undefined
      : await (isLink ? readlink(path, "buffer") : readRegularFile(path));
    const content = bytes
      ? createHash("sha256").update(bytes).digest("base64")
      : `${stats.size} ${stats.mtimeMs}`;
    const mayRun = (stats.mode & 0o100) !== 0;
    yield { name, bytes, isLink, mayRun, fingerprint: `${isLink} ${mayRun} ${content}` };
  }
}

export async function fingerprints(folder: string): Promise<Fingerprints> {
  const found: Fingerprints = new Map();
  for await (const { name, fingerprint } of entriesOf(folder)) found.set(name, fingerprint);
  return found;
}

/** What differs from `before`. Pipes and devices are left out. */
export async function changedFiles(folder: string, before: Fingerprints): Promise<Changes> {
  const files = new Map<string, Files[string]>([...before.keys()].map((name) => [name, null]));
  const executable = new Map<string, boolean>();
  let size = 0;
  for await (const { name, bytes, isLink, mayRun, fingerprint } of entriesOf(folder)) {
    files.delete(name);
    if (before.get(name) === fingerprint) continue;
    size += name.length + (bytes?.length ?? 0);
    if (!bytes || size > limits.observationBytes) {
      const reason = `The changed files pass the limit of ${inMiB(limits.observationBytes)} at "${name}". Have the harness write bulky files elsewhere.`;
      throw new NotMeasured("HARNESS_FAILED", reason);
    }
    files.set(name, isLink ? { link: bytes.toString() } : contentOf(bytes));
    if (!isLink && mayRun !== looksExecutable(bytes)) executable.set(name, mayRun);
  }
  return {
    files: Object.fromEntries(files),
    ...(executable.size > 0 && { executable: Object.fromEntries(executable) }),
  };
}

function contentOf(bytes: Buffer): Files[string] {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  return isText ? bytes.toString() : { base64: bytes.toString("base64") };
}
