import {
  type Calibration,
  calibrate,
  type MetricPlan,
  normalizeLabel,
  questionOf,
} from "@scorecast/core";
import {
  type AskedQuestion,
  type LabelledOutput,
  labelledOutputs,
  type ScorecardRow,
  type ScoreSource,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { requireMetric } from "./label-metrics.ts";

export interface CalibrationDisagreement {
  resultId: string;
  caseId: string;
  trial: number;
  label: string;
  predicted: string;
}

export interface MetricCalibration extends Omit<Calibration, "disagreements"> {
  metric: string;
  question: string;
  /** The outputs that are left out because their authors' labels are tied. */
  tied: number;
  disagreements: CalibrationDisagreement[];
}

export function scoreSource(scorecard: ScorecardRow, metric: string): ScoreSource {
  const { id, casesUploadId, outputsUploadId, againstUploadId, plan } = scorecard;
  return { id, casesUploadId, outputsUploadId, againstUploadId, trials: plan.trials, metric };
}

/** Null while none of the scorecard's outputs has a label for the question. */
export async function calibrationOf(
  engine: Engine,
  scorecard: ScorecardRow,
  metric: string,
  question?: string | null,
): Promise<MetricCalibration | null> {
  const plan = requireMetric(scorecard, metric);
  const scope = { workspaceId: scorecard.workspaceId, dataset: scorecard.plan.dataset.name };
  const asked = { plan, question: question ?? questionOf(plan), suffix: "" };
  const sources = [scoreSource(scorecard, metric)];
  return (await calibrateScores(engine, scope, [asked], sources))[0] ?? null;
}

/**
 * One for each question that has a labelled output. Such an output counts once, however many
 * authors, trials or scorecards it has.
 */
export async function calibrateScores(
  engine: Engine,
  scope: { workspaceId: string; dataset: string },
  questions: readonly (AskedQuestion & { plan: MetricPlan })[],
  sources: readonly ScoreSource[],
): Promise<MetricCalibration[]> {
  const found = await labelledOutputs(engine.db, scope, questions, sources);
  return questions.flatMap(({ plan, question }, index) =>
    found[index]?.length ? calibrateOutputs(plan, question, found[index]) : [],
  );
}

function calibrateOutputs(
  plan: MetricPlan,
  question: string,
  outputs: readonly LabelledOutput[],
): MetricCalibration {
  // A case may have several outputs, so their places stand in for its id.
  const items = outputs.flatMap(({ labels, score }, place) => {
    // Another metric with the same question may have other labels, which have no vote here.
    const votes = labels.flatMap((text) => normalizeLabel(text, plan) ?? []);
    const label = mostGiven(votes.length > 0 ? votes : labels.slice(0, 1));
    return label === null ? [] : [{ caseId: String(place), label, score: score ?? undefined }];
  });
  const { disagreements, ...figures } = calibrate(plan, items);
  return {
    metric: plan.metric,
    question,
    tied: outputs.length - items.length,
    ...figures,
    disagreements: disagreements.flatMap(({ caseId: place, label, predicted }) => {
      const output = outputs[Number(place)];
      if (!output) return [];
      const { scorecardId, ordinal, caseId, trial } = output;
      return [{ resultId: `${scorecardId}:${ordinal}`, caseId, trial, label, predicted }];
    }),
  };
}

/** Null on a tie. */
function mostGiven(labels: readonly string[]): string | null {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const [first, second] = [...counts].sort((a, b) => b[1] - a[1]);
  return first && first[1] !== second?.[1] ? first[0] : null;
}
