import type { Ref, RegistryKind } from "@scorecast/core";
import { type Db, diffCases, type VersionRow } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type FieldChange, fieldChanges } from "./field-changes.ts";
import { requireVersion } from "./resolve.ts";

const listedIds = 20;

export type CaseChanges = Awaited<ReturnType<typeof caseChanges>>;

export interface VersionDiff {
  from: VersionRow;
  to: VersionRow;
  changes: FieldChange[];
  /** Datasets only. */
  cases: CaseChanges | null;
}

export async function diffVersions(
  { db }: Engine,
  actor: Actor,
  kind: RegistryKind,
  refs: { from: Ref; to: Ref },
): Promise<VersionDiff> {
  requireRole(actor, "viewer");
  const from = await requireVersion(db, actor.workspaceId, kind, refs.from, { path: "from" });
  const to = await requireVersion(db, actor.workspaceId, kind, refs.to, { path: "to" });
  const cases =
    from.uploadId && to.uploadId ? await caseChanges(db, from.uploadId, to.uploadId) : null;
  const changes = fieldChanges(from.content, to.content);
  // The hash is worth showing only where nothing else tells that the cases were reordered.
  const told = cases !== null && cases.added + cases.removed + cases.changed > 0;
  return {
    from,
    to,
    changes: changes.filter(({ path }) => !(told && path === "casesHash")),
    cases,
  };
}

async function caseChanges(db: Db, fromUploadId: string, toUploadId: string) {
  const groups = await diffCases(db, fromUploadId, toUploadId, listedIds);
  const group = (wanted: string) =>
    groups.find(({ change }) => change === wanted) ?? { count: 0, ids: [] };
  const [added, removed, changed] = [group("added"), group("removed"), group("changed")];
  return {
    added: added.count,
    removed: removed.count,
    changed: changed.count,
    addedIds: added.ids,
    removedIds: removed.ids,
    changedIds: changed.ids,
  };
}
