import { type Case, InvalidSpec, InvalidState, isRecord, limits } from "@scorecast/core";
import {
  type Db,
  type DraftCase,
  deleteDraftCases,
  draftSize,
  findCase,
  findDraftCases,
  highestCaseNumber,
  saveDraftCases,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { changeEntry } from "../registry/change-entry.ts";
import type { RegistryEntry } from "../registry/entry.ts";
import { checkCase } from "../uploads/check-case.ts";
import { under } from "../uploads/place.ts";
import { baseOf, type Draft, draftOf, hashOf, requireRevision, storedCases } from "./draft.ts";

export interface DraftEdit {
  name: string;
  /** The case to replace or remove. Without one, `case` is added. */
  caseId?: string | null | undefined;
  /** Without one, the case is removed. */
  case?: unknown;
  /** The case as the editor saw it. If it is another by now, the edit is refused. */
  seen?: unknown;
}

export const draftKey = (name: string) => ({ kind: "dataset", name, path: "name" }) as const;

/** Adds, replaces or removes one case. Sent twice, it has the effect of once. */
export function editDraft(outer: Engine, actor: Actor, edit: DraftEdit): Promise<Draft> {
  return changeEntry(outer, actor, draftKey(edit.name), async (engine, entry) => {
    const { db } = engine;
    const drafted = await findDraftCases(db, entry);
    const id = edit.caseId ?? (await idOfNew(db, entry, drafted, edit.case));
    const wanted = edit.case == null ? null : validCase(edit.case, id);
    const own = drafted.find(({ caseId }) => caseId === id);
    const current = own ? own.data : await findCase(db, baseOf(entry), id);

    // An edit that is in force already still settles a conflict.
    const isRepeat = hashOf(current) === hashOf(wanted) && (own ?? wanted ?? edit.seen) != null;
    if (!isRepeat) requireSeen(edit, id, current);
    await saveChanges(db, actor, entry, new Map([[id, wanted]]));
    return draftOf(engine, entry);
  });
}

function requireSeen({ caseId, seen, name }: DraftEdit, id: string, current: Case | null): void {
  if (caseId == null && current)
    throw InvalidSpec.at("case.id", `There is already a case "${id}". Give this one another id.`);
  if (caseId != null && !current) {
    throw new InvalidState(
      `The case "${id}" is not in the latest version of "${name}", or its draft removes it.`,
    );
  }
  if (seen != null && hashOf(seen as Case) !== hashOf(current)) {
    throw new InvalidState(
      `The case "${id}" has been changed since you opened it. Copy what you typed, and open it again.`,
    );
  }
}

/** The case as a dataset would store it. */
export function validCase(given: unknown, id: string): Case {
  try {
    if (isRecord(given) && (given.id ?? id) !== id)
      throw InvalidSpec.at("id", "A case keeps its id. Remove it, and add one with the new id.");
    return JSON.parse(checkCase(isRecord(given) ? { ...given, id } : given, 1, "").json) as Case;
  } catch (error) {
    throw error instanceof InvalidSpec ? new InvalidSpec(under("case", error.issues)) : error;
  }
}

async function idOfNew(
  db: Db,
  entry: RegistryEntry<"dataset">,
  drafted: DraftCase[],
  given: unknown,
) {
  if (!isRecord(given)) throw InvalidSpec.at("case", "Give the case to add, as an object.");
  if (typeof given.id === "string") return given.id;
  const hash = hashOf(validCase(given, "1"));
  const twin = drafted.find(({ data }) => data && hashOf({ ...data, id: "1" }) === hash);
  return twin?.caseId ?? String(await nextNumber(db, entry, drafted));
}

/** The first id for a new case: one more than any number that is in use. */
export async function nextNumber(
  db: Db,
  entry: RegistryEntry<"dataset">,
  drafted: { caseId: string }[],
) {
  const numbers = drafted.flatMap(({ caseId }) => (/^\d{1,15}$/.test(caseId) ? +caseId : []));
  return Math.max(await highestCaseNumber(db, baseOf(entry).uploadId ?? ""), ...numbers) + 1;
}

/**
 * Puts each id's new content in the draft; null removes the case. Call it within `changeEntry`.
 * That settles a case's conflict, unless the case is among `unseen`.
 */
export async function saveChanges(
  tx: Db,
  actor: Actor,
  entry: RegistryEntry<"dataset">,
  wanted: Map<string, Case | null>,
  unseen: readonly DraftCase[] = [],
): Promise<void> {
  if (wanted.size === 0) return;
  const stored = await storedCases(tx, baseOf(entry), [...wanted.keys()]);
  const storedHash = (caseId: string) => stored.get(caseId)?.hash ?? null;
  const earlier = new Map(unseen.map((each) => [each.caseId, each]));
  const cases = [...wanted].map(([caseId, data]) => {
    const { baseHash } = earlier.get(caseId) ?? { baseHash: storedHash(caseId) };
    return { caseId, data, baseHash, changedBy: actor.name };
  });
  const undone = cases.filter(({ caseId, data }) => hashOf(data) === storedHash(caseId));
  await saveDraftCases(tx, entry, cases);
  await deleteDraftCases(
    tx,
    entry,
    undone.map(({ caseId }) => caseId),
  );

  const size = await draftSize(tx, entry);
  if (size.cases > limits.draftCases || size.bytes > limits.draftBytes) throw draftTooLarge();
  await audit(tx, actor, "draft.edited", entry.name, { cases: wanted.size });
}

export function draftTooLarge(): InvalidSpec {
  const most = `${limits.draftCases.toLocaleString("en")} cases and ${limits.draftBytes / 2 ** 20} MiB`;
  return InvalidSpec.at(
    "",
    `A draft holds at most ${most}. Choose fewer cases, or save the draft as a version first.`,
  );
}

/** Without ids, all of it. With a `revision`, only if it is still the draft that was seen. */
export function discardDraft(
  outer: Engine,
  actor: Actor,
  {
    name,
    caseIds,
    revision,
  }: { name: string; caseIds?: string[] | null | undefined; revision?: string | null | undefined },
): Promise<Draft> {
  return changeEntry(outer, actor, draftKey(name), async (engine, entry) => {
    if (revision != null) requireRevision(await draftOf(engine, entry), revision);
    await deleteDraftCases(engine.db, entry, caseIds);
    await audit(engine.db, actor, "draft.discarded", name, { cases: caseIds?.length ?? "all" });
    return draftOf(engine, entry);
  });
}
