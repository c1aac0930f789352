import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createGrader, graderMetricPlan } from "../../../../tools/testing/create-grader.ts";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { graderSpecSchema } from "../graders/grader-spec.ts";
import { lastJson } from "../graders/last-json.ts";
import { parseRecordedOutput } from "../harness/build-observation.ts";
import { specIssues } from "../parsing/parse-spec.ts";

async function score(id, config, recorded, item = {}) {
  const { observation } = parseRecordedOutput({ caseId: "1", output: "", ...recorded });
  const { scores } = await createGrader({ id, config })({
    case: { id: "1", task: "", ...item },
    observation,
  });
  return scores[0];
}
const notApplicable = { status: "SKIPPED", code: "NOT_APPLICABLE" };

describe("answer-match", () => {
  test.each([
    ["exact", " Paris\n", "Paris", true],
    ["exact", "paris", "Paris", false],
    ["exact", "e\u0301\r\nb", "é\nb", true],
    ["exact", "42", "0042", false],
    ["normalized", "The  Eiffel Tower!", "eiffel tower", true],
    ["normalized", "-5", "5", false],
    ["normalized", "1.5", "15", false],
    ["normalized", "", "A", false],
    ["normalized", "?", "!", false],
    ["contains", "It is Paris.", "Paris", true],
    ["contains", "It is paris.", "Paris", false],
    ["regex", "YES indeed\n", "(?i)^yes.*d$", true],
    ["regex", `${"a".repeat(5000)}!`, "^(a+)+$", false],
    ["last-number", "3 of them cost $1,200.50.", "#### 1200.5", true],
    ["last-number", "It lost -$5", "-5", true],
    ["last-number", "pages 3-5", "5", true],
    ["last-number", "about .5", "0.50", true],
    ["last-number", "1,2", "12", false],
    ["last-number", "9007199254740993", "9007199254740992", false],
    ["last-number", "none", "0", false],
    ["choice", "(b)", "B", true],
    ["choice", "A good guess is C, but the answer is **B**.", "B", true],
    ["choice", "B) Vitamin C", "B", true],
    ["choice", "I think C fits", "C", true],
    ["choice", "The answer is a tricky one", "A", false],
    ["choice", "A or B", "A", false],
  ])("%s: %j against %j", async (mode, output, expected, pass) => {
    expect(await score("answer-match", { mode }, { output }, { expected })).toMatchObject({
      value: +pass,
      pass,
    });
  });

  test("takes alternatives, puts config.expect first, and needs an answer", async () => {
    const item = { expected: "a", alternatives: ["b"] };
    expect((await score("answer-match", {}, { output: "b" }, item)).pass).toBe(true);
    expect((await score("answer-match", { expect: "c" }, { output: "b" }, item)).pass).toBe(false);
    expect(await score("answer-match", { mode: "contains" }, {}, { expected: "" })).toMatchObject(
      notApplicable,
    );
    expect((await score("answer-match", { mode: "regex" }, {}, { expected: "(" })).status).toBe(
      "ERROR",
    );
  });
});

const trace = ["find", "read", "book"].map((name) => ({ type: "tool_call", name }));
const person = {
  type: "object",
  required: ["n"],
  properties: { n: { pattern: "^(a+)+$" }, m: { pattern: "^b$" } },
};

test.each([
  ["text-metric", { expect: "cat sat down" }, { output: "The cat sat" }, { value: 0.8 }],
  [
    "text-metric",
    { expect: "a b c d", metric: "rouge-l", threshold: 0.75 },
    { output: "a c b d" },
    { value: 0.75, pass: true },
  ],
  [
    "text-metric",
    { expect: "sitting", metric: "edit-similarity", threshold: 0.6 },
    { output: "kitten" },
    { value: 1 - 3 / 7, pass: false },
  ],
  ["text-metric", {}, {}, notApplicable],
  ["json-schema", { schema: person }, { output: '{"n": "aa", "m": "b"}' }, { pass: true }],
  ["json-schema", { schema: person }, { output: `{"n": "${"a".repeat(99)}!"}` }, { pass: false }],
  [
    "json-schema",
    { schema: { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] } },
    { output: "[1]" },
    { pass: false },
  ],
  ["json-schema", {}, { output: "```json\n{}\n```" }, { pass: false }],
  ["json-schema", { allowFence: true }, { output: "```json\n{}\n```" }, { pass: true }],
  ["json-schema", { schema: { type: "text" } }, { output: "1" }, { status: "ERROR" }],
  ["tool-calls", { expected: ["book", "find"] }, { trace }, { pass: true }],
  ["tool-calls", { expected: ["find", "find"] }, { trace }, { pass: false }],
  ["tool-calls", { expected: ["book", "find"], mode: "in-order" }, { trace }, { pass: false }],
  ["tool-calls", { expected: ["find", "book"], mode: "in-order" }, { trace }, { pass: true }],
  ["tool-calls", { expected: ["find", "book"], mode: "exact" }, { trace }, { pass: false }],
  ["tool-calls", { expected: ["find"] }, { trace: [] }, { pass: false }],
  ["tool-calls", { expected: ["find"] }, {}, notApplicable],
  ["dom-contains", { text: "Paid" }, { snapshot: { dom: "<p>Paid</p>" } }, { pass: true }],
  ["dom-contains", { text: "Paid" }, { snapshot: { dom: "" } }, { pass: false }],
  ["dom-contains", { text: "Paid" }, {}, notApplicable],
  [
    "url-matches",
    { pattern: "/done$" },
    { snapshot: { url: "https://shop.test/done" } },
    { pass: true },
  ],
  [
    "url-matches",
    { pattern: "/done$" },
    { snapshot: { url: "https://shop.test/" } },
    { pass: false },
  ],
  ["steps", { max: 2 }, { trace }, { value: 3, pass: false }],
  ["steps", {}, {}, notApplicable],
  [
    "cost",
    { max: 0.3 },
    { trace: [0.1, 0.2].map((costUsd) => ({ type: "llm_call", costUsd })) },
    { pass: true },
  ],
  ["cost", {}, { trace: [{ type: "llm_call", costUsd: 1 }, { type: "llm_call" }] }, notApplicable],
  ["latency", { max: 1 }, { durationMs: 1300 }, { value: 1.3, pass: false }],
  ["latency", {}, {}, notApplicable],
])("%s %j", async (id, config, recorded, expected) => {
  expect(await score(id, config, recorded)).toMatchObject(expected);
});

