import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { unmeasured } from "../scores/score.ts";
import {
  calibrate,
  compareScorecards,
  emptyTally,
  evaluateGate,
  flakyCases,
  normalizeLabel,
  questionOf,
  regressedCases,
  summarize,
  tallyCase,
} from "./index.ts";
import { cohensKappa } from "./kappa.ts";
import { holm, mcNemar } from "./paired-tests.ts";

const plan = (metric, kind = "PASS_FAIL", more = {}) =>
  ({ metric, kind, unit: "RATIO", authority: "check", ...more }) as const;
const score = (value, metric = "m") =>
  ({ metric, status: "MEASURED", value, pass: value >= 0.5 }) as const;
const trial = (value) =>
  value === null
    ? { verdict: "UNDECIDED", scores: [unmeasured("m", { code: "TIMEOUT", reason: "Slow." })] }
    : { verdict: value >= 0.5 ? "PASS" : "FAIL", scores: [score(value)] };
const card = (values, metrics = [plan("m")], settle = trial) => ({
  metrics,
  cases: values.map((v, i) => ({
    caseId: `${i}`,
    inputHash: `h${i}`,
    trials: [v].flat().map(settle),
  })),
});
function summaryOf({ metrics, cases }, trials = 1) {
  const tally = emptyTally();
  for (const item of cases) tallyCase(tally, [], item.trials);
  return summarize(tally, { metrics, trials });
}
const gate = (spec, candidate, baseline?) =>
  evaluateGate(spec, {
    summary: summaryOf(candidate),
    total: candidate.cases.length,
    comparison: baseline && compareScorecards(baseline, candidate),
  });

test("the paired t-test on Student's sleep data, where lower is better", () => {
  const metrics = [plan("m", "NUMERIC", { unit: "SECONDS", lowerIsBetter: true })];
  const after = card([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4], metrics);
  expect(compareScorecards(card(Array(10).fill(0), metrics), after).metrics[0]).toMatchObject({
    pValue: expect.closeTo(0.002833, 6),
    interval: { low: expect.closeTo(0.700114, 5), high: expect.closeTo(2.459886, 5) },
    regressed: 9,
    conclusion: "WORSE",
  });
});

test("cases pair by input when ids move, and unmeasured scores drop out", () => {
  const [before, after] = [card([1, 1, 1]), card([0, null, 1])];
  after.cases[0].caseId = "moved";
  after.cases[2].inputHash = "edited";
  expect(compareScorecards(before, after)).toMatchObject({
    paired: 2,
    unpaired: 2,
    metrics: [{ paired: 1, regressed: 1 }],
  });
  expect(regressedCases(before, after)).toEqual(["moved"]);
});

test("a comparison and a gate say how few cases they rest on", () => {
  const [before, after] = [card([1, 1, 1, 1, ...Array(36).fill(null)]), card(Array(40).fill(1))];
  expect(compareScorecards(before, after).verdicts.summary).toMatch(/^Only 4 of 40 cases/);
  expect(gate({}, after, before).checks[1].message).toContain("only 4 of 40 cases compared");
  expect(compareScorecards(after, after).verdicts.summary).toMatch(/^No difference/);
});

test("McNemar's interval leaves out 0 when the test clearly rejects, and not when it clearly does not", () => {
  for (let up = 0; up <= 40; up++) {
    for (let down = 0; down <= 40; down++) {
      const { pValue, interval } = mcNemar(up, down, 80);
      if (Math.abs(pValue - 0.05) > 0.005)
        expect(interval.low > 0 || interval.high < 0).toBe(pValue < 0.05);
    }
  }
});

test("Holm's correction", () =>
  expect(holm([0.5, 0.125, 0.0625, 0.15625])).toEqual([0.5, 0.375, 0.25, 0.375]));

