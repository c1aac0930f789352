import {
  type CorrectedRate,
  correctRate,
  countOf,
  type Estimate,
  formatValue,
  groupBy,
  hasEnded,
  leastSampledCases,
  type MetricPlan,
  metricPasses,
  rateOf,
  type SampledCase,
  type SettledTrial,
  unlikelyShare,
} from "@scorecast/core";
import { bareTrials, findSampleMembers, type ScorecardRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { labelMetrics, requireMetric } from "../labels/label-metrics.ts";
import { askedOf, questionsOf, sharedLabelWarnings } from "../labels/questions.ts";
import { isWhole, type LabelledResult, randomSample } from "../labels/random-sample.ts";

/** A metric's pass rate beside the one that people would have given, or why there is none. */
export interface Correction {
  metric: string;
  judged: Estimate | null;
  corrected: CorrectedRate | null;
  reason: string | null;
  /** Whether labelling a sample can give a corrected rate. */
  drawable: boolean;
  /** The labelled outputs that count as a random sample. */
  sample: LabelledResult[];
  /** The first place of the sample's order that has no label. */
  firstOpenAt: number | null;
  warnings: string[];
}

/** 1 or 0, and nothing for a trial that the metric neither passed nor failed. */
export function passOf({ scores }: SettledTrial, metric: string): number | undefined {
  const score = scores.find((each) => each.metric === metric);
  return score?.status === "MEASURED" && score.pass !== undefined ? Number(score.pass) : undefined;
}

function obstacleOf(scorecard: ScorecardRow, { metric, labels }: MetricPlan, judged: unknown) {
  if (!isWhole(scorecard)) {
    const remedy = hasEnded(scorecard) ? " Retry carries it on to the end." : "";
    return `The run has not scored all its cases, and a sample must be drawn from all of them.${remedy}`;
  }
  if (labels) return `${metric} picks a label. Only a rate of passes and fails can be corrected.`;
  return judged ? null : `${metric} has passed or failed no output, so it has no rate to correct.`;
}

export async function correctionOf(
  engine: Engine,
  scorecard: ScorecardRow,
  metric: string,
  question?: string | null,
): Promise<Correction> {
  const asked = askedOf(scorecard.plan, requireMetric(scorecard, metric), question);
  const passes = metricPasses(scorecard.tally, metric);
  const judged = rateOf(passes);
  const obstacle = obstacleOf(scorecard, asked.plan, judged);
  const none = { metric, judged, corrected: null, sample: [], firstOpenAt: null, warnings: [] };
  if (obstacle) return { ...none, reason: obstacle, drawable: false };

  const { order, labelled, counted, waiting } = await randomSample(engine, scorecard, asked);
  const gap = labelled.indexOf(null);
  const unmeasured = scorecard.total - passes.count;
  const warnings = [
    waiting > 0 &&
      `${countOf(waiting, "more label")} of the sample will count once the outputs before them have one, starting with the case "${order[gap]?.caseId}". A sample with outputs left out is not random.`,
    unmeasured > 0 &&
      `Both rates leave out the ${countOf(unmeasured, "output")} that ${metric} did not measure.`,
    ...sharedLabelWarnings(
      asked,
      counted.map(({ labels }) => labels),
    ),
  ].filter((warning) => warning !== false);
  const state = {
    ...none,
    drawable: true,
    sample: counted,
    firstOpenAt: gap < 0 ? null : gap,
    warnings,
  };

  const byCase = groupBy(counted, ({ caseOrdinal }) => caseOrdinal);
  if (byCase.size < leastSampledCases) {
    const picked = counted.length + waiting === 0 && labelled.some(Boolean);
    return {
      ...state,
      reason:
        picked && passes.cases >= leastSampledCases
          ? "These labels are not known to be of a random sample, and outputs that were picked by hand say little about the rest. Label the review page's random sample, or state that a file of labels is one (--random-sample)."
          : tooFew(byCase.size, passes.cases),
    };
  }

  const trials = await bareTrials(engine.db, scorecard, [...byCase.keys()]);
  const sample = [...byCase.values()].map((results, at): SampledCase => {
    const others = trials[at]?.filter((_, trial) => !results.some((each) => each.trial === trial));
    return {
      labelled: results.map(({ pass, people }) => ({ judge: Number(pass), people })),
      rest: others?.flatMap((trial) => passOf(trial, metric) ?? []) ?? [],
    };
  });
  const share = unlikelyShare(passes, sample);
  if (share === null) return { ...state, corrected: correctRate(passes, sample), reason: null };
  return {
    ...state,
    reason: `The sample cannot be random: ${metric} passed ${formatValue(share, "RATIO")} of it, and ${formatValue(judged?.rate, "RATIO")} of all outputs. Undo the import that called it random, and label the review page's sample.`,
  };
}

function tooFew(labelled: number, cases: number): string {
  return cases < leastSampledCases
    ? `A corrected rate needs ${leastSampledCases} measured cases, and there are ${cases}. With so few, read the labels themselves.`
    : `A corrected rate needs labels on ${leastSampledCases} random cases, and has ${labelled}. Label ${leastSampledCases - labelled} more of the review page's random sample.`;
}

/** The metrics for which somebody has begun a random sample of this dataset. */
export async function sampledMetrics(engine: Engine, scorecard: ScorecardRow): Promise<string[]> {
  const begun = new Set((await findSampleMembers(engine.db, scorecard)).map((m) => m.question));
  return labelMetrics(scorecard)
    .filter(({ question, labels }) => question !== null && !labels)
    .filter((plan) => questionsOf(askedOf(scorecard.plan, plan)).some((each) => begun.has(each)))
    .filter(({ metric }) => metricPasses(scorecard.tally, metric).count > 0)
    .map(({ metric }) => metric);
}

export async function correctionsOf(engine: Engine, scorecard: ScorecardRow) {
  const corrections: Correction[] = [];
  for (const metric of await sampledMetrics(engine, scorecard))
    corrections.push(await correctionOf(engine, scorecard, metric));
  return corrections;
}
