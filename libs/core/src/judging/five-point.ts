import type { Criterion } from "./rubric.ts";

/** A criterion that is scored from 1 to 5, and passes at 4. */
export function fivePoint(id: string, weight: number, description: string): Criterion {
  return { id, description, weight, scale: { min: 1, max: 5 }, passThreshold: 0.75 };
}
