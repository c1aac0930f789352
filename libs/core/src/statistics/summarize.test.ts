import fc from "fast-check";
import { expect, test } from "vitest";
import { type Score, unmeasured } from "../scores/score.ts";
import {
  emptyTally,
  formatValue,
  measuredNothing,
  type SettledTrial,
  summarize,
  tallyCase,
} from "./index.ts";

const plan = (metric, kind, unit = "RATIO", more = {}) => ({
  metric,
  kind,
  unit,
  authority: "check" as const,
  ...more,
});
const score = (metric, value, more = {}): Score => ({ metric, status: "MEASURED", value, ...more });
const trial = (...scores): SettledTrial => ({ verdict: "PASS", scores });
function summaryOf(metrics, cases: SettledTrial[][]) {
  const tally = emptyTally();
  for (const trials of cases) tallyCase(tally, [], trials);
  return summarize(tally, { metrics, trials: cases[0]?.length ?? 1 });
}
const numeric = (values, unit = "NUMBER") =>
  summaryOf(
    [plan("m", "NUMERIC", unit)],
    values.map((v) => [trial(score("m", v))]),
  ).metrics[0];

test("figures over nothing are null", () => {
  expect(numeric([])).toMatchObject({
    mean: null,
    passRate: null,
    interval: null,
    histogram: null,
  });
});

test.each([0, 1e12])("the t interval of 1 to 5, shifted by %d", (shift) => {
  const { mean, interval } = numeric([1, 2, 3, 4, 5].map((v) => v + shift));
  expect(mean).toBe(3 + shift);
  expect(interval.high - mean).toBeCloseTo(1.963243, 3);
});

test("one value or equal values claim no certainty", () => {
  expect(numeric([3]).interval).toBeNull();
  expect(numeric([3, 3, 3]).interval).toBeNull();
  expect(numeric(Array(10).fill(1), "RATIO").interval).toEqual({
    low: expect.closeTo(0.72247, 4),
    high: 1,
  });
});

test("labels go by value, or by frequency without values", () => {
  const labels = (...pairs) =>
    summaryOf(
      [plan("m", null)],
      pairs.map(([label, v]) => [trial(score("m", v, { label }))]),
    ).metrics[0];
  expect(labels(["gold", 1], ["tin", 0])).toMatchObject({
    kind: "CATEGORICAL",
    mean: null,
    mode: "tin",
  });
  expect(labels(["A", 0], ["__proto__", 0], ["__proto__", 0]).distribution).toEqual([
    { label: "__proto__", count: 2 },
    { label: "A", count: 1 },
  ]);
  expect(labels(...Array.from({ length: 300 }, (_, i) => [`l${i}`, 0])).distribution).toHaveLength(
    101,
  );
});

test("named scores follow their script, and a judge's failure counts once", () => {
  const cause = { code: "TIMEOUT", reason: "Slow." } as const;
  const summary = summaryOf(
    [
      plan("s", null),
      plan("judge:j", "NUMERIC"),
      plan("judge:j:c", "NUMERIC", "RATIO", { parent: "judge:j" }),
    ],
    [
      [
        trial(
          score("s:a", 1, { pass: true }),
          unmeasured("judge:j", cause),
          unmeasured("judge:j:c", cause),
        ),
      ],
    ],
  );
  expect(summary.metrics[1]).toMatchObject({ metric: "s:a", parent: "s", kind: "PASS_FAIL" });
  expect(measuredNothing(summary)).toEqual(["judge:j"]);
  expect(summary.causes).toEqual([
    { ...cause, status: "ERROR", metrics: ["judge:j", "judge:j:c"], count: 1 },
  ]);
});

