import {
  findLabelProgress,
  findNeighbours,
  findPastLabels,
  findResultLabels,
  findResults,
  type LabelChange,
  type LabelProgress,
  pageLabelChanges,
  type ScorecardRow,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { type CaseResult, perScorecard, resultsOf } from "../scorecards/results.ts";

/** For each result, the labels on its exact output. */
export function resultLabels(engine: Engine, results: readonly CaseResult[]) {
  return perScorecard(results, (scorecard, own) => findResultLabels(engine.db, scorecard, own));
}

/** For each result, the labels that were replaced, withdrawn or undone. */
export function resultPastLabels(engine: Engine, results: readonly CaseResult[]) {
  return perScorecard(results, (scorecard, own) => findPastLabels(engine.db, scorecard, own));
}

/** How far the actor, or everyone of one name, has come with one question. */
export function labelProgress(
  engine: Engine,
  actor: Actor,
  scorecard: ScorecardRow,
  { question, author }: { question: string; author?: string | null | undefined },
): Promise<LabelProgress> {
  const whose = author == null ? { author: actor.name, owner: actor.id } : { author };
  return findLabelProgress(engine.db, scorecard, { question, ...whose });
}

/** One output of a review, with the places that come before and after it. */
export interface ReviewStep {
  at: number;
  previous: number | null;
  next: number | null;
  result: CaseResult;
}

/** In the dataset's order. A place is an ordinal, so results that arrive later move none. */
export async function reviewStep(
  engine: Engine,
  scorecard: ScorecardRow,
  ordinal: number,
): Promise<ReviewStep | null> {
  const { at, ...neighbours } = await findNeighbours(engine.db, scorecard, ordinal);
  if (at === null) return null;
  const [result] = resultsOf(scorecard, await findResults(engine.db, scorecard, [at]));
  return result ? { at, ...neighbours, result } : null;
}

/** Newest first. `undoable` keeps the actor's own changes that are still to be undone. */
export function listLabelChanges(
  engine: Engine,
  actor: Actor,
  request: PageRequest & {
    dataset?: string | null | undefined;
    undoable?: boolean | null | undefined;
  },
): Promise<Page<LabelChange>> {
  requireRole(actor, "viewer");
  const filter = { dataset: request.dataset, undoableBy: request.undoable ? actor.id : undefined };
  return paginate(request, {
    key: z.int32(),
    keyOf: ({ seq }: LabelChange) => seq,
    fetch: (page) => pageLabelChanges(engine.db, actor.workspaceId, filter, page),
  });
}
