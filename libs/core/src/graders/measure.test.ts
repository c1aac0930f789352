import { expect, test } from "vitest";
import { specIssues } from "../parsing/parse-spec.ts";
import { grade } from "./fixtures/grade.js";
import { graderSpecSchema } from "./grader-spec.ts";

const sorry = { mode: "contains", expect: "sorry" };

test.each([
  { id: "answer-match", not: true, config: sorry },
  { id: "answer-match", config: { ...sorry, not: true } },
])("%j swaps pass and fail", async (spec) => {
  expect(specIssues(graderSpecSchema, spec)).toEqual([]);
  expect(await grade(spec, { output: "sorry" })).toMatchObject([{ value: 0, pass: false }]);
  expect(await grade(spec, { output: "done" })).toMatchObject([{ value: 1, pass: true }]);
});

test("not keeps a measure, a skip and a field's own metric as they are", async () => {
  const slow = { id: "latency", not: true, config: { max: 2 } };
  expect(await grade(slow, { durationMs: 1000 })).toMatchObject([{ value: 1, pass: false }]);
  expect(await grade(slow, {})).toMatchObject([{ status: "SKIPPED", code: "NOT_APPLICABLE" }]);
  const differs = { id: "json-match", not: true, config: { fields: ["a"] } };
  const scores = await grade(differs, { output: '{"a": 1}' }, { expected: '{"a": 1}' });
  expect(scores.map(({ pass }) => pass)).toEqual([false, true]);
});
