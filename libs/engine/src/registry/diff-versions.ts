import type { Ref, RegistryKind } from "@scorecast/core";
import type { VersionRow } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type CaseChanges, caseChanges } from "./case-changes.ts";
import { type FieldChange, fieldChanges } from "./field-changes.ts";
import { requireVersion } from "./resolve.ts";

export interface VersionDiff {
  from: VersionRow;
  to: VersionRow;
  changes: FieldChange[];
  /** Datasets only. */
  cases: CaseChanges | null;
}

const isDataset = (row: VersionRow): row is VersionRow<"dataset"> => row.kind === "dataset";

export async function diffVersions(
  { db }: Engine,
  actor: Actor,
  kind: RegistryKind,
  refs: { from: Ref; to: Ref },
): Promise<VersionDiff> {
  requireRole(actor, "viewer");
  const from = await requireVersion(db, actor.workspaceId, kind, refs.from, { path: "from" });
  const to = await requireVersion(db, actor.workspaceId, kind, refs.to, { path: "to" });
  const cases = isDataset(from) && isDataset(to) ? await caseChanges(db, from, to) : null;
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
