import {
  bearsOnFigures,
  type ConfidenceInterval,
  carriedWarnings,
  casesIn,
  type MetricSummary,
  type Pin,
  type Pinned,
  type Plan,
  userIdentity,
  usersDiffer,
  withMembers,
} from "@scorecast/core";
import {
  countCostedOutputs,
  meanOutputCost,
  type ScorecardRow,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { eachScorecard } from "../scorecards/each-scorecard.ts";
import { summaryOf, unknownMetric, warningsOf } from "../scorecards/queries.ts";
import { costOf } from "../scorecards/usage.ts";
import { gradingOf } from "./grading-of.ts";
import { coverageWarnings, rankEntrants, type Standing } from "./rank-entrants.ts";

interface Figure extends Standing {
  interval: ConfidenceInterval | null;
  /** The unmeasured trials, without those to which the metric does not apply. */
  lost: number;
}

interface Entrant extends Figure {
  /** For recorded outputs, the scorecard's name. */
  harness: string;
  harnessVersion: string | null;
  model: string | null;
  modelVersion: string | null;
  scorecard: ScorecardRow;
}

export interface LeaderboardRow extends Entrant {
  rank: number;
  /** Of the harness, per case that it answered. */
  costUsd: number | null;
}

export interface LeaderboardBoard {
  judgeModel: string | null;
  rows: LeaderboardRow[];
  warnings: string[];
}

export interface Leaderboard {
  dataset: { name: string; version: string };
  metrics: string[];
  boards: LeaderboardBoard[];
}

/** Ranks the latest completed full run of each harness and model, by a metric or the pass rate. */
export async function leaderboardOf(
  engine: Engine,
  actor: Actor,
  dataset: VersionRow<"dataset">,
  metric: string | null = null,
): Promise<Leaderboard> {
  requireRole(actor, "viewer");
  const metrics = new Set<string>();
  const entrants = new Map<string | null, Map<string, Entrant>>();
  const filter = { versionId: dataset.id, status: ["COMPLETED"] } as const;
  for await (const scorecard of eachScorecard(engine, actor.workspaceId, filter)) {
    const { plan, settled } = scorecard;
    if (casesIn(settled, plan.trials) < dataset.content.caseCount) continue;
    const ranked = summaryOf(scorecard).metrics.filter(({ kind }) => kind !== "CATEGORICAL");
    for (const each of ranked) metrics.add(each.metric);
    const summary = ranked.find((each) => each.metric === metric);
    if (metric !== null && !summary) continue;

    const judgeModel = judgeModelOf(plan, summary);
    const board = entrants.get(judgeModel) ?? new Map<string, Entrant>();
    entrants.set(judgeModel, board);
    const system = systemOf(scorecard);
    const key = JSON.stringify(system);
    if (!board.has(key)) board.set(key, { ...system, ...figureOf(scorecard, summary), scorecard });
  }
  if (metric !== null && metrics.size > 0 && !metrics.has(metric))
    throw unknownMetric("No full run can be ranked by", metric, [...metrics]);

  const boards: LeaderboardBoard[] = [];
  for (const [judgeModel, board] of entrants) {
    const rows = await rank(engine, [...board.values()]);
    boards.push({ judgeModel, rows, warnings: boardWarnings(rows, metric) });
  }
  const { name, version } = dataset;
  return { dataset: { name, version }, metrics: [...metrics].sort(), boards };
}

function systemOf({ name, plan: { harness } }: ScorecardRow) {
  return {
    harness: harness?.name ?? name,
    harnessVersion: harness?.version ?? null,
    model: harness?.model?.name ?? null,
    modelVersion: harness?.model?.version ?? null,
  };
}

function figureOf(scorecard: ScorecardRow, summary: MetricSummary | undefined): Figure {
  const { total } = scorecard;
  if (summary) {
    const { kind, passRate, mean, unit, interval, measured, lowerIsBetter } = summary;
    return {
      value: kind === "PASS_FAIL" ? passRate : mean,
      unit,
      interval,
      measured,
      lowerIsBetter,
      total,
      lost: summary.errored + summary.skipped - summary.notApplicable,
    };
  }
  const { pass, fail, undecided: lost, passRate, interval } = summaryOf(scorecard).verdicts;
  return {
    value: passRate,
    unit: "RATIO",
    interval,
    measured: pass + fail,
    lowerIsBetter: false,
    total,
    lost,
  };
}

/** The models behind a metric; for the pass rate, behind every judge of the run. */
function judgeModelOf(plan: Plan, summary: MetricSummary | undefined): string | null {
  const named = ({ name, version }: Pinned<"model" | "harness">) =>
    version === null ? name : `${name}@${version}`;
  const called = (pin: Pin) =>
    pin.kind === "harness" ? [pin, pin.model] : pin.kind === "model" ? [pin] : [];
  const models = plan.metrics
    .filter(({ metric, authority }) =>
      summary ? metric === (summary.parent ?? summary.metric) : authority === "judge",
    )
    .flatMap(({ metric, authority }) => {
      const step = plan.steps.find((each) => each.metric === metric);
      // A judge that is no step is a case's own.
      if (!step) return authority === "judge" ? [[plan.judgeModel]] : [];
      return withMembers(step).map(({ pins }) => Object.values(pins).flatMap(called));
    })
    .map((parts) => parts.flatMap((part) => (part ? named(part) : [])).join(" with "));
  return [...new Set(models.filter(Boolean))].sort().join(", ") || null;
}

async function rank(engine: Engine, entrants: Entrant[]): Promise<LeaderboardRow[]> {
  const rows: LeaderboardRow[] = [];
  for (const row of rankEntrants(entrants.sort((a, b) => a.harness.localeCompare(b.harness))))
    rows.push({ ...row, costUsd: await costPerCase(engine, row.scorecard) });
  return rows;
}

/**
 * Over the cases that were answered, as one that errored cost nothing. A run has metered its
 * harness. Other scorecards took over outputs, which carry their cost.
 */
async function costPerCase(engine: Engine, scorecard: ScorecardRow): Promise<number | null> {
  const { origin, usage } = scorecard;
  if (origin !== "RUN") return meanOutputCost(engine.db, scorecard);
  const cost = usage.harness.calls > 0 ? costOf(usage.harness) : null;
  const answered = cost === null ? 0 : await countCostedOutputs(engine.db, scorecard);
  return cost === null || answered === 0 ? null : cost / answered;
}

function boardWarnings(rows: readonly LeaderboardRow[], metric: string | null): string[] {
  const named = rows.map((row) => ({
    ...row,
    name: [row.harness, row.model].filter(Boolean).join(" with "),
    warnings: warningsOf(row.scorecard).filter(bearsOnFigures),
  }));
  const users = new Set(
    rows.map(({ scorecard: { plan } }) => plan.user && userIdentity(plan.user)),
  );
  return [
    ...coverageWarnings(named),
    ...gradingWarnings(rows, metric),
    ...(users.size > 1 ? [usersDiffer] : []),
    ...carriedWarnings(named),
  ];
}

function gradingWarnings(rows: readonly LeaderboardRow[], metric: string | null): string[] {
  const gradings = rows.map(({ scorecard }) => gradingOf(scorecard.plan, metric));
  return new Set(gradings).size > 1
    ? ["These runs differ in their graders, judges or rubrics, so a gap may come from the grading."]
    : [];
}
