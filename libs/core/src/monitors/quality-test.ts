/**
 * Page's CUSUM (Biometrika, 1954) for passes and fails. It sums the log of how much likelier each
 * result is at a lower pass rate than at the expected one, and starts again whenever that is below 0.
 */
export interface QualityTest {
  /** For a drop, or while one lasts, for its end. */
  evidence: number;
  /** The results since `evidence` was last 0. */
  passed: number;
  failed: number;
  /** The last of those, as 1s and 0s. Kept only while a drop lasts. */
  recent: string;
}

/** A drop multiplies the odds of failing by 4: from 90% passing to 69%. */
const drop = { odds: 4, enough: 8.5 };
/** A recovery is set against half of that, so that a rate in between does not flap. */
const recovery = { odds: 2, enough: 5, recent: 100 };

export const newQualityTest = (): QualityTest => ({
  evidence: 0,
  passed: 0,
  failed: 0,
  recent: "",
});

export interface Finding {
  passed: number;
  failed: number;
}

/** Takes the next result. Answers with the counts that show a drop, or its end if it has `dropped`. */
export function testQuality(
  test: QualityTest,
  result: { pass: boolean; minPassRate: number; dropped: boolean },
): Finding | undefined {
  const { pass, minPassRate, dropped } = result;
  const { odds, enough } = dropped ? recovery : drop;
  const forLower = Math.log((pass ? 1 : odds) / (minPassRate + odds * (1 - minPassRate)));
  test.evidence += dropped ? -forLower : forLower;
  test[pass ? "passed" : "failed"] += 1;
  if (dropped) test.recent = `${test.recent}${Number(pass)}`.slice(-recovery.recent);
  if (test.evidence <= 0) Object.assign(test, newQualityTest());
  if (test.evidence < enough) return undefined;

  const passed = dropped ? test.recent.replaceAll("0", "").length : test.passed;
  const failed = dropped ? test.recent.length - passed : test.failed;
  // Better than the lower rate is not yet as good as expected.
  if (dropped && passed / (passed + failed) < minPassRate) return undefined;
  Object.assign(test, newQualityTest());
  return { passed, failed };
}
