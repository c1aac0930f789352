import { measuredNothing, scorecardStatuses } from "@scorecast/core";
import {
  countResults,
  gateOf,
  getResult,
  getScorecard,
  getScorecards,
  gradingOf,
  listScorecards,
  resultPage,
  resultPlace,
  type ScorecardRow,
  summaryOf,
  warningsOf,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { entity } from "../entity.ts";
import {
  CaseResultConnection,
  CaseResultRef,
  ResultFilterInput,
  ResultSortInput,
} from "./case-result.ts";
import { PlanRef } from "./plan.ts";
import { MetricSummaryRef, ScoreCauseRef, TrialSummaryRef, VerdictSummaryRef } from "./summary.ts";
import { UsageRef } from "./usage.ts";

const StatusEnum = builder.enumType("ScorecardStatus", { values: scorecardStatuses });
const OriginEnum = builder.enumType("ScorecardOrigin", {
  values: ["RUN", "INGEST", "RESCORE", "RETRY"] as const,
});

const ProgressRef = builder.objectRef<ScorecardRow>("ScorecardProgress").implement({
  description: "Every trial counts.",
  fields: (t) => ({ total: t.exposeInt("total"), settled: t.exposeInt("settled") }),
});

type Gate = NonNullable<ScorecardRow["gateResult"]> & { baselineId: string | null };

const GateCheckRef = builder.objectRef<Gate["checks"][number]>("ScorecardGateCheck").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    passed: t.exposeBoolean("passed"),
    message: t.exposeString("message"),
  }),
});

export const GateRef = builder.objectRef<Gate>("ScorecardGate").implement({
  fields: (t) => ({
    passed: t.exposeBoolean("passed"),
    checks: t.expose("checks", { type: [GateCheckRef] }),
    baselineId: t.exposeID(
      "baselineId",
      orNull("Null with no baseline, or one that came as a file."),
    ),
  }),
});

export const ScorecardRef = builder.objectRef<ScorecardRow>("Scorecard");

ScorecardRef.implement({
  description: "One run of a grading plan over a dataset.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    status: t.expose("status", { type: StatusEnum }),
    statusReason: t.exposeString(
      "statusReason",
      orNull("What paused or ended it, or what it is waiting for."),
    ),
    origin: t.expose("origin", { type: OriginEnum }),
    parent: t.field({
      type: ScorecardRef,
      nullable: true,
      description: "The scorecard that it re-scores or retries, unless that was deleted.",
      resolve: ({ parentId }, _args, context) =>
        parentId ? loadScorecard(parentId, context) : null,
    }),
    open: t.exposeBoolean("open", { description: "Outputs may still be added." }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    startedAt: t.expose("startedAt", { type: "DateTime", nullable: true }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
    createdBy: t.exposeString("createdBy"),
    metadata: t.expose("metadata", { type: "JSON" }),
    warnings: t.stringList({
      description: "Those from its submit, and those that its results have given since.",
      resolve: warningsOf,
    }),
    budgetUsd: t.exposeFloat("budgetUsd", { nullable: true }),
    plan: t.expose("plan", { type: PlanRef }),
    gradingId: t.string({
      description: "Equal for scorecards whose graders, judges and required metrics are the same.",
      resolve: ({ plan }) => gradingOf(plan),
    }),
    cursor: t.string({
      description: "Subscribe after this to get every change since this read.",
      resolve: ({ seq }) => `${seq}`,
    }),
    progress: t.field({ type: ProgressRef, resolve: (scorecard) => scorecard }),
    verdicts: t.field({
      type: VerdictSummaryRef,
      resolve: (scorecard) => summaryOf(scorecard).verdicts,
    }),
    metrics: t.field({
      type: [MetricSummaryRef],
      resolve: (scorecard) => summaryOf(scorecard).metrics,
    }),
    trials: t.field({
      type: [TrialSummaryRef],
      description: "For k from 1 to the number of trials.",
      resolve: (scorecard) => summaryOf(scorecard).trials,
    }),
    causes: t.field({
      type: [ScoreCauseRef],
      description: "Skips and errors, grouped by grader or judge, code and reason.",
      resolve: (scorecard) => summaryOf(scorecard).causes,
    }),
    measuredNothing: t.stringList({
      description: "Selected graders and judges with no measured score.",
      resolve: (scorecard) => measuredNothing(summaryOf(scorecard)),
    }),
    usage: t.expose("usage", { type: UsageRef }),
    gate: t.field({
      type: GateRef,
      nullable: true,
      description: "Null without a gate, and until the run has ended.",
      async resolve(scorecard, _args, { engine }) {
        const outcome = await gateOf(engine, scorecard);
        const baseline = scorecard.gate?.baseline ?? null;
        return outcome && { ...outcome, baselineId: baseline === "saved" ? null : baseline };
      },
    }),
    results: t.field({
      type: CaseResultConnection,
      description: "Those that have an output or a score so far, by default in dataset order.",
      args: {
        ...pageArgs(t.arg),
        filter: t.arg({ type: ResultFilterInput }),
        sort: t.arg({ type: ResultSortInput }),
        skip: t.arg.int({ description: "Rows to pass over, for a scrollbar that jumps." }),
      },
      resolve: (scorecard, args, { engine }) => resultPage(engine, scorecard, args),
    }),
    resultCount: t.int({
      args: { filter: t.arg({ type: ResultFilterInput }) },
      resolve: (scorecard, { filter }, { engine }) => countResults(engine, scorecard, filter),
    }),
    resultPlace: t.int({
      nullable: true,
      description:
        "The skip at which results starts with this one. Null if the filter leaves it out.",
      args: {
        caseId: t.arg.string({ required: true }),
        trial: t.arg.int(),
        filter: t.arg({ type: ResultFilterInput }),
        sort: t.arg({ type: ResultSortInput }),
      },
      resolve: (scorecard, args, { engine }) => resultPlace(engine, scorecard, args),
    }),
    result: t.field({
      type: CaseResultRef,
      nullable: true,
      args: { caseId: t.arg.string({ required: true }), trial: t.arg.int() },
      resolve: (scorecard, { caseId, trial }, { engine }) =>
        getResult(engine, scorecard, caseId, trial ?? 0),
    }),
  }),
});

const loadScorecard = entity(ScorecardRef, {
  role: "viewer",
  load: (ids, { engine, actor }) => getScorecards(engine, actor, ids),
  idOf: ({ id }) => id,
});

export const ScorecardConnection = connectionOf(ScorecardRef);

builder.queryFields((t) => ({
  scorecard: t.field({
    type: ScorecardRef,
    nullable: true,
    role: "viewer",
    description:
      "Here and wherever a scorecard is named: its id, a name (the newest with it), or a unique start of its id, of four characters or more.",
    args: { id: t.arg.id({ required: true }) },
    resolve: async (_root, { id }, context) =>
      (await loadScorecard(id, context)) ?? getScorecard(context.engine, context.actor, id),
  }),
  scorecards: t.field({
    type: ScorecardConnection,
    role: "viewer",
    description: "The newest comes first.",
    args: {
      status: t.arg({ type: [StatusEnum] }),
      search: t.arg.string({
        description:
          "Part of the name, or of the dataset's or harness's id; or the start of the id.",
      }),
      name: t.arg.string(),
      dataset: t.arg.string({ description: "A dataset's id, at any version." }),
      ...pageArgs(t.arg),
    },
    resolve: (_root, { first, after, ...filter }, { engine, actor }) =>
      listScorecards(engine, actor, filter, { first, after }),
  }),
}));
