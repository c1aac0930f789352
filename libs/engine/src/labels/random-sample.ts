import { limits } from "@scorecast/core";
import {
  type DrawnResult,
  drawOrder,
  findLabels,
  findResults,
  findSampleMembers,
  type LabelRow,
  labelScope,
  outputKeyText,
  type SampleMember,
  type ScorecardRow,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { resultsOf } from "../scorecards/results.ts";
import { sha256 } from "../sha256.ts";
import { caseOutputs } from "./given-labels.ts";
import { requireMetric } from "./label-metrics.ts";
import { type Asked, askedOf, labelsByOutput, questionsOf } from "./questions.ts";
import type { ReviewStep } from "./read-labels.ts";
import { mostGiven, votesOf } from "./votes.ts";

export interface LabelledResult extends DrawnResult {
  labels: LabelRow[];
  /** 1 for a pass, 0 for a fail, and ½ where the authors are tied. */
  people: number;
}

export interface RandomSample {
  /** The outputs in the order in which they are drawn, and the labels of those that have any. */
  order: DrawnResult[];
  labelled: (LabelledResult | null)[];
  /** Those that count: from the first, with no gap, up to the last that was labelled as a sample's. */
  counted: LabelledResult[];
  /** How many were labelled as a sample's, but come after a gap. */
  waiting: number;
}

/** A run that has not scored all its cases has none to draw from: those that finish first are no random ones. */
export const isWhole = ({ status, settled, total }: ScorecardRow) =>
  status === "COMPLETED" && settled === total;

export const memberKey = ({ trial, caseId }: { trial: number; caseId: string }) =>
  `${trial} ${caseId}`;

const keptMs = 60_000;
const mostKept = 8;
const orders = new Map<string, Promise<DrawnResult[]>>();

/** It takes a pass over all results, and is needed after every label, so it is kept for a while. */
function keptOrder(
  engine: Engine,
  scorecard: ScorecardRow,
  metric: string,
  stated: SampleMember[],
) {
  const key = sha256(JSON.stringify([scorecard.id, metric, stated.map(memberKey).sort()]));
  const kept = orders.get(key);
  if (kept) return kept;
  const order = drawOrder(engine.db, scorecard, metric, stated, limits.drawnLabels);
  const forget = () => void orders.delete(key);
  if (orders.size >= mostKept) orders.clear();
  orders.set(key, order);
  order.then(() => void setTimeout(forget, keptMs).unref(), forget);
  return order;
}

/**
 * Any first part of a random order is a random sample, however its labels came about. A label that
 * lies further on may have been picked for what the output says, so it waits for its turn.
 */
export async function randomSample(
  engine: Engine,
  scorecard: ScorecardRow,
  asked: Asked,
): Promise<RandomSample> {
  const questions = questionsOf(asked);
  const members = (await findSampleMembers(engine.db, scorecard)).filter(({ question }) =>
    questions.includes(question),
  );
  const stated = members.filter((member) => member.stated);
  const order = await keptOrder(engine, scorecard, asked.plan.metric, stated);

  const all = await findLabels(engine.db, labelScope(scorecard), { questions });
  const byOutput = labelsByOutput(asked, all);
  const withLabels = new Set(all.map(({ caseId }) => caseId));
  const cases = await caseOutputs(
    engine,
    scorecard,
    order.filter(({ caseId }) => withLabels.has(caseId)),
  );
  const labelled = order.map((result): LabelledResult | null => {
    const found = cases.get(result.caseId);
    const output = found?.outputs.find(({ trial }) => trial === result.trial);
    const labels = found && output && byOutput.get(outputKeyText({ ...found, ...output }));
    const votes = votesOf(labels ?? [], asked.plan);
    if (!labels || votes.length === 0) return null;
    const label = mostGiven(votes);
    return { ...result, labels, people: label === null ? 0.5 : Number(label === "pass") };
  });

  const keys = new Set(members.map(memberKey));
  const isMember = (result: LabelledResult | null) =>
    result !== null && keys.has(memberKey(result));
  const gap = labelled.includes(null) ? labelled.indexOf(null) : labelled.length;
  const end = Math.min(gap, labelled.findLastIndex(isMember) + 1);
  return {
    order,
    labelled,
    counted: labelled.slice(0, end).filter((result) => result !== null),
    waiting: labelled.slice(gap).filter(isMember).length,
  };
}

/** In the sample's order. The next place is one that nobody has labelled, so people share the work. */
export async function sampleStep(
  engine: Engine,
  scorecard: ScorecardRow,
  place: number,
  metric: string,
  question?: string | null,
): Promise<ReviewStep | null> {
  const asked = askedOf(scorecard.plan, requireMetric(scorecard, metric), question);
  if (!isWhole(scorecard)) return null;
  const { order, labelled } = await randomSample(engine, scorecard, asked);
  const at = Math.max(0, Math.min(place, order.length - 1));
  const ordinals = order.slice(at, at + 1).map(({ ordinal }) => ordinal);
  const [result] = resultsOf(scorecard, await findResults(engine.db, scorecard, ordinals));
  const next = labelled.indexOf(null, at + 1);
  return result
    ? { at, previous: at > 0 ? at - 1 : null, next: next < 0 ? null : next, result }
    : null;
}
