import { runSchema } from "@scorecast/core";
import {
  describeResults,
  gateOf,
  listResults,
  listScorecards,
  requireScorecard,
  resultBatches,
  type ScorecardRow,
  startScorecard,
  stoppedEarlyOf,
  summaryOf,
  warningsOf,
} from "@scorecast/engine";
import { z } from "zod";
import { type Operation, operation, pageFields } from "../operations/operation.ts";

const id = z.string().describe("The scorecard's id, a unique start of it, or its name.");

function headingOf({ id, name, status, statusReason, total, settled, createdAt }: ScorecardRow) {
  return { id, name, status, statusReason, progress: { total, settled }, createdAt };
}

export const scorecardTools: Operation[] = [
  operation({
    name: "start_scorecard",
    description:
      "Scores a dataset with graders and judges, given a harness or recorded outputs ({caseId, output}). Answers at once: follow it with get_scorecard. Models and judges make paid calls.",
    role: "member",
    input: runSchema,
    async run(engine, actor, run) {
      const { scorecard, warnings } = await startScorecard(engine, actor, run);
      return { ...headingOf(scorecard), warnings };
    },
  }),
  operation({
    name: "get_scorecard",
    description:
      "Reads a scorecard's status, verdicts, metrics with their 95% intervals, and gate.",
    role: "viewer",
    input: z.strictObject({ id }),
    async run(engine, actor, { id }) {
      const scorecard = await requireScorecard(engine, actor, id);
      return {
        ...headingOf(scorecard),
        ...summaryOf(scorecard),
        stoppedEarly: stoppedEarlyOf(scorecard),
        gate: await gateOf(engine, scorecard),
        warnings: warningsOf(scorecard),
      };
    },
  }),
  operation({
    name: "list_scorecards",
    description: "Lists scorecards, newest first.",
    role: "viewer",
    input: z.strictObject({ search: z.string().optional(), ...pageFields }),
    async run(engine, actor, { search, ...page }) {
      const { nodes, pageInfo } = await listScorecards(engine, actor, { search }, page);
      return { nodes: nodes.map(headingOf), pageInfo };
    },
  }),
  operation({
    name: "list_failing_cases",
    description:
      "Reads a scorecard's failed cases in dataset order, with their outputs, scores and reasons.",
    role: "viewer",
    input: z.strictObject({
      id,
      first: pageFields.first.default(20),
      skip: z.int().min(0).optional().describe("Failed cases to pass over."),
    }),
    async run(engine, actor, { id, first, skip }) {
      const scorecard = await requireScorecard(engine, actor, id);
      const results = await listResults(engine, scorecard, {
        filter: { verdict: "FAIL" },
        limit: first,
        skip,
      });
      const [batch = []] = await resultBatches(engine, results);
      return {
        total: summaryOf(scorecard).verdicts.fail,
        cases: await describeResults(engine, batch),
        ...(batch.length < results.length && {
          warning: `These cases are large, so only ${batch.length} fit in one answer. Read on with "skip".`,
        }),
      };
    },
  }),
];
