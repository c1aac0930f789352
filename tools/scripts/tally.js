/**
 * The last line of `npm test`, from vitest's JSON report. A check that failed and a test file that
 * could not run each count as one failure, so the line never reads clean when the run was not.
 */
export function tally(report, failedChecks) {
  const files = report?.testResults ?? [];
  const statuses = files.flatMap((file) => file.assertionResults.map(({ status }) => status));
  const count = (wanted) => statuses.filter((status) => status === wanted).length;
  const brokenFiles = files.filter(
    (file) =>
      file.status === "failed" && file.assertionResults.every(({ status }) => status !== "failed"),
  );
  const failedInVitest = count("failed") + brokenFiles.length || (report?.success ? 0 : 1);
  const failed = failedInVitest + failedChecks;
  const skipped = statuses.length - count("passed") - count("failed");
  return {
    failed,
    line: `${count("passed")} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`,
  };
}
