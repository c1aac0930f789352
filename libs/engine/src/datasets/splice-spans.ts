import type { CaseSpan } from "@scorecast/store";

/** A case that a new version does not borrow: it stores another in its place, or drops it. */
export interface Cut {
  ordinal: number;
  dropped: boolean;
}

/** What a new version borrows of its base's spans. `cuts` are in order. */
export function spliceSpans(spans: readonly CaseSpan[], cuts: readonly Cut[]): CaseSpan[] {
  const kept: CaseSpan[] = [];
  let [next, dropped] = [0, 0];
  for (const span of spans) {
    const keep = (from: number, to: number) => {
      const sourceFrom = span.sourceFrom + from - span.from;
      if (from < to) kept.push({ ...span, from: from - dropped, to: to - dropped, sourceFrom });
    };
    let from = span.from;
    for (let cut = cuts[next]; cut && cut.ordinal < span.to; cut = cuts[++next]) {
      keep(from, cut.ordinal);
      from = cut.ordinal + 1;
      if (cut.dropped) dropped++;
    }
    keep(from, span.to);
  }
  return kept;
}
