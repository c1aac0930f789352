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
  runsOfVersion,
  type ScoreSource,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { ownQuestions, questionsOf } from "../labels/questions.ts";
import { calibrateScores, type MetricCalibration } from "./calibration.ts";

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
  const uses: (ScoreSource & { age: number })[] = [];
  const panelQuestions = new Set<string>();
  for (const { plan, runs } of await runsOfVersion(engine.db, workspaceId, version.id)) {
    if (plan.dataset.name !== dataset) continue;
    for (const used of plan.steps.flatMap(withMembers).reverse()) {
      if (entryOf(used)?.versionId !== version.id || used.unavailable) continue;
      judge ??= used;
      if (scorerIdentity(used) !== scorerIdentity(judge)) continue;
      for (const run of runs) uses.push({ ...run, trials: plan.trials, metric: used.metric });
      const [, panels] = ownQuestions(plan.steps, used);
      if (panels) panelQuestions.add(panels);
    }
  }
  uses.sort((a, b) => b.age - a.age);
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
