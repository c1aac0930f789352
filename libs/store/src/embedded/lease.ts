import { closeSync, ftruncateSync, futimesSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { InvalidState } from "@scorecast/core";

// An owner's socket can be missing while the owner lives: in another container on the same volume,
// or after /tmp was cleaned. Two owners would lose commits, so an owner also keeps its lock fresh.
const renewEveryMs = 1000;
const lapsesAfterMs = 5000;
const silentAfterMs = 10_000;

/** Answers with the function that ends the lease, by emptying the file. */
export function holdLease(lockFile: string): () => void {
  const file = openSync(lockFile, "r+");
  const renewing = setInterval(() => futimesSync(file, new Date(), new Date()), renewEveryMs);
  function end(): void {
    process.off("exit", end);
    clearInterval(renewing);
    ftruncateSync(file);
    closeSync(file);
  }
  process.once("exit", end);
  return end;
}

/** Says when the lease is no longer renewed, once each time. Answers with the function that stops. */
export function watchLease(lockFile: string, onSilent: () => void): () => void {
  let seen: number | undefined;
  let reported: number | undefined;
  const timer = setInterval(() => {
    const renewedAt = statSync(lockFile, { throwIfNoEntry: false })?.mtimeMs;
    // Two looks, because after the machine has slept every lease is old for a moment.
    if (
      renewedAt &&
      renewedAt === seen &&
      renewedAt !== reported &&
      Date.now() - renewedAt > silentAfterMs
    ) {
      reported = renewedAt;
      onSilent();
    }
    seen = renewedAt;
  }, renewEveryMs);
  return () => clearInterval(timer);
}

/** Waits until the lease has lapsed or ended, and throws if it is renewed instead. */
export async function requireLapsed(lockFile: string): Promise<void> {
  const look = () => statSync(lockFile, { throwIfNoEntry: false });
  const renewedAt = look()?.mtimeMs ?? 0;
  const deadline = Math.min(renewedAt, Date.now()) + lapsesAfterMs;
  for (let now = look(); now?.size && Date.now() < deadline; now = look()) {
    if (now.mtimeMs !== renewedAt) {
      throw new InvalidState(
        `${dirname(lockFile)} is in use by a process that cannot be reached from here, perhaps in another container. Stop it, or set SCORECAST_URL to use its server.`,
      );
    }
    await setTimeout(100);
  }
}
