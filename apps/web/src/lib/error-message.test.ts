import { ClientError } from "@scorecast/client";
import { CombinedError } from "urql";
import { expect, test } from "vitest";
import { errorMessage, isWithin } from "./error-message.ts";

const refused = (path, message) =>
  new ClientError("InvalidSpec", `${path}: ${message}`, [{ path, message }]);

test.each([
  ["budgetUsd", "Resume with a higher one (--budget-usd).", "Budget: Resume with a higher one."],
  ["origins[0]", "Give an address.", "Origin 1: Give an address."],
  ["runs[0].addGraders[1].config.maxSteps", "Too low.", "Grader 2, max steps: Too low."],
  [
    "id",
    'There is no scorecard "a". "scorecast list" shows the ids.',
    'There is no scorecard "a".',
  ],
  ["", 'Choose one with "fields", as in fields: { task: q }.', "Choose one under Columns."],
])("a refusal at %j names no path and no flag", (path, message, shown) => {
  expect(errorMessage(refused(path, message))).toBe(shown);
});

test("GraphQL's own check of a variable is put plainly", () => {
  const graphQLErrors = [
    'Variable "$runs" got invalid value 1.5 at "runs[0].trials"; Int cannot represent non-integer value: 1.5',
  ];
  expect(errorMessage(new CombinedError({ graphQLErrors }))).toBe("Trials: Give a whole number.");
});

test("a path lies within its field, and not within one whose name starts alike", () => {
  expect(isWithin("criteria[1].id", "criteria[1]")).toBe(true);
  expect(isWithin("promptTemplate", "prompt")).toBe(false);
});
