import type { SettledTrial } from "./tally.ts";

export interface ComparedCase {
  caseId: string;
  inputHash: string;
  trials: SettledTrial[];
}

export type CasePair = [baseline: ComparedCase, candidate: ComparedCase];

const pairingKeys: ((item: ComparedCase) => string)[] = [
  ({ caseId, inputHash }) => JSON.stringify([caseId, inputHash]),
  ({ inputHash }) => inputHash,
];

/** By id and input, then the rest by input alone. Each case is used once; in candidate order. */
export function pairCases(
  baseline: readonly ComparedCase[],
  candidate: readonly ComparedCase[],
): CasePair[] {
  const free = new Set([...baseline].reverse());
  const partners = new Map<ComparedCase, ComparedCase>();
  for (const keyOf of pairingKeys) {
    const waiting = new Map<string, ComparedCase[]>();
    for (const item of free) {
      const key = keyOf(item);
      if (!waiting.get(key)?.push(item)) waiting.set(key, [item]);
    }
    for (const item of candidate) {
      const partner = partners.has(item) ? undefined : waiting.get(keyOf(item))?.pop();
      if (!partner) continue;
      partners.set(item, partner);
      free.delete(partner);
    }
  }
  return candidate.flatMap((item): CasePair[] => {
    const partner = partners.get(item);
    return partner ? [[partner, item]] : [];
  });
}
