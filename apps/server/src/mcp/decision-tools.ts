import { EntryNotFound } from "@scorecast/core";
import {
  calibrationOf,
  comparedPairs,
  compareStored,
  correctComparison,
  correctionOf,
  leaderboardOf,
  listFlakyCases,
  requireScorecard,
  requireVersion,
  sliceFields,
  slicesOf,
} from "@scorecast/engine";
import { z } from "zod";
import { type Operation, operation, pageFields } from "../operations/operation.ts";

const first = pageFields.first.default(20);

export const decisionTools: Operation[] = [
  operation({
    name: "compare_scorecards",
    description:
      "Pairs the cases of two scorecards and says whether the candidate is better or worse: differences, 95% intervals, p-values, and the ids of the first cases whose verdict regressed.",
    role: "viewer",
    input: z.strictObject({ baselineId: z.string(), candidateId: z.string(), first }),
    async run(engine, actor, { baselineId, candidateId, first }) {
      const comparison = await compareStored(
        engine,
        await requireScorecard(engine, actor, baselineId),
        await requireScorecard(engine, actor, candidateId),
      );
      const { nodes } = await comparedPairs(engine, comparison, { change: "REGRESSED", first });
      const { basis: _basis, ...figures } = comparison;
      const corrections = await correctComparison(engine, comparison);
      return {
        ...figures,
        corrections,
        regressedCases: nodes.map(({ candidate }) => candidate[0]?.caseId),
      };
    },
  }),
  operation({
    name: "get_slices",
    description:
      "Repeats a scorecard's summary for each case tag, or each value of a metadata field, largest first. Also lists the fields that it can be sliced by.",
    role: "viewer",
    input: z.strictObject({
      scorecardId: z.string(),
      by: z.string().default("tag").describe("tag, or metadata.<field>."),
      first,
    }),
    async run(engine, actor, { scorecardId, by, first }) {
      const scorecard = await requireScorecard(engine, actor, scorecardId);
      const slices = await slicesOf(engine, scorecard, by);
      return {
        sliceFields: await sliceFields(engine, scorecard),
        sliceCount: slices.length,
        slices: slices.slice(0, first),
      };
    },
  }),
  operation({
    name: "list_flaky_cases",
    description:
      "Lists a scorecard's first cases, in dataset order, that passed in some trials and failed in others.",
    role: "viewer",
    input: z.strictObject({ scorecardId: z.string(), first }),
    async run(engine, actor, { scorecardId, first }) {
      const scorecard = await requireScorecard(engine, actor, scorecardId);
      return { cases: await listFlakyCases(engine, scorecard, first) };
    },
  }),
  operation({
    name: "get_leaderboard",
    description:
      "Ranks each harness and model on a dataset version by its latest full run, with 95% intervals and cost per case. Each judge model has a board of its own.",
    role: "viewer",
    input: z.strictObject({
      dataset: z.string().describe("A ref: id, id@1.2.0 or id@tag."),
      metric: z.string().optional().describe("Default: the pass rate."),
    }),
    async run(engine, actor, { dataset, metric }) {
      const version = await requireVersion(engine.db, actor.workspaceId, "dataset", dataset, {
        path: "dataset",
      });
      const { boards, ...heading } = await leaderboardOf(engine, actor, version, metric);
      return {
        ...heading,
        boards: boards.map((board) => ({
          ...board,
          rows: board.rows.map(({ scorecard, ...row }) => ({ ...row, scorecardId: scorecard.id })),
        })),
      };
    },
  }),
  operation({
    name: "get_calibration",
    description:
      "Sets a scorecard's metric against people's labels: agreement, Cohen's kappa with its 95% interval, the confusion matrix and the first disagreements. With labels of a random sample, also the pass rate that people would have given (corrected).",
    role: "viewer",
    input: z.strictObject({ scorecardId: z.string(), metric: z.string(), first }),
    async run(engine, actor, { scorecardId, metric, first }) {
      const scorecard = await requireScorecard(engine, actor, scorecardId);
      const calibration = await calibrationOf(engine, scorecard, metric);
      if (!calibration) {
        throw new EntryNotFound(
          `No output of this scorecard has a label for ${metric}. People add them at /review?id=${scorecard.id}, or with "scorecast calibrate".`,
        );
      }
      const { corrected, reason, warnings } = await correctionOf(engine, scorecard, metric);
      const { disagreements } = calibration;
      return {
        ...calibration,
        corrected,
        whyNotCorrected: reason,
        warnings: [...new Set([...calibration.warnings, ...warnings])],
        disagreementCount: disagreements.length,
        disagreements: disagreements.slice(0, first),
      };
    },
  }),
];
