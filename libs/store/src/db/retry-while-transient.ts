import { setTimeout } from "node:timers/promises";
import { isTransient } from "./is-transient.ts";

/** Repeats `attempt` while the database is away, so that its restart costs no paid result. */
export async function retryWhileTransient<T>(
  signal: AbortSignal,
  attempt: () => Promise<T>,
  onFailure?: (error: Error) => Promise<void>,
): Promise<T> {
  for (let waitMs = 50; ; waitMs = Math.min(1000, waitMs * 2)) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !isTransient(error)) throw error;
      await onFailure?.(error as Error);
      await setTimeout(waitMs);
    }
  }
}
