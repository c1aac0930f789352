import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeTally } from "./merge-tally.ts";
import { summarize } from "./summarize.ts";
import { emptyTally, tallyCase } from "./tally.ts";

const metrics = [
  { metric: "number", kind: "NUMERIC", unit: "NUMBER", authority: "check" },
  { metric: "label", kind: "CATEGORICAL", unit: "RATIO", authority: "none" },
  { metric: "script", kind: null, unit: "NUMBER", authority: "check" },
];
const value = fc.oneof(
  fc.double({ min: 0, max: 1, noNaN: true }),
  fc.double({ min: -1e9, max: 1e9, noNaN: true }),
  fc.integer({ min: 0, max: 3 }),
);
const scoreOf = (metric: string, more = {}) =>
  fc.oneof(
    fc.record({
      metric: fc.constant(metric),
      status: fc.constant("MEASURED"),
      value,
      pass: fc.boolean(),
      ...more,
    }),
    fc
      .constantFrom("a", "b")
      .map((reason) => ({ metric, status: "ERROR", code: "TIMEOUT", reason })),
  );
const trial = fc.record({
  verdict: fc.constantFrom("PASS", "FAIL", "UNDECIDED"),
  scores: fc.tuple(
    scoreOf("number"),
    scoreOf("label", { label: fc.constantFrom("x", "y", "__proto__") }),
    scoreOf("script:own"),
  ),
});

function tallied(trials) {
  const tally = emptyTally();
  for (const each of trials) tallyCase(tally, [], [each]);
  return tally;
}

test("merged tallies give the summary of all their cases together, and leave the parts alone", () => {
  fc.assert(
    fc.property(fc.array(fc.array(trial, { maxLength: 6 }), { maxLength: 5 }), (groups) => {
      const parts = groups.map(tallied);
      const total = emptyTally();
      for (const part of parts) mergeTally(total, part);
      const plan = { metrics, trials: 1 };
      expect(summarize(total, plan)).toEqual(summarize(tallied(groups.flat()), plan));
      expect(parts).toEqual(groups.map(tallied));
    }),
    { seed: 1, numRuns: 300 },
  );
});
