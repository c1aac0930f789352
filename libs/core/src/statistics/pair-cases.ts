import { groupBy } from "../lists.ts";
import type { SettledTrial } from "./tally.ts";

export interface CaseKey {
  caseId: string;
  inputHash: string;
  /** Of a repo case's files and set-up command. */
  filesHash?: string | undefined;
}

export interface ComparedCase extends CaseKey {
  trials: SettledTrial[];
}

/** What a harness starts from. `byFiles` is false where one side does not know its cases' files. */
export function inputOf({ inputHash, filesHash }: CaseKey, byFiles: boolean): string {
  return byFiles && filesHash ? `${inputHash} ${filesHash}` : inputHash;
}

/** By id and input, then the rest by input alone. Each case is used once; in candidate order. */
export function pairCases<Key extends CaseKey>(
  baseline: readonly Key[],
  candidate: readonly Key[],
  byFiles = true,
): [baseline: Key, candidate: Key][] {
  const pairingKeys = [
    (item: Key) => JSON.stringify([item.caseId, inputOf(item, byFiles)]),
    (item: Key) => inputOf(item, byFiles),
  ];
  const free = new Set([...baseline].reverse());
  const partners = new Map<Key, Key>();
  for (const keyOf of pairingKeys) {
    const waiting = groupBy(free, keyOf);
    for (const item of candidate) {
      const partner = partners.has(item) ? undefined : waiting.get(keyOf(item))?.pop();
      if (!partner) continue;
      partners.set(item, partner);
      free.delete(partner);
    }
  }
  return candidate.flatMap((item): [Key, Key][] => {
    const partner = partners.get(item);
    return partner ? [[partner, item]] : [];
  });
}