test("skips and errors are grouped by reason, in bounded room however many there are", () => {
  const tally = emptyTally();
  const fail = (reason) =>
    tallyCase(tally, [], [trial(unmeasured("m", { code: "PROVIDER_ERROR", reason }))]);
  const causes = () =>
    summarize(tally, { metrics: [plan("m", "NUMERIC")], trials: 1 }).causes.map(
      ({ reason, count }) => [reason, count],
    );
  for (const reason of ["400: too long", "503: down", "503: down"]) fail(reason);
  expect(causes()).toEqual([
    ["503: down", 2],
    ["400: too long", 1],
  ]);

  for (let n = 0; n < 5000; n++) fail(n % 2 ? "503: down" : `500: request ${n}`);
  expect(causes().slice(0, 2)).toEqual([
    ["503: down", 2502],
    [expect.stringMatching(/^Other reasons, for example: 500: request/), 2497],
  ]);
  expect(causes()).toHaveLength(6);
  expect(JSON.stringify(tally).length).toBeLessThan(2000);
});

test("each script keeps 100 named metrics, and a cut is noted", () => {
  const tally = emptyTally();
  const hundred = Array.from({ length: 100 }, (_, n) => score(`a:${n}`, 1));
  tallyCase(tally, [], [trial(...hundred, score("b:x", 1))]);
  expect(tally.namedCut).toBeUndefined();
  tallyCase(tally, [], [trial(score("a:more", 1))]);
  expect(tally.namedCut).toBe(true);
  const summary = summarize(tally, { metrics: [plan("a", null), plan("b", null)], trials: 1 });
  expect([summary.metrics.length, measuredNothing(summary)]).toEqual([103, []]);
});

test("repeating a trial adds no certainty, and an undecided one is not a fail", () => {
  const of = (...cases) =>
    summaryOf(
      [],
      cases.map((c) => c.map((verdict) => ({ verdict, scores: [] }))),
    );
  expect(of(["PASS", "PASS"], ["FAIL", "FAIL"]).verdicts.interval).toEqual(
    of(["PASS"], ["FAIL"]).verdicts.interval,
  );
  expect(of(["PASS", "UNDECIDED"]).trials).toEqual([
    { k: 1, passAtK: 1, passAllK: 1 },
    { k: 2, passAtK: null, passAllK: null },
  ]);
});

test("any commit order equals a recount, and bins hold exactly their values", () => {
  const row = fc.record({
    id: fc.nat(5),
    order: fc.nat(),
    verdict: fc.constantFrom("PASS", "FAIL", "UNDECIDED"),
    value: fc.oneof(
      fc.nat(100).map((n) => n / 100),
      fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((v) => v + 0),
    ),
  });
  const property = fc.property(
    fc.array(row, { minLength: 1 }),
    fc.constantFrom("RATIO", "USD", "COUNT"),
    (rows, unit) => {
      const metrics = [plan("m", "NUMERIC", unit)];
      const settle = ({ verdict, value }) => ({
        verdict,
        scores: [score("m", value, { pass: value > 0.5 })],
      });
      const cases = [0, 1, 2, 3, 4, 5].map((id) => rows.filter((r) => r.id === id).map(settle));
      const seen = cases.map((): SettledTrial[] => []);
      let tally = emptyTally();
      for (const next of [...rows].sort((a, b) => a.order - b.order)) {
        tallyCase(tally, seen[next.id], [settle(next)]);
        seen[next.id].push(settle(next));
        tally = JSON.parse(JSON.stringify(tally));
      }
      const summary = summarize(tally, { metrics, trials: cases[0].length });
      expect(summary).toEqual(summaryOf(metrics, cases));
      const bins = summary.metrics[0].histogram;
      expect(bins.length).toBeLessThanOrEqual(14);
      expect(bins.reduce((sum, bin) => sum + bin.count, 0)).toBe(rows.length);
      for (const bin of bins) {
        const inside = rows.filter(
          ({ value: v }) =>
            v >= bin.low && (v < bin.high || (bin === bins.at(-1) && v === bin.high)),
        );
        expect(bin.count).toBe(inside.length);
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  [0.0042, "USD", "$0.0042"],
  [1.3, "SECONDS", "1.3 s"],
  [0.87, "RATIO", "87%"],
  [1234, "COUNT", "1.2k"],
  [0.9999, "RATIO", ">99.9%"],
] as const)("%d %s reads %s", (value, unit, text) => expect(formatValue(value, unit)).toBe(text));
