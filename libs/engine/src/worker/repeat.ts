import { setTimeout } from "node:timers/promises";
import type { Engine } from "../engine.ts";

/** Runs `task` again and again, `everyMs` apart. A failure is logged. Returns the way to stop it. */
export function repeat(
  engine: Engine,
  everyMs: number,
  task: () => Promise<void>,
): () => Promise<void> {
  const stopped = new AbortController();
  const { signal } = stopped;
  const loop = (async () => {
    while (await setTimeout(everyMs, true, { signal }).catch(() => false)) {
      await task().catch((err: unknown) =>
        engine.config.log.warn({ err }, "Upkeep failed, and will be tried again"),
      );
    }
  })();
  return () => {
    stopped.abort();
    return loop;
  };
}
