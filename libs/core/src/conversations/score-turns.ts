import { scriptOf } from "../cases/turns.ts";
import type { Scored } from "../scorers/scorer-kind.ts";
import type { MetricPlan } from "../scores/metric-plan.ts";
import {
  type MeasuredScore,
  notMeasured,
  type Score,
  type StepDetail,
  type StepResult,
} from "../scores/score.ts";
import { taskOf } from "../specs/case.ts";
import { historyOf, repliesOf, turnsInTrace } from "../traces/transcript.ts";
import { scriptFor } from "./play-conversation.ts";

/**
 * Each turn as a case of its own, whose task is the chat up to there. Undefined for what is no
 * conversation. A recorded chat is one if its case has turns, or if `asked` says so.
 */
export function turnsToScore<T extends Scored>(scored: T, asked: boolean): T[] | undefined {
  const { case: item, observation } = scored;
  const recorded = !observation.turns && (item.turns || asked);
  const turns = recorded ? turnsInTrace(observation.trace, item) : observation.turns;
  if (!turns || (recorded && turns.length < 2 && !item.turns)) return undefined;
  const script = scriptOf(item);
  if (turns.length === 0 && script.length === 1)
    return [{ ...scored, case: { ...item, expected: script[0]?.expected ?? item.expected } }];

  const whole = { ...observation, turns };
  const opening = recorded && !item.turns ? [] : scriptFor(item).opening;
  const history = historyOf(whole);
  return repliesOf(whole).map(({ user, reply }, index) => {
    const messages = [...opening, ...history.slice(0, 2 * index + 1)];
    const task = (messages.length > 1 && taskOf({ messages })) || user;
    const own = script[index]?.expected;
    // The case's own expected answer is about the last reply.
    const { expected = own, alternatives } = !own && index === turns.length - 1 ? item : {};
    const turn = { ...item, turns: undefined, task, messages, expected, alternatives };
    return { ...scored, case: turn, observation: reply };
  });
}

const notRecorded = {
  code: "NO_OUTPUT",
  reason: 'No reply was recorded for this turn. Record the whole chat as the output\'s "trace".',
} as const;

/** Scores the turns one after another, and makes one score of each metric. */
export async function scoreTurns<T extends Scored>(
  whole: T,
  turns: readonly T[],
  metrics: readonly MetricPlan[],
  score: (turn: T) => Promise<StepResult>,
): Promise<StepResult> {
  if (scriptOf(whole.case).length > turns.length) return notMeasured(metrics, notRecorded);
  const results: StepResult[] = [];
  for (const turn of turns) results.push(await score(turn));

  const names = new Set(results.flatMap(({ scores }) => scores.map(({ metric }) => metric)));
  const scores = [...names].map((name) =>
    joinScores(
      results.flatMap(({ scores }, index) =>
        scores.filter(({ metric }) => metric === name).map((each) => inTurn(each, index)),
      ),
      metrics.find(({ metric }) => metric === name),
    ),
  );
  return { scores, detail: joinDetails(results) };
}

function inTurn(score: Score, index: number): Score {
  if (score.status !== "MEASURED")
    return score.code === "NOT_APPLICABLE"
      ? score
      : { ...score, reason: `Turn ${index + 1}: ${score.reason}` };
  const outcome = score.pass === undefined ? "" : score.pass ? " passed" : " failed";
  const value = score.label ?? Number(score.value.toFixed(3));
  return {
    ...score,
    reason: `Turn ${index + 1}${outcome} (${value}). ${score.reason ?? ""}`.trim(),
  };
}

/** It passes if every turn does. A number is the turns' mean; anything else is the worst turn's. */
function joinScores(all: Score[], plan: MetricPlan | undefined): Score {
  const measured = all.filter((score): score is MeasuredScore => score.status === "MEASURED");
  const unknown = all.find(
    (score) => score.status !== "MEASURED" && score.code !== "NOT_APPLICABLE",
  );
  const failed = measured.find(({ pass }) => pass === false);
  const worst = failed ?? measured.toSorted((a, b) => a.value - b.value)[0];
  const isNumber = (plan?.kind ?? "NUMERIC") === "NUMERIC";
  // One failed turn settles a pass or a fail, but a mean needs them all.
  if (unknown && (isNumber || !failed)) return unknown;
  if (!worst) return all[0] as Score;
  const mean = measured.reduce((sum, { value }) => sum + value, 0) / measured.length;
  const reason = measured.map((score) => score.reason).join("\n");
  return { ...worst, value: isNumber ? mean : worst.value, reason };
}

type Summed = "inputTokens" | "outputTokens" | "costUsd" | "durationMs" | "calls" | "cacheHits";

function joinDetails(results: readonly StepResult[]): StepDetail | undefined {
  const details = results.flatMap(({ detail }, index) => (detail ? { ...detail, index } : []));
  if (details.length === 0) return undefined;
  const text = (key: "prompt" | "raw") =>
    details
      .flatMap((detail) => (detail[key] ? `── Turn ${detail.index + 1} ──\n${detail[key]}` : []))
      .join("\n\n") || undefined;
  const sum = (key: Summed) =>
    details.some((detail) => detail[key] !== undefined)
      ? details.reduce((total, detail) => total + (detail[key] ?? 0), 0)
      : undefined;
  return {
    prompt: text("prompt"),
    raw: text("raw"),
    model: details[0]?.model,
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    costUsd: details.some(({ costUsd }) => costUsd === null) ? null : sum("costUsd"),
    durationMs: sum("durationMs"),
    calls: sum("calls"),
    cacheHits: sum("cacheHits"),
    cached: details.every(({ cached }) => cached),
    evidenceShortened: details.some(({ evidenceShortened }) => evidenceShortened),
  };
}
