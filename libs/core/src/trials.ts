// A run numbers its trials case by case. With three trials, case 0 has the ordinals 0 to 2.
// The SQL that joins a trial to its case follows the same rule.

export function ordinalOf(caseOrdinal: number, trial: number, trials: number): number {
  return caseOrdinal * trials + trial;
}

/** All trials of these cases. */
export function ordinalsOf(caseOrdinals: Iterable<number>, trials: number): number[] {
  return [...caseOrdinals].flatMap((caseOrdinal) =>
    Array.from({ length: trials }, (_, trial) => ordinalOf(caseOrdinal, trial, trials)),
  );
}

export function trialAt(ordinal: number, trials: number): { caseOrdinal: number; trial: number } {
  return { caseOrdinal: Math.floor(ordinal / trials), trial: ordinal % trials };
}

/** A scorecard's `total` counts trials. */
export function casesIn(total: number, trials: number): number {
  return total / trials;
}
