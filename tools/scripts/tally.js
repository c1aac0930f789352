/** From pytest's JUnit report. A run that failed with no failed test counts as one failure. */
function pytestCounts({ success, xml } = { success: true, xml: "" }) {
  const count = (name) =>
    Number(new RegExp(`<testsuite [^>]*\\b${name}="(\\d+)"`).exec(xml)?.[1] ?? 0);
  const [failed, skipped] = [count("failures") + count("errors"), count("skipped")];
  return {
    passed: count("tests") - failed - skipped,
    failed: failed || (success ? 0 : 1),
    skipped,
  };
}

/**
 * The last line of `npm test`, from vitest's JSON report and pytest's. A check that failed and a test file that
 * could not run each count as one failure, so the line never reads clean when the run was not.
 */
export function tally(report, failedChecks, pytest) {
  const python = pytestCounts(pytest);
  const files = report?.testResults ?? [];
  const statuses = files.flatMap((file) => file.assertionResults.map(({ status }) => status));
  const count = (wanted) => statuses.filter((status) => status === wanted).length;
  const brokenFiles = files.filter(
    (file) =>
      file.status === "failed" && file.assertionResults.every(({ status }) => status !== "failed"),
  );
  const failedInVitest = count("failed") + brokenFiles.length || (report?.success ? 0 : 1);
  const failed = failedInVitest + failedChecks + python.failed;
  const skipped = statuses.length - count("passed") - count("failed") + python.skipped;
  return {
    failed,
    line: `${count("passed") + python.passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`,
  };
}
