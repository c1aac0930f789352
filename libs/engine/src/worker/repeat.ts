import { setTimeout } from "node:timers/promises";
import type { Engine } from "../engine.ts";

/**
 * Runs `task` after `firstMs`, then again and again, `everyMs` apart. A failure is logged.
 * Returns the way to stop it, which aborts the task's signal and waits for the task.
 */
export function repeat(
  engine: Engine,
  everyMs: number,
  task: (stopped: AbortSignal) => Promise<void>,
  firstMs = everyMs,
): () => Promise<void> {
  const stopped = new AbortController();
  const { signal } = stopped;
  const loop = (async () => {
    for (
      let ms = firstMs;
      await setTimeout(ms, true, { signal }).catch(() => false);
      ms = everyMs
    ) {
      await task(signal).catch((err: unknown) =>
        engine.config.log.warn({ err }, "Upkeep failed, and will be tried again"),
      );
    }
  })();
  return () => {
    stopped.abort();
    return loop;
  };
}
