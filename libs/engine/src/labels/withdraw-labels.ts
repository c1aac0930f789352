import { EntryNotFound, Forbidden, InvalidSpec, parseSpec } from "@scorecast/core";
import { findLabels, labelScope, outputKeyText } from "@scorecast/store";
import { z } from "zod";
import { type Actor, hasRole, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import { authorOf, isOwnLabel, sameAuthor } from "./authors.ts";
import { changeLabels, type MadeChange } from "./change-labels.ts";
import {
  authorSchema,
  caseOutputs,
  outputOf,
  outputSchema,
  questionSchema,
} from "./given-labels.ts";

const requestSchema = z.strictObject({
  scorecardId: z.string(),
  question: questionSchema,
  author: authorSchema.nullish(),
  ownerId: z.string().min(1).nullish(),
  output: outputSchema.nullish(),
});

/** Withdraws one author's labels for a question: on one output, or on the scorecard's whole dataset. */
export async function withdrawLabels(
  outer: Engine,
  actor: Actor,
  input: z.input<typeof requestSchema>,
): Promise<MadeChange> {
  requireRole(actor, "member");
  const { scorecardId, question, author, ownerId, output } = parseSpec(requestSchema, input);
  const scorecard = await requireScorecard(outer, actor, scorecardId);
  const scope = labelScope(scorecard);
  const cases = output && (await caseOutputs(outer, scorecard, [output]));
  const key = output && outputOf(output, cases?.get(output.caseId), question);
  const named = authorOf(actor, author);

  return changeLabels(outer, actor, scope, async ({ db }, record) => {
    const only = { questions: [question], ...(key && { caseIds: [key.caseId] }) };
    const end = (await findLabels(db, scope, only))
      .filter((label) => !key || outputKeyText(label) === outputKeyText(key))
      .filter((label) => (ownerId ? label.owner === ownerId : sameAuthor(label, named)));
    const owners = new Set(end.flatMap(({ held, owner }) => (held ? owner : [])));
    if (end.length === 0)
      throw new EntryNotFound(
        `${ownerId ?? named.author} has no label for "${question}" on ${key ? "this output" : `the dataset "${scope.dataset}"`}.`,
        "question",
      );
    if (!hasRole(actor, "admin") && end.some((label) => label.held && !isOwnLabel(actor, label)))
      throw new Forbidden("Only their owner or an admin can withdraw these labels.");
    if (owners.size > 1)
      throw InvalidSpec.at(
        "author",
        `Several are called ${author}. Give one of their ids (--owner): ${[...owners].join(", ")}.`,
      );
    return record("WITHDRAW", { store: [], end });
  });
}