test.each([
  [{}, card([]), undefined, "no cases"],
  [{ minCoverage: 0 }, card([null]), undefined, "Nothing was measured"],
  [{ metrics: { mm: {} } }, card([1]), undefined, 'Did you mean "m"'],
  [{}, card([1, null]), undefined, "1 of 2 (1 TIMEOUT)"],
  [{ minPassRate: 0.6 }, card([1, 0]), undefined, "is 50%"],
  [{ maxRegressed: 0 }, card([0, 1]), card([1, 0]), "regressed cases is 1"],
  [{ maxRegressed: 0 }, card([1]), undefined, "needs a baseline"],
  [{}, card([1]), card([]), "No case has the same input"],
])("gate %# fails and says why", (spec, candidate, baseline, why) => {
  const { passed, checks } = gate(spec, candidate, baseline);
  expect(passed).toBe(false);
  expect(checks.find((check) => !check.passed)?.message).toContain(why);
});

test("a script covers every case on which it gave a score, whatever it named it", () => {
  const settle = (name) =>
    name === null ? trial(null) : { verdict: "PASS", scores: [score(1, name)] };
  const names = ["m:a", "m:b", "m:c", "m:a", "m:b", "m:c", "m:a", "m:b"];
  const mixed = card([...names, "m", null], [plan("m", null)], settle);
  expect(gate({ minCoverage: 0.9 }, mixed).passed).toBe(true);
  expect(gate({}, mixed).checks[0].message).toContain("9 of 10 (1 TIMEOUT)");
  const { checks } = gate({ metrics: { m: {} } }, card(names, [plan("m", null)], settle));
  expect(checks[1].message).toBe("m has no score of its own. Name one of: m:a, m:b, m:c.");
});

test("a baseline check says how many cases it left out", () =>
  expect(gate({}, card([1, 0, 0, 0]), card([1])).checks[1]).toMatchObject({
    passed: true,
    message: expect.stringContaining("no case of the same input on the other side: 3."),
  }));

test("alpha is the level of the baseline test", () => {
  // Five regressions and no improvement: p = 2 / 2^5 = 0.0625.
  const [candidate, baseline] = [card([0, 0, 0, 0, 0]), card([1, 1, 1, 1, 1])];
  const passed = [{}, { alpha: 0.07 }].map((spec) => gate(spec, candidate, baseline).passed);
  expect(passed).toEqual([true, false]);
});

test("equal to a threshold passes", () => {
  const spec = {
    minCoverage: 2 / 3,
    minPassRate: 0.5,
    metrics: { m: { minMean: 0.4, maxMean: 0.4 } },
  };
  expect(gate(spec, card([0.1, 0.7, null], [plan("m", "NUMERIC")])).passed).toBe(true);
});

test.each([
  [0, 1],
  [10, 1],
  [10, 3],
])(
  "equal systems rarely fail: %d metrics, %d trials",
  (count, trials) => {
    let seed = 7;
    const random = () => {
      seed = (seed * 48271) % 2147483647;
      return seed / 2147483647;
    };
    const metrics = Array.from({ length: count }, (_, i) => plan(`m${i}`, "NUMERIC"));
    const spec = { metrics: Object.fromEntries(metrics.map(({ metric }) => [metric, {}])) };
    // A case's trials share its luck, so they are strongly correlated.
    const system = () => {
      const cases = Array.from({ length: 30 }, () =>
        Array(trials).fill({ luck: Array.from({ length: count + 1 }, random) }),
      );
      return card(cases, [plan("m"), ...metrics], ({ luck }) => {
        const [own, ...rest] = luck.map((level) => Math.round(90 * level + 10 * random()) / 100);
        const { verdict, scores } = trial(own);
        return { verdict, scores: [...scores, ...rest.map((value, i) => score(value, `m${i}`))] };
      });
    };
    const failures = Array.from({ length: 200 }, () => gate(spec, system(), system())).filter(
      (r) => !r.passed,
    );
    expect(failures.length / 200).toBeLessThanOrEqual(0.05);
  },
  60_000,
);

test("kappa, its interval, and when it is undefined", () => {
  expect(
    cohensKappa([
      [20, 5],
      [10, 15],
    ]),
  ).toMatchObject({ kappa: 0.4, interval: { low: expect.closeTo(0.1511, 3) } });
  const items = [
    { caseId: "a", score: score(1), label: "Yes" },
    { caseId: "b", score: undefined, label: "no" },
  ];
  expect(calibrate(plan("m"), items)).toMatchObject({
    labelled: 1,
    unmeasured: 1,
    agreement: 1,
    kappa: null,
  });
});

