import { folderPathParts, limits } from "@scorecast/core";
import { inMiB } from "../sandbox/caps.ts";
import { fileInside, readRegularFile } from "../sandbox/folder.ts";
import { HarnessFault, type HarnessResponse } from "./attempt.ts";

const turns = new Map<string, Promise<unknown>>();

/**
 * Runs a harness, and reads the file that it wrote. Cases that share that file take turns, and a
 * file left by an earlier case is never taken for this one's.
 */
export function withTargetFile(
  folder: string,
  target: string,
  run: () => Promise<HarnessResponse>,
): Promise<HarnessResponse> {
  const key = `${folder}/${folderPathParts(target)?.join("/")}`;
  const turn = (turns.get(key) ?? Promise.resolve()).then(async () => {
    const before = (await fileInside(folder, target))?.stats;
    const response = await run();
    const file = await fileInside(folder, target);
    if (!file || (file.stats.mtimeMs === before?.mtimeMs && file.stats.ctimeMs === before.ctimeMs))
      throw new HarnessFault(
        `The harness did not write its target, the file "${target}".`,
        response,
      );
    if (file.stats.size > limits.observationBytes)
      throw new HarnessFault(
        `"${target}" is larger than ${inMiB(limits.observationBytes)}.`,
        response,
      );
    return { ...response, fetched: new TextDecoder().decode(await readRegularFile(file.path)) };
  });
  const done: Promise<unknown> = turn
    .catch(() => {})
    .then(() => turns.get(key) === done && turns.delete(key));
  turns.set(key, done);
  return turn;
}
