import { expect, test } from "vitest";
import { tally } from "./tally.js";

const file = (status, ...tests) => ({
  status,
  assertionResults: tests.map((status) => ({ status })),
});
const report = (success, ...testResults) => ({ success, testResults });

test.each([
  [report(true, file("passed", "passed", "passed")), 0, "2 passed, 0 failed"],
  [report(true, file("passed", "passed", "skipped", "todo")), 0, "1 passed, 0 failed, 2 skipped"],
  [report(false, file("failed", "passed", "failed"), file("failed")), 0, "1 passed, 2 failed"],
  [report(false, file("passed", "passed")), 0, "1 passed, 1 failed"],
  [report(true, file("passed", "passed")), 2, "1 passed, 2 failed"],
  [undefined, 0, "0 passed, 1 failed"],
])("the last line counts every kind of failure (%#)", (given, failedChecks, line) => {
  expect(tally(given, failedChecks).line).toBe(line);
});
