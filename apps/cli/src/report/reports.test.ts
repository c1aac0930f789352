import { expect, test } from "vitest";
import { exitCodeOf } from "../exit-codes.ts";
import { renderText } from "../terminal/render-text.ts";
import { lines } from "./blocks.ts";
import { junitReport } from "./junit.ts";
import { printableJson } from "./printable.ts";
import { renderMarkdown } from "./render-markdown.ts";
import { scorecardReport } from "./scorecard-report.ts";

const metric = (name, fields) => ({
  metric: name,
  kind: "NUMERIC",
  unit: "RATIO",
  parent: null,
  measured: 3,
  skipped: 0,
  errored: 1,
  passed: 2,
  mean: 0.5,
  passRate: 2 / 3,
  interval: { low: 0.25, high: 0.75 },
  distribution: null,
  mode: null,
  ...fields,
});

const nothing = { measured: 0, skipped: 4, errored: 0, mean: null, passRate: null, interval: null };

const scorecard = (fields = {}) => ({
  id: "s1",
  name: "nightly",
  status: "COMPLETED",
  progress: { total: 4, settled: 4 },
  plan: { dataset: { name: "support", version: "1.0.0" }, trials: 1 },
  verdicts: { pass: 2, fail: 1, undecided: 1, passRate: 2 / 3, interval: { low: 0.2, high: 0.9 } },
  metrics: [
    metric("judge:a"),
    metric("judge:b", nothing),
    metric("judge:a:tone", { parent: "judge:a" }),
  ],
  trials: [],
  usage: { judgeCalls: 4, cacheHits: 0, judgeCostUsd: null, harnessCostUsd: null },
  causes: [],
  warnings: [],
  measuredNothing: [],
  gate: null,
  ...fields,
});

const hostile =
  '\u001b]0;x\u0007\u009b2J\r\u202e</failure><b a="1">|[x](http://e.test) @all\n# h\0';
const hostileScorecard = scorecard({
  name: hostile,
  warnings: [hostile],
  causes: [{ status: "ERROR", code: "TIMEOUT", reason: hostile, metrics: ["judge:a"], count: 1 }],
  gate: { passed: false, checks: [{ name: hostile, passed: false, message: hostile }] },
});
const failed = {
  caseId: "1",
  trial: 0,
  expectedPreview: hostile,
  outputPreview: hostile,
  scores: [],
};
const acts = /(?!\n)[\p{Cc}\u202e]/u;

test("a criterion is under its judge, and a figure has its counts", () => {
  const rows = renderText(scorecardReport(scorecard()), { colour: false })
    .split("\n")
    .filter((line) => line.includes("judge:"))
    .map((line) => line.split(/ {2,}/));
  expect(rows.map(([name]) => name)).toEqual(["judge:a", "└ judge:a:tone", "judge:b"]);
  expect(rows[0].slice(3)).toEqual(["2", "3", "0", "1"]);
  expect(rows[2]).toEqual(["judge:b", "–", "–", "–", "0", "4", "0"]);
});

test("a report says why tests failed, and what it warns of", () => {
  const scores = [{ metric: "tests-pass", pass: false, reason: "Exit 1.\nAssertionError" }];
  const report = scorecardReport(scorecard({ warnings: ["Mind the gap."] }), [
    { ...failed, expectedPreview: null, scores },
  ]);
  const text = renderText(report, { colour: false });
  expect(text).toContain("reason:   Exit 1. AssertionError");
  expect(text).toContain("Mind the gap.");
});

test("a script that names all its scores is their heading", () => {
  const metrics = [metric("s", { ...nothing, skipped: 0 }), metric("s:a", { parent: "s" })];
  const text = renderText(scorecardReport(scorecard({ metrics })), { colour: false });
  expect(text).toMatch(/^s\n└ s:a +50%/m);
});

test("an unknown cost is not shown as nothing", () => {
  expect(renderText(scorecardReport(scorecard()), { colour: false })).toContain("cost unknown");
});

test("users' text cannot act on a terminal", () => {
  const text = renderText(scorecardReport(hostileScorecard, [failed]), { colour: false });
  expect(text).not.toMatch(acts);
  expect(text).toContain("\\u001b]0;x");
  expect(printableJson(hostile)).not.toMatch(acts);
  expect(JSON.parse(printableJson(hostile))).toBe(hostile);
});

test("users' text is no markup in Markdown", () => {
  const markdown = renderMarkdown(scorecardReport(hostileScorecard, [failed]));
  expect(markdown).not.toMatch(acts);
  expect(markdown).not.toMatch(/<|(?<!\\)\[|:\/\/|@all|^#/m);
  expect(renderMarkdown([lines(["- a"], ["1. b"], ["a|b #12"])])).toBe(
    "\\- a  \n1\\. b  \na\\|b \\#&#8203;12\n",
  );
});

test("JUnit tells failed, errored and skipped cases apart, and escapes their text", async () => {
  const result = (caseId, verdict, score) => ({
    caseId,
    trial: 0,
    verdict,
    outputPreview: hostile,
    durationMs: 1500,
    scores: [{ metric: "m", pass: null, reason: hostile, ...score }],
  });
  const results = [
    result("<1>", "PASS", { status: "MEASURED", pass: true }),
    result("2", "FAIL", { status: "MEASURED", pass: false }),
    result("3", "UNDECIDED", { status: "ERROR", code: "TIMEOUT" }),
    result("4", "UNDECIDED", { status: "SKIPPED", code: "NO_OUTPUT" }),
  ];
  const xml = await junitReport([{ scorecard: hostileScorecard, results }]);
  expect(xml).not.toMatch(acts);
  expect(xml).toContain('<testsuites name="scorecast" tests="5" failures="2" errors="1">');
  expect(xml).toContain('tests="4" failures="1" errors="1" skipped="1">');
  expect(xml).toMatch(/<system-err>Warning: .*&lt;b a=/);
  expect(xml).toContain('name="&lt;1&gt;" time="1.500"/>');
  expect(xml.match(/<\/failure>/g)).toHaveLength(2);
  expect(xml).not.toContain("<b ");
});

test.each([
  [0, [{}, { gate: { passed: true } }]],
  [1, [{}, { gate: { passed: false } }]],
  [3, [{ gate: { passed: false } }, { status: "PAUSED" }]],
  [3, [{ gate: { passed: false }, measuredNothing: ["judge:b"] }]],
])("the exit code is %i for %j", (code, each) => {
  expect(exitCodeOf(each.map(scorecard))).toBe(code);
});
