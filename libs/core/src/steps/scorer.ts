import { scoreTurns, turnsToScore } from "../conversations/score-turns.ts";
import { graderKinds } from "../graders/grader-kinds.ts";
import { negate } from "../graders/measure.ts";
import { canonicalJson } from "../json.ts";
import { judgeKinds } from "../judging/judge-kinds.ts";
import { inlineJudge } from "../judging/kinds/inline.ts";
import { parseSpec } from "../parsing/parse-spec.ts";
import { InvalidSpec } from "../problems.ts";
import type { PinnedScorer, ScorerSource } from "../scorers/pinned.ts";
import {
  type ReadyScorer,
  type Scored,
  type ScorerKind,
  type ScorerTools,
  substance,
} from "../scorers/scorer-kind.ts";
import type { MetricPlan } from "../scores/metric-plan.ts";
import { type Cause, NotMeasured, notMeasured, type StepResult } from "../scores/score.ts";
import { questionOf } from "../statistics/calibrate.ts";
import { noAnswerInTrace } from "../traces/trace-case.ts";

/** A judge that was not found is planned as the plainest one. */
export function kindOf(source: ScorerSource): ScorerKind {
  const [kinds, id] =
    "grader" in source ? [graderKinds, source.grader.id] : [judgeKinds, source.entry?.content.kind];
  const kind = id === undefined ? inlineJudge : kinds.find((known) => known.id === id);
  if (!kind) throw InvalidSpec.at("id", `There is no grader or kind of judge "${id}".`);
  return kind;
}

export function configOf(source: ScorerSource): unknown {
  if ("grader" in source) {
    const { not: _not, ...config } = source.grader.config ?? {};
    return parseSpec(kindOf(source).config, config, ["config"]);
  }
  // It was checked, and given its defaults, when it was registered.
  const { kind: _kind, description: _text, tags: _tags, ...config } = source.entry?.content ?? {};
  return config;
}

/** A scorer's kind, and the scorer in the form that the kind's functions take. */
export function openScorer({ source, metric, pins, members }: PinnedScorer) {
  return { kind: kindOf(source), scorer: { metric, config: configOf(source), pins, members } };
}

const isNegated = ({ source }: PinnedScorer) =>
  "grader" in source && (source.grader.not === true || source.grader.config?.not === true);

/** Whether it was told to score each turn of a conversation. Undefined leaves that to its kind. */
function eachTurnSetting({ source }: PinnedScorer): boolean | undefined {
  return "grader" in source
    ? source.grader.eachTurn
    : (source.entry?.content as JudgeOfTurns)?.eachTurn;
}
type JudgeOfTurns = { eachTurn?: boolean } | undefined;

/** The turns that it scores one by one. Undefined where it scores the case as a whole. */
export function turnsFor<T extends Scored>(pinned: PinnedScorer, scored: T): T[] | undefined {
  const setting = eachTurnSetting(pinned);
  const isConversation = scored.observation.turns ?? scored.case.turns;
  const wanted =
    setting ?? (isConversation && kindOf(pinned.source).eachTurn?.(configOf(pinned.source)));
  return wanted ? turnsToScore(scored, setting === true) : undefined;
}

/** Calls `score` for the whole case, or for each turn where the scorer goes by turns. */
export function scoreCase<T extends Scored>(
  pinned: PinnedScorer,
  input: T,
  score: (part: T) => Promise<StepResult>,
): Promise<StepResult> {
  const turns = turnsFor(pinned, input);
  return turns ? scoreTurns(input, turns, ownMetrics(pinned), score) : score(input);
}

/** Without its members'. `holder` is the scorer that it is a member of, which alone decides. */
export function ownMetrics(pinned: PinnedScorer, holder?: PinnedScorer): MetricPlan[] {
  const { kind, scorer } = openScorer(pinned);
  return kind.metrics(scorer).map((planned) => {
    const flipped = isNegated(pinned) && planned.kind === "NUMERIC" && !planned.parent;
    const plan = flipped ? { ...planned, lowerIsBetter: !planned.lowerIsBetter } : planned;
    if (!holder) return plan;
    // A member answers what it would alone, so the same labels serve it in and out of its holder.
    const question = questionOf({ ...plan, metric: plan.metric.replace(holder.metric, "judge") });
    return { ...plan, authority: "none", parent: holder.metric, question };
  });
}

/** Its own metric comes first, and its members' last. */
export function scorerMetrics(scorer: PinnedScorer): MetricPlan[] {
  return [...ownMetrics(scorer), ...scorer.members.flatMap((each) => ownMetrics(each, scorer))];
}

/** The one test of "the same grader or judge": equal where all that bears on scores is equal. */
export function scorerIdentity(pinned: PinnedScorer): string {
  const { kind, scorer } = openScorer(pinned);
  const pins = Object.entries(pinned.pins).map(([name, pin]) => [name, substance(pin)]);
  const own = kind.identity?.(scorer) ?? [
    kind.id,
    { ...(scorer.config as object), ...Object.fromEntries(pins) },
  ];
  const more = [...pinned.members.map(scorerIdentity), ...(isNegated(pinned) ? ["not"] : [])];
  if (eachTurnSetting(pinned) !== undefined) more.push(`eachTurn ${eachTurnSetting(pinned)}`);
  return canonicalJson(more.length > 0 ? [own, ...more] : own);
}

/** Its `run` throws `RunMustPause`, and what `control` throws. Other outcomes are scores. */
export interface PreparedScorer extends ReadyScorer {
  /** Set when it can score nothing. Every case then gets skips that say why. */
  unavailable: Cause | null;
}

/** The one way to make a scorer ready, for runs, re-scores and tries alike. */
export async function prepareScorer(
  pinned: PinnedScorer,
  tools: ScorerTools,
): Promise<PreparedScorer> {
  const { kind, scorer } = openScorer(pinned);
  const without = (cause: Cause) => notMeasured(kind.metrics(scorer), cause);
  let ready: ReadyScorer | Cause;
  try {
    ready = pinned.unavailable ?? (await kind.prepare(scorer, tools));
  } catch (error) {
    ready = causeOf(error);
  }
  if ("code" in ready) return { unavailable: ready, run: async () => without(ready) };
  return {
    ...ready,
    unavailable: null,
    async run(input, control) {
      if (input.observation.noAnswer && !kind.ignoresAnswer)
        return without(noAnswerInTrace(input.observation));
      const result = await ready.run(input, control).catch((error) => without(causeOf(error)));
      return isNegated(pinned) ? negate(result, kind.metrics(scorer)) : result;
    },
  };
}

function causeOf(error: unknown): Cause {
  if (error instanceof NotMeasured) return { code: error.code, reason: error.reason };
  throw error;
}
