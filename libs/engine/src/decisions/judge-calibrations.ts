import {
  entryOf,
  judgeMetric,
  ownMetrics,
  type PinnedScorer,
  questionOf,
  scorerIdentity,
  withMembers,
} from "@scorecast/core";
import { labelledQuestions, type ScoreSource, type VersionRow } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { calibrateScores, type MetricCalibration, scoreSource } from "./calibration.ts";
import { eachScorecard } from "./each-scorecard.ts";

export interface JudgeCalibration {
  dataset: string;
  calibration: MetricCalibration;
}

/** For each dataset and question with labels on outputs that the version has judged. */
export async function judgeCalibrations(
  engine: Engine,
  actor: Actor,
  version: VersionRow,
): Promise<JudgeCalibration[]> {
  requireRole(actor, "viewer");
  const labelled = await labelledQuestions(engine.db, actor.workspaceId);
  const found: JudgeCalibration[] = [];
  for (const dataset of new Set(labelled.map((each) => each.dataset))) {
    const questions = labelled.filter((each) => each.dataset === dataset).map((l) => l.question);
    const scope = { workspaceId: actor.workspaceId, dataset, questions };
    for (const calibration of await calibrateVersion(engine, version, scope))
      found.push({ dataset, calibration });
  }
  return found;
}

/**
 * Goes by the version in each scorecard's plan and never by the metric's name, which an alias or
 * an inline judge can take. Scores made with other rubrics or models than those of `resolved` (by
 * default, of the newest use) do not count. An output's first score does, so that running again
 * until the judge is lucky gains nothing.
 */
export async function calibrateVersion(
  engine: Engine,
  version: VersionRow,
  scope: { workspaceId: string; dataset: string; questions: readonly string[] },
  resolved?: PinnedScorer,
): Promise<MetricCalibration[]> {
  const { workspaceId, dataset, questions } = scope;
  let judge = resolved;
  const uses: ScoreSource[] = [];
  const filter = { versionId: version.id, dataset };
  for await (const scorecard of eachScorecard(engine, workspaceId, filter)) {
    for (const used of scorecard.plan.steps.flatMap(withMembers)) {
      if (entryOf(used)?.versionId !== version.id || used.unavailable) continue;
      judge ??= used;
      if (scorerIdentity(used) === scorerIdentity(judge))
        uses.unshift(scoreSource(scorecard, used.metric));
    }
  }
  if (!judge) return [];

  const asked = ownMetrics({ ...judge, metric: judgeMetric(version.name) })
    .map((plan) => ({
      plan,
      question: questionOf(plan),
      suffix: plan.metric.slice(judgeMetric(version.name).length),
    }))
    .filter(({ question }) => questions.includes(question));
  return calibrateScores(engine, { workspaceId, dataset }, asked, uses);
}
