import type { CasePrint } from "@scorecast/store";

/** A dataset version's cases in order, in 32 bytes each. */
export type Prints = Record<keyof CasePrint, Float64Array>;

/** A case's ordinal in each version. It has none in the version that lacks it. */
export interface PlacedChange {
  from: number | null;
  to: number | null;
}

/** The cases that were added or changed, in their order, and then those that were removed. */
export function changedCases(before: Prints, after: Prints): PlacedChange[] {
  const partners = new Int32Array(after.id.length).fill(-1);
  const taken = new Uint8Array(before.id.length);
  const pair = (from: number, to: number) => {
    partners[to] = from;
    taken[from] = 1;
  };

  /** Pairs each case that is still single with the first such case of the same key. */
  function pairBy(keyOf: (side: Prints, at: number) => number | undefined): void {
    const first = new Map<number | undefined, number>();
    const next = new Int32Array(taken.length);
    for (let from = taken.length - 1; from >= 0; from--) {
      if (taken[from]) continue;
      next[from] = first.get(keyOf(before, from)) ?? -1;
      first.set(keyOf(before, from), from);
    }
    for (const [to, partner] of partners.entries()) {
      const from = partner < 0 ? (first.get(keyOf(after, to)) ?? -1) : -1;
      if (from < 0) continue;
      first.set(keyOf(after, to), next[from] ?? -1);
      pair(from, to);
    }
  }

  // A table with no ids has its row numbers as ids, and one new row shifts all that follow it.
  const numbered = [before, after].filter(({ number }) => number.every((id, at) => id === at + 1));
  if (numbered.length === 1) pairBy((side, at) => (side.id[at] ?? 0) + (side.content[at] ?? 0));
  if (numbered.length > 0) {
    pairBy((side, at) => side.content[at]);
    pairBy((side, at) => side.input[at]);
  }
  if (numbered.length < 2) pairBy((side, at) => side.id[at]);
  else {
    // What is left was rewritten in its place if it still follows the same case.
    for (const [to, partner] of partners.entries()) {
      const previous = to === 0 ? -1 : (partners[to - 1] ?? -1);
      const follows = to === 0 || previous >= 0;
      if (partner < 0 && follows && taken[previous + 1] === 0) pair(previous + 1, to);
    }
  }

  const isSame = (from: number, to: number) =>
    before.content[from] === after.content[to] &&
    (before.id[from] === after.id[to] || Boolean(before.number[from] && after.number[to]));
  const changes: PlacedChange[] = [];
  for (const [to, from] of partners.entries())
    if (from < 0 || !isSame(from, to)) changes.push({ from: from < 0 ? null : from, to });
  for (const [from, paired] of taken.entries()) if (!paired) changes.push({ from, to: null });
  return changes;
}
