/** Each range has sums of its own, in about as many steps, so a month reads no more than a day. */
export const monitorRanges = {
  TEN_MINUTES: { stepSec: 10, steps: 60 },
  HOUR: { stepSec: 60, steps: 60 },
  DAY: { stepSec: 1800, steps: 48 },
  WEEK: { stepSec: 14_400, steps: 42 },
  MONTH: { stepSec: 86_400, steps: 30 },
} as const;

export type MonitorRange = keyof typeof monitorRanges;

/** The start of the step that holds `time`. A step of 0 is all of time. */
export function stepStart(time: number, stepSec: number): number {
  return stepSec === 0 ? 0 : time - (time % (stepSec * 1000));
}

/** The starts of a range's steps, of which the last is under way. */
export function stepsOf(range: MonitorRange, now: number): number[] {
  const { stepSec, steps } = monitorRanges[range];
  const last = stepStart(now, stepSec);
  return Array.from({ length: steps }, (_, index) => last - (steps - 1 - index) * stepSec * 1000);
}
