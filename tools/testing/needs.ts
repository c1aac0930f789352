import { existsSync } from "node:fs";
import { join } from "node:path";

/**
 * For `describe.skipIf(lacks(…))`. A test that needs something absent says that it is skipped;
 * under `CI=true` its file fails instead.
 */
export function lacks(what: string, present: unknown): boolean {
  if (present) return false;
  if (process.env.CI === "true") throw new Error(`${what} is required under CI=true.`);
  console.warn(`Skipped: these tests need ${what}.`);
  return true;
}

/** A path in the public reference data. */
export function referenceData(...segments: string[]): string {
  return join(process.env.SCORECAST_REFERENCE_DATA ?? "", ...segments);
}

export function lacksReferenceData(): boolean {
  const folder = process.env.SCORECAST_REFERENCE_DATA;
  return lacks("the reference data (SCORECAST_REFERENCE_DATA)", folder && existsSync(folder));
}
