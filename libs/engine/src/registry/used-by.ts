import { type EntryRef, entryRefs, formatRef, graderRefs, parseRef } from "@scorecast/core";
import { type Db, defaultGraders, defaultJudgeModel, type VersionRow } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { kinds } from "./check-bundle.ts";
import { findEntries, isLive } from "./entry.ts";
import { resolveVersion } from "./resolve.ts";

/** For each of `versions`, the live versions of any kind whose refs resolve to it now. */
export async function versionsUsing(
  { db }: Engine,
  actor: Actor,
  versions: readonly VersionRow[],
): Promise<VersionRow[][]> {
  requireRole(actor, "viewer");
  const users = new Map(versions.map(({ id }) => [id, new Set<VersionRow>()]));
  const wanted = new Set(versions.map(({ kind, name }) => `${kind} ${name}`));
  const resolved = new Map<string, VersionRow | null>();
  for (const userKind of kinds) {
    const entries = [...(await findEntries(db, actor.workspaceId, userKind)).values()];
    for (const user of entries.flatMap((entry) => entry.versions).filter(isLive)) {
      for (const { kind, ref } of await refsOf(db, user)) {
        if (!wanted.has(`${kind} ${parseRef(ref).name}`)) continue;
        const key = `${kind} ${formatRef(ref)}`;
        if (!resolved.has(key))
          resolved.set(key, await resolveVersion(db, actor.workspaceId, kind, ref));
        users.get(resolved.get(key)?.id ?? "")?.add(user);
      }
    }
  }
  return versions.map(({ id }) => [...(users.get(id) ?? [])]);
}

/** Finding these reads every case, and a dataset's cases never change. */
const refsByUpload = new Map<string, EntryRef[]>();

async function refsOf(db: Db, { kind, content, uploadId }: VersionRow): Promise<EntryRef[]> {
  if (!uploadId || !("caseCount" in content)) return entryRefs(kind, content);
  const refs =
    refsByUpload.get(uploadId) ??
    (await defaultGraders(db, { casesUploadId: uploadId }, content.caseCount))
      .flat()
      .flatMap(graderRefs);
  refsByUpload.set(uploadId, refs);
  return refs;
}

export async function isDefaultJudgeModel({ db }: Engine, actor: Actor, version: VersionRow) {
  const ref = version.kind === "model" && (await defaultJudgeModel(db, actor.workspaceId));
  return !!ref && (await resolveVersion(db, actor.workspaceId, "model", ref))?.id === version.id;
}
