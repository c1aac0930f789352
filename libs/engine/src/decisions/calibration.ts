import {
  type Calibration,
  calibrate,
  fleissKappa,
  isPairQuestion,
  type PeopleAgreement,
} from "@scorecast/core";
import {
  type FoundScore,
  findLabels,
  firstScores,
  type LabelRow,
  labelScope,
  type ScorecardRow,
  type SoughtScore,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { requireMetric } from "../labels/label-metrics.ts";
import {
  type Asked,
  askedOf,
  labelsByOutput,
  questionsOf,
  sharedLabelWarnings,
} from "../labels/questions.ts";
import { comparableVotes, mostGiven, votesOf } from "../labels/votes.ts";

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
  /** Null while no output has labels from two authors. */
  people: PeopleAgreement | null;
  warnings: string[];
}

type LabelledOutput = FoundScore & { caseId: string; labels: LabelRow[] };

/** Null while none of the scorecard's outputs has a label for the question. */
export async function calibrationOf(
  engine: Engine,
  scorecard: ScorecardRow,
  metric: string,
  question?: string | null,
): Promise<MetricCalibration | null> {
  const asked = askedOf(scorecard.plan, requireMetric(scorecard, metric), question);
  const scope = labelScope(scorecard);
  const labels = await findLabels(engine.db, scope, { questions: questionsOf(asked) });
  const { id, seq, casesUploadId, outputsUploadId, againstUploadId, plan } = scorecard;
  const sources = [
    { id, seq, casesUploadId, outputsUploadId, againstUploadId, trials: plan.trials, metric },
  ];
  const [calibration = null] = await calibrateScores(
    [{ ...asked, suffix: "" }],
    labels,
    async (sought) => (await firstScores(engine.db, scope, sought, sources)).found,
  );
  return calibration;
}

/**
 * One for each metric that has a labelled output. Such an output counts once, however many
 * authors, trials or scorecards it has.
 */
export async function calibrateScores(
  metrics: readonly (Asked & { suffix: string })[],
  labels: readonly LabelRow[],
  findScores: (sought: SoughtScore[]) => Promise<(FoundScore | null)[]>,
): Promise<MetricCalibration[]> {
  const outputs = metrics.flatMap((asked) =>
    [...labelsByOutput(asked, labels).values()].map((group) => {
      const { caseId, inputHash, outputHash, question } = group[0] as LabelRow;
      const kind = { suffix: asked.suffix, pair: isPairQuestion(question) };
      return { asked, labels: group, sought: { caseId, inputHash, outputHash, ...kind } };
    }),
  );
  if (outputs.length === 0) return [];
  const scores = await findScores(outputs.map(({ sought }) => sought));
  return metrics.flatMap((asked) => {
    const scored = outputs.flatMap(({ asked: of, labels, sought: { caseId } }, at) =>
      of === asked && scores[at] ? { ...scores[at], caseId, labels } : [],
    );
    scored.sort((a, b) => a.scorecardId.localeCompare(b.scorecardId) || a.ordinal - b.ordinal);
    return scored.length > 0 ? calibrateOutputs(asked, scored) : [];
  });
}

function calibrateOutputs(asked: Asked, outputs: readonly LabelledOutput[]): MetricCalibration {
  const { plan } = asked;
  const groups = outputs.map(({ labels }) => labels);
  const votes = groups.map((labels) => votesOf(labels, plan));
  // A case may have several outputs, so their places stand in for its id.
  const items = outputs.flatMap(({ labels, score }, place) => {
    const label = votes[place]?.length ? mostGiven(votes[place]) : labels[0]?.label;
    return label ? [{ caseId: String(place), label, score: score ?? undefined }] : [];
  });
  const { disagreements, ...figures } = calibrate(plan, items);
  const answered = new Set(groups.map(([first]) => first?.question));
  return {
    metric: plan.metric,
    question: questionsOf(asked).find((question) => answered.has(question)) ?? "",
    tied: outputs.length - items.length,
    ...figures,
    disagreements: disagreements.flatMap(({ caseId: place, label, predicted }) => {
      const output = outputs[Number(place)];
      if (!output) return [];
      const { scorecardId, ordinal, caseId, trial } = output;
      return [{ resultId: `${scorecardId}:${ordinal}`, caseId, trial, label, predicted }];
    }),
    people: fleissKappa(comparableVotes(votes, plan)),
    warnings: sharedLabelWarnings(asked, groups),
  };
}
