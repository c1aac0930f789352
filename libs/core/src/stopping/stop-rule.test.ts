import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { anytimeInterval, anytimePValue, widened } from "../statistics/anytime.ts";
import { mcNemar } from "../statistics/paired-tests.ts";
import { shuffled } from "../statistics/shuffle.ts";
import { checkProgress, describeStop } from "./describe-stop.ts";
import { StopRule } from "./stop-rule.ts";

const trial = (value: number) => ({ verdict: value ? "PASS" : "FAIL", scores: [] });
const plan = { metrics: [], trials: 1, concurrency: 4 };
const outcomes = (cases: number, passes: number) =>
  Array.from({ length: cases }, (_, n) => Number(n < passes));

/** Counts the cases in the seed's order until the rule ends the run. */
function play(rule: StopRule, seed: number, trialsOf, before = (_: number) => null) {
  const sequence = rule.start();
  for (const n of shuffled(rule.cases, seed)) {
    rule.add(sequence, { trials: trialsOf(n), before: () => before(n) });
    if (sequence.end !== undefined) break;
  }
  const failed = sequence.checks.some(({ settled }) => settled?.passed === false);
  return { sequence, end: sequence.end, passed: sequence.end === undefined ? undefined : !failed };
}
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

test("every order of four cases comes about equally often", () => {
  const counts = new Map();
  for (const seed of seeds(24_000)) {
    const order = shuffled(4, seed).join();
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(24);
  for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(120);
});

describe("the early outcome differs from the whole run's in at most 1% of runs", () => {
  test.each([
    ["exactly at the threshold", 600, 300, 0.5],
    ["one case short of it", 600, 299, 0.5],
    ["at a high threshold", 600, 570, 0.95],
    ["one case short of that", 600, 569, 0.95],
    ["on a small dataset", 60, 41, 0.7],
  ])("%s", (_, cases, passes, minPassRate) => {
    const values = outcomes(cases, passes);
    const rule = new StopRule({ minPassRate }, false, plan, cases);
    const whole = passes / cases >= minPassRate;
    const wrong = seeds(1000).filter(
      (seed) => play(rule, seed, (n) => [trial(values[n])]).passed === !whole,
    );
    expect(wrong.length).toBeLessThanOrEqual(10);
  });

  test("with trials that always agree, and undecided cases", () => {
    const rule = new StopRule({ minPassRate: 0.5 }, false, { ...plan, trials: 5 }, 600);
    const undecided = { verdict: "UNDECIDED", scores: [] };
    const trialsOf = (n) => Array(5).fill(n < 200 ? undecided : trial(n % 2));
    const wrong = seeds(500).filter((seed) => play(rule, seed, trialsOf).passed === false);
    expect(wrong.length).toBeLessThanOrEqual(5);
  });
});

test("two equal systems fail a baseline no more often than alpha, early and at the end together", () => {
  const rule = new StopRule({ alpha: 0.2 }, true, plan, 400);
  const failures = seeds(1000).filter((seed) => {
    const [was, now] = [1, 2].map((side) => shuffled(4000, seed * 3 + side).map((n) => n % 2));
    const { passed } = play(
      rule,
      seed,
      (n) => [trial(now[n])],
      (n) => was[n],
    );
    if (passed !== undefined) return !passed;
    const changes = seeds(400).map((n) => now[n] - was[n]);
    const [up, down] = [1, -1].map((sign) => changes.filter((each) => each === sign).length);
    return down > up && mcNemar(up, down, 400).pValue <= rule.finalGate.alpha;
  });
  expect(failures.length).toBeGreaterThan(0);
  expect(failures.length).toBeLessThanOrEqual(200);
});

test("an interval that is looked at after every case still holds the rate in 95% of runs", () => {
  const misled = seeds(200).filter((seed) => {
    const counts = { hits: 0, misses: 0 };
    return shuffled(5000, seed)
      .subarray(0, 300)
      .some((n, index) => {
        counts[n < 1500 ? "hits" : "misses"]++;
        const { low, high } = index % 5 ? { low: 0, high: 1 } : anytimeInterval(counts);
        return low > 0.3 || high < 0.3;
      });
  });
  expect(misled.length).toBeLessThanOrEqual(10);
});

test("a widened interval just reaches 0 where its p-value is 0.05", () => {
  // By hand: sqrt((1 + 1/8) * ln(9 / 0.0025)) = 3.0352 standard errors, whose ordinary p is 0.002404.
  const { low } = widened({ low: 3.0352 - 1.96, high: 3.0352 + 1.96 }, 3.0352, 100);
  expect(low).toBeCloseTo(0, 3);
  expect(anytimePValue(0.002404, 100)).toBeCloseTo(0.05, 3);
});

describe("what settles a gate", () => {
  const metrics = [
    { metric: "score", kind: "NUMERIC", unit: "RATIO", authority: "none" },
    { metric: "latency", kind: "NUMERIC", unit: "SECONDS", authority: "none" },
  ];
  const measured = (metric, value) => ({ metric, status: "MEASURED", value });
  const scored = (score) => [
    { verdict: "PASS", scores: [measured("score", score), measured("latency", 1)] },
  ];
  const ruleOf = (gate, baseline = false) =>
    new StopRule(gate, baseline, { ...plan, metrics }, 1000);

  test("a mean from 0 to 1 settles on either side", () => {
    const run = (bounds) => play(ruleOf({ metrics: { score: bounds } }), 1, () => scored(0.8));
    expect(run({ minMean: 0.5, maxMean: 0.95 }).passed).toBe(true);
    expect(run({ maxMean: 0.6 }).passed).toBe(false);
  });

  test("a check with no bound runs to the end, unless another one fails", () => {
    const gate = { metrics: { latency: { maxMean: 5 }, score: { minMean: 0.5 } } };
    expect(play(ruleOf(gate), 1, () => scored(0.9)).end).toBeUndefined();
    const { sequence, end } = play(ruleOf(gate), 1, () => scored(0.1));
    expect(describeStop(ruleOf(gate), sequence, end * 0.01).reason).toBe(
      `Stopped early, after ${end} of 1,000 cases: the gate fails on mean of score. Left unsettled: mean of latency. That saved ${1000 - end} cases, about $${((1000 - end) / 100).toFixed(2)}.`,
    );
  });

  test("a rate of 100%, a count of regressions and full coverage fail at the case that decides them", () => {
    const after = ({ sequence }) => sequence.checks.find((c) => c.settled).settled.after;
    const failing = () => [{ ...scored(1)[0], verdict: "FAIL" }];
    expect(after(play(ruleOf({ minPassRate: 1 }), 1, failing))).toBe(1);
    expect(after(play(ruleOf({ maxRegressed: 2 }, true), 1, failing, () => 1))).toBe(3);

    const lost = { metric: "score", status: "ERROR", code: "TIMEOUT", reason: "Late." };
    const rule = ruleOf({ minPassRate: 0.5 });
    const run = play(rule, 1, () => [{ verdict: "PASS", scores: [lost, measured("latency", 1)] }]);
    expect(after(run)).toBe(1);
    expect(checkProgress(rule, run.sequence).map(({ name, passed }) => [name, passed])).toEqual([
      ["pass rate", null],
      ["coverage of score", false],
    ]);
  });
});

describe.skipIf(lacksReferenceData())("on GSM8K, the median of 101 seeds stops in time", () => {
  test.each([
    [{ minPassRate: 0.4 }, "175b_verification", undefined, true, 200],
    [{ minPassRate: 0.7 }, "175b_verification", undefined, false, 200],
    [{}, "175b_finetuning", "175b_verification", false, 150],
  ])("%j for %s against %s", (gate, system, baseline, passed, most) => {
    const rows = readFileSync(referenceData("gsm8k", "example_model_solutions.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const rule = new StopRule(gate, baseline !== undefined, plan, rows.length);
    const right = (n, name) => Number(rows[n][name].is_correct);
    const runs = seeds(101).map((seed) =>
      play(
        rule,
        seed,
        (n) => [trial(right(n, system))],
        (n) => right(n, baseline),
      ),
    );
    const ends = runs.map(({ end = rows.length }) => end).sort((a, b) => a - b);
    expect(ends[50]).toBeLessThanOrEqual(most);
    expect(new Set(runs.map((run) => run.passed))).toEqual(new Set([passed]));
  });
});
