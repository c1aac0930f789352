import { expect, test } from "vitest";
import { grade } from "./fixtures/grade.js";

const task = "Claire eats 6 eggs a week. How many does she eat in 12 weeks?";

test.each([
  ["So she eats 72 eggs in 12 weeks.", "12", "SKIPPED"],
  ["So she eats 72 eggs in 12 weeks.", "72", "SKIPPED"],
  ["So she eats 72 eggs in 12 weeks.", "70", false],
  ["In 12 weeks she eats 72 eggs.", "72", true],
  ["She eats 72 eggs. That takes 12 weeks.", "12", true],
  ["72 / 6 = 12", "12", true],
  ["With 72 eggs the answer is **12**", "12", true],
  ["\\boxed{72} eggs in 12 weeks", "72", true],
])("last-number on %j, expecting %s: %s", async (output, expected, result) => {
  const grader = { id: "answer-match", config: { mode: "last-number" } };
  const [score] = await grade(grader, { output }, { task, expected });
  expect(score.pass ?? score.status).toBe(result);
});
