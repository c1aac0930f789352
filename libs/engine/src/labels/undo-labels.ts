import { EntryNotFound, Forbidden, groupBy, InvalidState } from "@scorecast/core";
import {
  deleteSampleMembers,
  findLabelChange,
  findLabels,
  findLabelsEndedIn,
  type LabelRow,
  markUndone,
} from "@scorecast/store";
import { type Actor, hasRole, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { answerKey, sameAuthor } from "./authors.ts";
import { changeLabels, type MadeChange } from "./change-labels.ts";

/**
 * Takes away the labels that a change stored, and brings back those that it ended. Whatever a
 * later change has decided stays.
 */
export async function undoLabelChange(
  outer: Engine,
  actor: Actor,
  id: string,
): Promise<MadeChange> {
  requireRole(actor, "member");
  const { workspaceId } = actor;
  const change = await findLabelChange(outer.db, workspaceId, id);
  if (!change) throw new EntryNotFound(`There is no change of labels "${id.slice(0, 200)}".`, "id");
  if (change.owner !== actor.id && !hasRole(actor, "admin"))
    throw new Forbidden(`Only ${change.createdBy} or an admin can undo this change.`);
  if (change.kind === "UNDO")
    throw new InvalidState("An undo cannot be undone. Give the labels again.");
  const scope = { workspaceId, dataset: change.dataset };

  return changeLabels(outer, actor, scope, async ({ db }, record) => {
    if ((await findLabelChange(db, workspaceId, id))?.undone)
      throw new InvalidState("This change has been undone already.");
    const end = await findLabels(db, scope, { changeId: id });
    const ended = await findLabelsEndedIn(db, scope, id);
    const now = await findLabels(db, scope, { caseIds: ended.map(({ caseId }) => caseId) });
    const isLeaving = hasAuthorIn(end);
    const isTaken = hasAuthorIn(now.filter(({ changeId }) => changeId !== id));
    const store = ended.filter(
      (label) => (change.kind === "WITHDRAW" || isLeaving(label)) && !isTaken(label),
    );
    const wasSample = await deleteSampleMembers(db, scope, id);
    if (store.length + end.length === 0 && !wasSample)
      throw new InvalidState(
        "Each of its labels has been changed since. Undo those changes first.",
      );
    await markUndone(db, change);
    return record("UNDO", { store, end });
  });
}

/** Whether a label's author has one among these, for the same output and question. */
function hasAuthorIn(labels: readonly LabelRow[]) {
  const answers = groupBy(labels, answerKey);
  return (label: LabelRow) =>
    answers.get(answerKey(label))?.some((each) => sameAuthor(each, label));
}