test("labels and questions", () => {
  const metric = { labels: [{ label: "Gold", value: 1 }] };
  expect([" GOLD", "TRUE", "0", "maybe"].map((text) => normalizeLabel(text, metric))).toEqual([
    "Gold",
    "pass",
    "fail",
    null,
  ]);
  expect(["judge:j:tone", "judge:j"].map((name) => questionOf({ metric: name }))).toEqual([
    "tone",
    "overall",
  ]);
});

describe.skipIf(lacksReferenceData())("reference data", () => {
  const read = (...path) => readFileSync(referenceData(...path), "utf8").trim();
  const expected = (set) => JSON.parse(read(set, "expected.json"));
  const csv = (...path) =>
    read(...path)
      .split("\n")
      .slice(1)
      .map((line) => line.split(",").map(Number));

  test("gsm8k: Wilson, McNemar and the baseline gate", () => {
    const rows = read("gsm8k", "example_model_solutions.jsonl")
      .split("\n")
      .map((line) => JSON.parse(line));
    const system = (name, n = rows.length) =>
      card(rows.slice(0, n).map((row) => Number(row[name].is_correct)));
    const { systems, mcnemar, mcnemar_first_200 } = expected("gsm8k");
    for (const name of Object.keys(systems)) {
      const [low, high] = systems[name].wilson95.map((end) => expect.closeTo(end, 7));
      expect(summaryOf(system(name)).verdicts.interval).toEqual({ low, high });
    }
    for (const { a, b, n, only_a, only_b, p } of [...mcnemar, ...mcnemar_first_200]) {
      const { verdicts } = compareScorecards(system(a, n), system(b, n));
      expect(verdicts).toMatchObject({ regressed: only_a, improved: only_b });
      expect(verdicts.pValue / p).toBeCloseTo(1, 9);
    }
    const passes = (n) =>
      gate({}, system("175b_finetuning", n), system("6b_verification", n)).passed;
    expect([passes(1319), passes(200)]).toEqual([false, true]);
  }, 60_000);

  test("tau-bench: pass@k, pass^k and flaky cases", () => {
    const rows = csv("tau-bench", "rewards.csv");
    const tasks = card(
      Array.from({ length: 50 }, (_, id) => rows.filter((r) => r[0] === id).map((r) => r[2])),
    );
    const { pass_at_k, pass_hat_k } = expected("tau-bench");
    expect(summaryOf(tasks, 4).trials).toEqual(
      [1, 2, 3, 4].map((k) => ({
        k,
        passAtK: expect.closeTo(pass_at_k[k], 12),
        passAllK: expect.closeTo(pass_hat_k[k], 12),
      })),
    );
    expect(flakyCases(tasks.cases)).toHaveLength(26);
  });

  test.each([
    ["gpt4", 2],
    ["chatgpt", 4],
  ])("llmbar: the kappa of %s", (judge, column) => {
    const items = csv("llmbar", "labels.csv").map((row) => ({
      caseId: `${row[0]}`,
      label: `${row[1]}`,
      score: { ...score(0), label: `${row[column]}` },
    }));
    const { kappa, agree, confusion } = expected("llmbar")[judge].original_vs_gold;
    const result = calibrate(plan("m", "CATEGORICAL"), items);
    expect(result.kappa).toBeCloseTo(kappa, 12);
    expect(result.disagreements).toHaveLength(100 - agree);
    for (const cell of result.confusion)
      expect(cell.count).toBe(confusion[cell.label][cell.predicted]);
  });
});

test("a script's values within 0..1 keep its intervals within what such values can give", () => {
  const metrics = [plan("m", null, { unit: "NUMBER" })];
  const [before, after] = [card([0, 0.1, 0.9], metrics), card([1, 0.95, 0.8], metrics)];
  expect(summaryOf(after).metrics[0].interval.high).toBe(1);
  expect(compareScorecards(before, after).metrics[0].interval.high).toBe(1);
  const counts = card([10, 9, 1], metrics);
  expect(compareScorecards(before, counts).metrics[0].interval.high).toBeGreaterThan(10);
});
