import { type Case, canonicalJson, InvalidState } from "@scorecast/core";
import {
  type CaseRow,
  casesWithIds,
  type Db,
  type DraftCase,
  findDraftCases,
  type VersionRow,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { type CaseChangeKind, kindOfChange } from "../registry/case-changes.ts";
import { eachCase } from "../registry/dataset-cases.ts";
import { isLive, latestOf, type RegistryEntry } from "../registry/entry.ts";
import { sha256 } from "../sha256.ts";

export interface DraftChange extends DraftCase {
  change: CaseChangeKind;
  /** The case with its id in the version that the draft applies to. */
  before: CaseRow | null;
  /** A later version has changed that case too, so publishing would undo somebody's work. */
  conflict: boolean;
}

/** A dataset's changes that are not a version yet. Everyone in the workspace shares them. */
export interface Draft {
  /** The dataset's latest version, also if that is newer than the changes. */
  base: VersionRow<"dataset">;
  changes: DraftChange[];
  /** Differs after any change to the draft or its base. */
  revision: string;
}

export const hashOf = (item: Case | null | undefined) =>
  item ? sha256(canonicalJson(item)) : null;

export function baseOf(entry: RegistryEntry<"dataset">): VersionRow<"dataset"> {
  const base = latestOf(entry) ?? entry.versions.find(isLive);
  if (!base) throw new InvalidState(`The dataset "${entry.name}" has no version left to change.`);
  return base;
}

/** The entry was read for the actor. */
export async function draftOf({ db }: Engine, entry: RegistryEntry<"dataset">): Promise<Draft> {
  const base = baseOf(entry);
  const cases = await findDraftCases(db, entry);
  const ids = cases.map(({ caseId }) => caseId);
  const stored = await storedCases(db, base, ids);
  const changes = cases.map((each) => {
    const before = stored.get(each.caseId);
    return {
      ...each,
      change: kindOfChange(each.baseHash, each.data),
      before: before?.row ?? null,
      conflict: (before?.hash ?? null) !== each.baseHash,
    };
  });
  return { base, changes, revision: sha256(JSON.stringify([base.id, cases])) };
}

/** Refuses an action on a draft that is no longer the one that was `seen`. */
export function requireRevision({ revision }: Draft, seen: string | null | undefined): void {
  if (seen != null && seen !== revision)
    throw new InvalidState(
      "The draft or its dataset has just changed. Look it over, and try again.",
    );
}

/** By id, those of them that the version has. */
export async function storedCases(db: Db, version: VersionRow<"dataset">, ids: string[]) {
  const rows = await casesWithIds(db, version.uploadId ?? "", ids);
  const hashes = new Map<string, string | null>();
  for await (const item of eachCase(db, rows)) hashes.set(item.id, hashOf(item));
  return new Map(rows.map((row) => [row.caseId, { row, hash: hashes.get(row.caseId) ?? null }]));
}

/** Those with a conflict come first. */
export function listDraftChanges(draft: Draft, request: PageRequest): Promise<Page<DraftChange>> {
  const changes = draft.changes.toSorted((a, b) => Number(b.conflict) - Number(a.conflict));
  return paginate(request, {
    key: z.int32().min(0),
    keyOf: (change: DraftChange) => changes.indexOf(change),
    fetch: async ({ limit, after = -1 }) => changes.slice(after + 1, after + 1 + limit),
  });
}
