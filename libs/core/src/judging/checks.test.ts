import { expect, it } from "vitest";
import { builtinRubrics } from "./builtin-rubrics.ts";
import { checkJudging } from "./check-judging.ts";
import { checkModel } from "./check-model.ts";
import { modelJudge } from "./kinds/model.ts";
import { rubricSchema } from "./rubric.ts";

const paths = (issues) => issues.map(({ path }) => path);
const labels = [
  { label: "Yes", value: 1 },
  { label: "yes", value: 0 },
];

it("lists every problem of a rubric with its path", () => {
  const criteria = [{ id: "a" }, { id: "a", scale: { min: 5, max: 5 }, labels }];
  expect(paths(checkJudging({ criteria, promptTemplate: "{task}" }).issues)).toEqual([
    "criteria[1].id",
    "criteria[1].scale",
    "criteria[1].labels",
    "criteria[1].labels[1].label",
    "promptTemplate",
  ]);
});

it("warns of a word that is no placeholder, and suggests the nearest", () => {
  const promptTemplate = '{final_anser} {var.city} {vars.city} {"a": 1} {verdict_instruction}';
  const { issues, warnings } = checkJudging({ promptTemplate });
  expect(issues).toEqual([]);
  expect(warnings.map(({ message }) => /mean "(.*)"/.exec(message)[1])).toEqual([
    "final_answer",
    "vars.city",
  ]);
});

it("ships five rubrics that would register", () => {
  expect(builtinRubrics).toHaveLength(9);
  for (const rubric of builtinRubrics)
    expect(checkJudging(rubricSchema.parse(rubric))).toEqual({ issues: [], warnings: [] });
});

it.each([
  [{ params: { apiKey: "hunter2" } }, "params.apiKey"],
  [{ params: { extra: [{ access_token: "hunter2" }] } }, "params.extra[0].access_token"],
  [{ params: { stream: true } }, "params.stream"],
  [{ query: { key: "hunter2" } }, "query.key"],
  [{ headers: { Authorization: "hunter2" } }, "headers.Authorization"],
  [{ headers: { "X-Api-Key": "hunter2" } }, "headers.X-Api-Key"],
  [{ headers: { "X-Team": "Bearer hunter2" } }, "headers.X-Team"],
  [{ headers: { "a b": "c" } }, "headers.a b"],
  [{ headers: { a: "b\r\nc: d" } }, "headers.a"],
  [{ secret: "sk-hunter2hunter2hunter2" }, "secret"],
  [{ baseUrl: "https://me:hunter2@example.com/v1" }, "baseUrl"],
  [{ baseUrl: "https://example.com/v1?api-key=hunter2" }, "baseUrl"],
  [{ baseUrl: "localhost:4000/v1" }, "baseUrl"],
])("refuses the model %j without repeating the key", (spec, path) => {
  expect(paths(checkModel(spec))).toEqual([path]);
  expect(checkModel(spec)[0].message).not.toContain("hunter2");
});

it("accepts a model whose fields only sound like keys", () => {
  const params = { max_tokens: 5, eos_token: "</s>", prompt_cache_key: "a" };
  const headers = { "api-key": { secret: "AZURE_KEY" }, "Idempotency-Key": "1" };
  expect(checkModel({ params, headers, query: { "api-version": "1" } })).toEqual([]);
});

it("plans a judge's metrics from its own criteria before its rubric's", () => {
  const rubric = { content: { criteria: [{ id: "theirs" }] } };
  expect(
    modelJudge.metrics({
      metric: "judge:q",
      config: { criteria: [{ id: "own", labels }] },
      pins: { rubric },
    }),
  ).toEqual([
    { metric: "judge:q", kind: "NUMERIC", unit: "RATIO", authority: "judge" },
    {
      metric: "judge:q:own",
      kind: "CATEGORICAL",
      unit: "RATIO",
      authority: "none",
      parent: "judge:q",
      labels,
    },
  ]);
});
