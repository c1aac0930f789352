import { stat } from "node:fs/promises";
import { dirname } from "node:path";

/** The kernel ignores the process cap for root, so root runs the sandbox as "nobody". */
export const sandboxUid = process.getuid?.() === 0 ? 65534 : undefined;

/** Whether the sandbox's user may pass through a path, as far as it exists. */
export async function sandboxReaches(path: string): Promise<boolean> {
  if (sandboxUid === undefined || path === "/") return true;
  const stats = await stat(path).catch(() => undefined);
  return (!stats || (stats.mode & 0o001) !== 0) && sandboxReaches(dirname(path));
}

/** What the sandbox mounts cannot lie in root's private folders, such as the data folder. */
export async function mountableCache(cacheDir: string): Promise<string> {
  return (await sandboxReaches(cacheDir)) ? cacheDir : "/var/cache/scorecast";
}
