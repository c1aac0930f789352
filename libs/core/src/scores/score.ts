export const skipCodes = [
  "JUDGE_NOT_FOUND",
  "RUBRIC_NOT_FOUND",
  "MODEL_NOT_CONFIGURED",
  "SECRET_MISSING",
  "SECRET_UNREADABLE",
  "RUNTIME_NOT_FOUND",
  "SANDBOX_UNAVAILABLE",
  "NO_OUTPUT",
  "NOT_APPLICABLE",
  "UNSUPPORTED",
] as const;

export type SkipCode = (typeof skipCodes)[number];
export type ErrorCode =
  | "PROVIDER_ERROR"
  | "TIMEOUT"
  | "REFUSED"
  | "TRUNCATED"
  | "VERDICT_INVALID"
  | "SCRIPT_FAILED"
  | "HARNESS_FAILED"
  | "INTERNAL";

export interface MeasuredScore {
  metric: string;
  status: "MEASURED";
  value: number;
  pass?: boolean | undefined;
  label?: string | undefined;
  reason?: string | undefined;
}

export interface UnmeasuredScore {
  metric: string;
  status: "SKIPPED" | "ERROR";
  code: SkipCode | ErrorCode;
  reason: string;
}

export type Score = MeasuredScore | UnmeasuredScore;

/** Why something was not measured, and what to do about it. */
export interface Cause {
  code: SkipCode | ErrorCode;
  reason: string;
}

/** The one constructor of unmeasured scores: the code decides between a skip and an error. */
export function unmeasured(metric: string, { code, reason }: Cause): UnmeasuredScore {
  const skipped = (skipCodes as readonly string[]).includes(code);
  return { metric, status: skipped ? "SKIPPED" : "ERROR", code, reason };
}

/** False for a skip that follows from the case or its output, as a retry has the same ones. */
export function isRetryable({ code }: { code: string }): boolean {
  return code !== "NOT_APPLICABLE" && code !== "NO_OUTPUT" && code !== "UNSUPPORTED";
}

/** Thrown by ports for an outcome that becomes unmeasured scores. */
export class NotMeasured extends Error implements Cause {
  constructor(
    readonly code: SkipCode | ErrorCode,
    readonly reason: string,
    /** The reply or output that could not be used. */
    readonly raw?: string,
  ) {
    super(reason);
  }
}

/** Thrown when no further call can succeed (wrong key, quota gone): the run pauses. */
export class RunMustPause extends Error {}

export interface TokenUsage {
  inputTokens: number;
  outputTokens: number;
}

/** The bulky record behind a grader's or judge's scores. Lists never read it. */
export interface StepDetail {
  prompt?: string | undefined;
  /** The raw reply of a judge, or the output of a command. */
  raw?: string | undefined;
  model?: string | undefined;
  /** Where a harness judge ran. */
  runtime?: string | undefined;
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  /** Null when the price is unknown. */
  costUsd?: number | null | undefined;
  durationMs?: number | undefined;
  calls?: number | undefined;
  /** The cache gave every reply. */
  cached?: boolean | undefined;
  cacheHits?: number | undefined;
  /** Some evidence was past the limit and lost its middle. */
  evidenceShortened?: boolean | undefined;
}

/** What one grader or judge gives for one case. The step's own metric comes first. */
export interface StepResult {
  scores: Score[];
  detail?: StepDetail | undefined;
}

export function notMeasured(metrics: readonly { metric: string }[], cause: Cause): StepResult {
  return { scores: metrics.map(({ metric }) => unmeasured(metric, cause)) };
}
