export const exitCodes = { ok: 0, gateFailed: 1, badInput: 2, unfinished: 3 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

/** Bad input or usage. The message names the place and the remedy. */
export class UsageError extends Error {}

interface Outcome {
  status: string;
  measuredNothing: readonly string[];
  gate: { passed: boolean } | null;
}

/** A run that cannot be trusted beats a failed gate. */
export function exitCodeOf(scorecards: readonly Outcome[]): ExitCode {
  if (scorecards.some((each) => each.status !== "COMPLETED" || each.measuredNothing.length > 0))
    return exitCodes.unfinished;
  return scorecards.some(({ gate }) => gate?.passed === false)
    ? exitCodes.gateFailed
    : exitCodes.ok;
}
