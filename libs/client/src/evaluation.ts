import type { RunInput } from "./scorecards.ts";

/** A case, with the fields that it has in an eval file. */
export interface EvaluationCase<Text = string> {
  id: Text;
  task: Text;
  expected?: Text;
  alternatives?: string[];
  messages?: { role: string; content: string; name?: string }[];
  context?: string | string[];
  tags?: string[];
  vars?: Record<string, unknown>;
  metadata?: Record<string, unknown>;
  [field: string]: unknown;
}

/** What a task may return in place of text. */
export interface TaskObservation {
  output?: unknown;
  /** Trace events, or chat messages. */
  trace?: unknown;
  context?: unknown;
  retrieved?: (string | number)[];
  snapshot?: unknown;
  costUsd?: number;
  durationMs?: number;
}

export interface ScorerArguments extends TaskObservation {
  case: EvaluationCase;
  expected: string | undefined;
  /** An output that is not text is given as JSON. */
  output: string;
  trial: number;
}

export type ScorerResult =
  | boolean
  | number
  | { value?: number; pass?: boolean; label?: string; reason?: string }
  | { skip: string };

type SharedSettings =
  | "name"
  | "graders"
  | "addGraders"
  | "required"
  | "judgeModel"
  | "trials"
  | "concurrency"
  | "limit"
  | "budgetUsd"
  | "cache"
  | "keepReasoning"
  | "against"
  | "metadata"
  | "gate"
  | "allowMissingBaseline";

export interface Evaluation extends Pick<RunInput, SharedSettings> {
  cases?: readonly Partial<EvaluationCase<string | number>>[];
  /** A ref or a table's path. Beside `cases`, the id to register them under. */
  dataset?: string;
  /** For a table: the column of each role. */
  fields?: object;
  task(item: EvaluationCase, context: { trial: number }): unknown;
  /** By metric. */
  scorers?: Record<string, (scored: ScorerArguments) => ScorerResult | Promise<ScorerResult>>;
  /** Each is a ref, or a judge as an eval file defines it. */
  judges?: readonly (string | { id: string; [field: string]: unknown })[];
  models?: readonly object[];
  rubrics?: readonly object[];
  /** The id of an interrupted scorecard to go on with. */
  resume?: string;
  /** Throw if the gate fails or the run cannot be trusted. Default: only under vitest. */
  check?: boolean;
  /** Print no link, progress or summary. */
  quiet?: boolean;
  /** Does what Ctrl-C does. */
  signal?: AbortSignal;
}
