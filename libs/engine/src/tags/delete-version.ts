import {
  InvalidSpec,
  normalizeVersion,
  parseRef,
  type Ref,
  type RegistryKind,
} from "@scorecast/core";
import { markVersionDeleted, type VersionRow } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { changeEntry } from "../registry/change-entry.ts";
import { announceChange } from "../registry/registry-changed.ts";
import { requireVersion } from "../registry/resolve.ts";
import { applyTagMove } from "./version-tags.ts";

/** Leaves a tombstone, and drops the version's tags. */
export function deleteVersion(
  outer: Engine,
  actor: Actor,
  kind: RegistryKind,
  ref: Ref,
): Promise<VersionRow> {
  const { name, selector = "" } = parseRef(ref);
  return changeEntry(outer, actor, { kind, name, path: "ref" }, async (engine, entry) => {
    const version = await requireVersion(engine.db, actor.workspaceId, kind, ref, { path: "ref" });
    // With a bare id, a request that is sent twice would delete two versions.
    if (normalizeVersion(selector) === null) {
      throw InvalidSpec.at(
        "ref",
        `Name the exact version to delete, as in ${name}@${version.version}.`,
      );
    }
    for (const tag of version.versionTags)
      await applyTagMove(engine, actor, entry, { tag, from: version, to: null });
    const deletedAt = new Date();
    await markVersionDeleted(engine.db, actor.workspaceId, version.id, deletedAt);
    await announceChange(engine.db, entry, { change: "DELETED", version: version.version });
    await audit(engine.db, actor, `${kind}.deleted`, `${name}@${version.version}`);
    return { ...version, versionTags: [], deletedAt };
  });
}
