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

test.each([
  [true, 'errors="0" failures="0" skipped="1" tests="4"', "4 passed, 0 failed, 1 skipped"],
  [false, 'errors="1" failures="2" skipped="0" tests="4"', "2 passed, 3 failed"],
  [false, "", "1 passed, 1 failed"],
])("pytest's tests join the count (%#)", (success, counts, line) => {
  const xml = `<testsuites name="pytest tests"><testsuite name="pytest" ${counts}>`;
  expect(tally(report(true, file("passed", "passed")), 0, { success, xml }).line).toBe(line);
});
