import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { limits, NotMeasured } from "@scorecast/core";
import { inMiB } from "./caps.ts";
import { type Files, readRegularFile, walk } from "./folder.ts";

/** Tools' own folders, which are no part of the work. */
const unrecorded = new Set([".git", "node_modules", ".venv", "__pycache__", ".pytest_cache"]);

export type Fingerprints = Map<string, string>;

async function* regularFiles(folder: string) {
  for await (const { name, path, stats } of walk(folder, unrecorded)) {
    if (!stats.isFile()) continue;
    const bytes = stats.size > limits.observationBytes ? undefined : await readRegularFile(path);
    const fingerprint = bytes
      ? createHash("sha256").update(bytes).digest("base64")
      : `${stats.size} ${stats.mtimeMs}`;
    yield { name, bytes, fingerprint };
  }
}

export async function fingerprints(folder: string): Promise<Fingerprints> {
  const found: Fingerprints = new Map();
  for await (const { name, fingerprint } of regularFiles(folder)) found.set(name, fingerprint);
  return found;
}

/** The regular files that differ from `before`. Links, pipes and devices are never read. */
export async function changedFiles(folder: string, before: Fingerprints): Promise<Files> {
  const changes = new Map<string, Files[string]>([...before.keys()].map((name) => [name, null]));
  let size = 0;
  for await (const { name, bytes, fingerprint } of regularFiles(folder)) {
    changes.delete(name);
    if (before.get(name) === fingerprint) continue;
    size += name.length + (bytes?.length ?? 0);
    if (!bytes || size > limits.observationBytes) {
      const reason = `The changed files pass the limit of ${inMiB(limits.observationBytes)} at "${name}". Have the harness write bulky files elsewhere.`;
      throw new NotMeasured("HARNESS_FAILED", reason);
    }
    const isText = isUtf8(bytes) && !bytes.includes(0);
    changes.set(name, isText ? bytes.toString() : { base64: bytes.toString("base64") });
  }
  return Object.fromEntries(changes);
}
