import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";

/** A script beside the eval file, or undefined if there is no such file. */
export async function readGraderFile(dir: string, file: string) {
  const path = resolve(dir, file);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const bytes = await readFile(path);
  return { path, bytes, hash: createHash("sha256").update(bytes).digest("hex") };
}

export async function hashGraderFile(dir: string, file: string): Promise<string | undefined> {
  return (await readGraderFile(dir, file))?.hash;
}
