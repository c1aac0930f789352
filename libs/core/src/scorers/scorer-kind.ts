import type { z } from "zod";
import type { Workbench } from "../graders/workbench.ts";
import type { Observation } from "../harness/observation.ts";
import type { Judging } from "../judging/judging.ts";
import type { JudgePrompt } from "../judging/render-prompt.ts";
import type { Ref } from "../parsing/refs.ts";
import type { CallControl, Embedder, ReplyCache, Transport } from "../ports.ts";
import type { SpecIssue } from "../problems.ts";
import type { Provider } from "../providers/model.ts";
import type { MetricPlan } from "../scores/metric-plan.ts";
import type { Score, StepResult, TokenUsage } from "../scores/score.ts";
import type { Case } from "../specs/case.ts";
import type { Pin, PinKind, Pinned, PinnedScorer, ScorerChoice } from "./pinned.ts";

export interface ScorerRef<K extends PinKind = PinKind> {
  kind: K;
  /** Null stands for the run's judge model. */
  ref: Ref | null;
  /** Whose model it is, if `ref` is a raw model name. */
  provider?: Provider | undefined;
}

type Refs = Record<string, ScorerRef | undefined>;
type PinOf<R> = R extends ScorerRef<infer K> ? Pin<K> : undefined;

/** A pinned scorer as its kind sees it. One that is to run has a pin for every ref. */
export interface Scorer<Config, R extends Refs> extends Pick<PinnedScorer, "metric" | "members"> {
  config: Config;
  pins: { [Name in keyof R]: PinOf<R[Name]> };
}

/** A scorer that may be unable to run, as some of its refs may have led nowhere. */
export type PlannedScorer<Config, R extends Refs> = Scorer<Config, Partial<R>>;

/** What is scored. */
export interface Scored {
  case: Case;
  observation: Observation;
  /** The output that the run's `against` has for this case, if it has one. */
  against?: string | undefined;
}

export interface ScorerInput extends Scored {
  workbench: Workbench;
  /** What the case's steps before this one gave, which includes the scorer's members. */
  earlier: readonly Score[];
}

export interface Connection {
  transport: Transport;
  /** The start of its cache keys. A harness has none: it may look at more than the prompt. */
  identity: string | null;
}

/** The world outside. Each function throws `NotMeasured` for what cannot be called at all. */
export interface ScorerTools {
  connect(pin: Pin<"model" | "harness">): Promise<Connection>;
  embedder(model: Pinned<"model">): Promise<Embedder>;
  cache: ReplyCache | undefined;
}

export interface ReadyScorer {
  /** Calls made with `control` are metered. Throws `NotMeasured` where it has no result. */
  run(input: ScorerInput, control: CallControl): Promise<StepResult>;
  /** Shows it the cases that it is about to score, so that they can share a query or a call. */
  anticipate?(cases: readonly Scored[]): void;
}

export interface ExpectedCall extends TokenUsage {
  /** Null when no model's price applies. */
  model: Pinned<"model"> | null;
}

/**
 * How long its own computing may take. "slight": no time on any case, as when it waits for a
 * program or a model. "by-size": little on a small case. Any other goes to a thread with a deadline.
 */
export type Effort = "slight" | "by-size" | "unbounded";

/** All that is particular to one kind of grader or judge. Nothing else switches on kinds. */
export interface ScorerKind<Config = unknown, R extends Refs = Refs> {
  /** A grader's `id`, or a judge's `kind`. */
  id: string;
  /** One line, for lists of kinds. */
  summary: string;
  /** A grader's `config`, or a judge's own fields. */
  config: z.ZodType<Config>;
  /** It has no use for the answer, so it still runs where a trace holds none. */
  ignoresAnswer?: boolean;
  /** It sets the output against the run's `against`, so the web app asks for that. */
  comparesOutputs?: boolean;
  /** What its prompt template may name, and what it must, if that is not the usual. */
  template?: { placeholders: string[]; needs: object };
  /** For a judge: what its schema cannot say, from the fields that fit it. Default: `checkJudging`. */
  check?(config: Partial<Config>): { issues: SpecIssue[]; warnings: SpecIssue[] };
  /** A grader's metric, if that is not simply its `name` or else its `id`. */
  metricName?(name: string | undefined): string;
  /** It scores each turn of a conversation, unless a grader's own `eachTurn` says otherwise. */
  eachTurn?(config: Config): boolean | undefined;
  /** The registry entries that it names, each under the name of the field that names it. */
  refs?(config: Config): R;
  /** The scorers that it holds. They run before it, decide nothing, and have metrics under its own. */
  members?(config: Config): ScorerChoice[];
  /** Where it must run. `producedOn` is the runtime of the run that produced the outputs. */
  runtime?(config: Config, producedOn: string | undefined): string;
  /** Left out: "slight", but "unbounded" for a kind from `defineGrader`. */
  effort?(config: Config): Effort;
  /** Paths that may name files beside the eval file. */
  files?(config: Config): string[];
  /** What only a heavy library can find wrong with `config`. Asked once, when a run is submitted. */
  problem?(config: Config): Promise<SpecIssue | undefined>;
  /** Its own metric comes first. */
  metrics(scorer: PlannedScorer<Config, R>): MetricPlan[];
  /** By metric, the question that it answers, so that people can answer the same one. */
  asks?(scorer: PlannedScorer<Config, R>): [string, string | undefined][];
  /** What its prompts are made from, so that a run can warn of what they would lack. */
  prompting?(
    scorer: PlannedScorer<Config, R>,
  ): Partial<Pick<Judging, "text" | "promptTemplate" | "requires">>;
  /** All that bears on its scores. Left out: its config, with its pins' content for its refs. */
  identity?(scorer: PlannedScorer<Config, R>): unknown;
  /** The first prompt that it would send for a case. */
  preview?(scorer: PlannedScorer<Config, R>, scored: Scored): JudgePrompt | undefined;
  /** The paid calls that a case would take, from lengths alone. */
  estimate?(scorer: Scorer<Config, R>, scored: Scored): ExpectedCall[];
  /** Throws `NotMeasured` if it can score nothing, such as for want of a key. */
  prepare(scorer: Scorer<Config, R>, tools: ScorerTools): ReadyScorer | Promise<ReadyScorer>;
}

export function defineScorer<Config, R extends Refs>(kind: ScorerKind<Config, R>): ScorerKind {
  return kind as ScorerKind;
}

/** What of a version bears on scores. Its name, number and description do not. */
export function substance(pinned: { content: object } | undefined): object | undefined {
  return pinned && { ...pinned.content, description: undefined, tags: undefined };
}
