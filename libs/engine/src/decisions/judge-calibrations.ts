import {
  entryOf,
  judgeMetric,
  ownMetrics,
  type PinnedScorer,
  questionOf,
  scorerIdentity,
  withMembers,
} from "@scorecast/core";
import {
  findLabels,
  keptFirstScores,
  type LabelScope,
  labelledDatasets,
  type ScoreSource,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { ownQuestions, questionsOf } from "../labels/questions.ts";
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
  const found: JudgeCalibration[] = [];
  for (const dataset of await labelledDatasets(engine.db, actor.workspaceId)) {
    const scope = { workspaceId: actor.workspaceId, dataset };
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
  scope: LabelScope,
  resolved?: PinnedScorer,
): Promise<MetricCalibration[]> {
  const { workspaceId, dataset } = scope;
  let judge = resolved;
  const uses: ScoreSource[] = [];
  const panelQuestions = new Set<string>();
  const filter = { versionId: version.id, dataset };
  for await (const scorecard of eachScorecard(engine, workspaceId, filter)) {
    for (const used of scorecard.plan.steps.flatMap(withMembers)) {
      if (entryOf(used)?.versionId !== version.id || used.unavailable) continue;
      judge ??= used;
      if (scorerIdentity(used) !== scorerIdentity(judge)) continue;
      uses.unshift(scoreSource(scorecard, used.metric));
      const [, panels] = ownQuestions(scorecard.plan.steps, used);
      if (panels) panelQuestions.add(panels);
    }
  }
  if (!judge || uses.length === 0) return [];

  const alone = { ...judge, metric: judgeMetric(version.name) };
  const metrics = ownMetrics(alone).map((plan) => {
    const suffix = plan.metric.slice(alone.metric.length);
    const own = [...ownQuestions([], plan), ...(suffix ? [] : panelQuestions)];
    return { plan, own, shared: questionOf(plan), suffix };
  });
  const labels = await findLabels(engine.db, scope, { questions: metrics.flatMap(questionsOf) });
  return calibrateScores(metrics, labels, (sought) =>
    keptFirstScores(engine.db, scope, sought, uses, `${version.id} ${dataset}`),
  );
}