test.each([
  [{ id: "answer-mach" }, "id", /Did you mean "answer-match"/],
  [{ id: "answer-match", config: { mod: "exact" } }, "config.mod", /Did you mean "mode"/],
  [
    { id: "answer-match", config: { mode: "regex", expect: "(?=a)" } },
    "config.expect",
    /look ahead/,
  ],
  [{ id: "url-matches", config: { pattern: "(" } }, "config.pattern", /backslash/],
  [{ id: "steps", name: "judge-steps" }, "name", /Only judges/],
  [{ id: "script", config: { language: "node" } }, "config", /either "code" or "entrypoint"/],
  [
    { id: "command", config: { command: "ls", files: { "../a": "" } } },
    "config.files.../a",
    /inside/,
  ],
  [{ id: "judge", config: {} }, "config", /how to judge/],
])("%j is refused", (spec, path, message) => {
  expect(specIssues(graderSpecSchema, spec)).toEqual([
    { path, message: expect.stringMatching(message) },
  ]);
});

test("a script is a check, unless its config makes it ground truth", () => {
  const authorityOf = (more) =>
    graderMetricPlan({ id: "script", config: { language: "node", code: "1", ...more } }).authority;
  expect([{}, { authority: "ground-truth" }].map(authorityOf)).toEqual(["check", "ground-truth"]);
});

test("a check decides only if it can fail", () => {
  expect(graderMetricPlan({ id: "steps" })).toMatchObject({ metric: "steps", authority: "none" });
  expect(graderMetricPlan({ id: "steps", name: "few", config: { max: 1 } })).toMatchObject({
    metric: "few",
    authority: "check",
  });
});

test.each([
  ['{ log "\n[1/2] {a}\nresult: {"value": 1, "reason": "}\\"{"}\n', { value: 1, reason: '}"{' }],
  ['{"value": 0}\n[\n  {"value": 1}\n]\ndone {ok}\n', [{ value: 1 }]],
  ['{"value": 0}{"value": 1}', { value: 1 }],
  ['[\n{"value": NaN},\n{"value": 1}\n]', undefined],
  ["}\n".repeat(100_000), undefined],
])("the last JSON value of output %#", (printed, value) => {
  expect(lastJson(printed)).toEqual(value);
});

describe.skipIf(lacksReferenceData())("reference data", () => {
  test("last-number gives all 5,276 of GSM8K's flags", async () => {
    const lines = readFileSync(referenceData("gsm8k", "example_model_solutions.jsonl"), "utf8")
      .trim()
      .split("\n");
    const correct = {
      "6b_finetuning": 0,
      "6b_verification": 0,
      "175b_finetuning": 0,
      "175b_verification": 0,
    };
    for (const row of lines.map((line) => JSON.parse(line))) {
      for (const system of Object.keys(correct)) {
        const { solution, is_correct } = row[system];
        const { pass } = await score(
          "answer-match",
          { mode: "last-number" },
          { output: solution },
          { expected: row.ground_truth },
        );
        expect(pass, solution).toBe(is_correct);
        correct[system] += pass;
      }
    }
    expect(Object.values(correct)).toEqual([286, 515, 458, 742]);
  });

  test("tau-bench holds 1,164 tool calls", async () => {
    let calls = 0;
    for (const { traj } of JSON.parse(
      readFileSync(referenceData("tau-bench", "gpt-4o-airline.json"), "utf8"),
    )) {
      const expected = traj.filter(({ role }) => role === "tool").map(({ name }) => name);
      expect((await score("tool-calls", { expected, mode: "exact" }, { trace: traj })).pass).toBe(
        true,
      );
      calls += (await score("steps", {}, { trace: JSON.stringify(traj) })).value;
    }
    expect(calls).toBe(1164);
  });
});
