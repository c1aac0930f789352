import { randomUUID } from "node:crypto";
import {
  endLabels,
  insertLabelChange,
  insertLabels,
  type LabelChange,
  type LabelRow,
  type LabelScope,
  lockLabels,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import { type Engine, inTransaction } from "../engine.ts";

export type MadeChange = Omit<LabelChange, "seq">;

export type RecordChange = (
  kind: LabelChange["kind"],
  labels: { store: readonly LabelRow[]; end: readonly LabelRow[] },
) => Promise<MadeChange>;

const actions = { SET: "labels.set", WITHDRAW: "labels.withdrawn", UNDO: "labels.undone" } as const;

/**
 * Every change to labels goes through here. `work` reads while no other can change them, and calls
 * `record` at most once. `stamp` is for the labels that it makes.
 */
export function changeLabels<T>(
  outer: Engine,
  actor: Actor,
  scope: LabelScope,
  work: (
    engine: Engine,
    record: RecordChange,
    stamp: Pick<LabelRow, "createdBy" | "createdAt"> & { changeId: string },
  ) => Promise<T>,
): Promise<T> {
  return inTransaction(outer, async (engine) => {
    const { db } = engine;
    await lockLabels(db, scope);
    const id = randomUUID();
    const made = { createdBy: actor.name, createdAt: new Date() };
    const record: RecordChange = async (kind, { store, end }) => {
      const sole = (part: "question" | "caseId") => {
        const [first = null, second] = new Set([...store, ...end].map((label) => label[part]));
        return second === undefined ? first : null;
      };
      const change = {
        ...scope,
        ...made,
        id,
        kind,
        question: sole("question"),
        caseId: sole("caseId"),
        stored: store.length,
        ended: end.length,
        undone: false,
        owner: actor.id,
      };
      await insertLabelChange(db, change);
      await endLabels(db, scope, end, id);
      await insertLabels(db, scope, store);
      const { question, stored, ended } = change;
      await audit(db, actor, actions[kind], scope.dataset, {
        changeId: id,
        question,
        stored,
        ended,
      });
      return change;
    };
    return work(engine, record, { ...made, changeId: id });
  });
}
