import type { Ref, RegistryKind } from "@scorecast/core";
import {
  findTagChanges,
  findVersions,
  loadVersions,
  pageEntryNames,
  type TagChangeRow,
  type VersionRow,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, pageSize, paginate } from "../paginate.ts";
import { findEntries, findEntry, highestFirst, isShared, type RegistryEntry } from "./entry.ts";
import { resolveVersion } from "./resolve.ts";

export function getVersion<K extends RegistryKind>(
  engine: Engine,
  actor: Actor,
  kind: K,
  ref: Ref,
): Promise<VersionRow<K> | null> {
  requireRole(actor, "viewer");
  return resolveVersion(engine.db, actor.workspaceId, kind, ref);
}

/** By their unique ids, tombstones too. */
export function getVersions(
  engine: Engine,
  actor: Actor,
  ids: readonly string[],
): Promise<VersionRow[]> {
  requireRole(actor, "viewer");
  return loadVersions(engine.db, actor.workspaceId, ids);
}

/** With `includeDeleted`, also an id whose versions are all deleted. */
export async function getEntry(
  { db }: Engine,
  actor: Actor,
  kind: RegistryKind,
  name: string,
  includeDeleted = false,
): Promise<RegistryEntry | null> {
  requireRole(actor, "viewer");
  const entry = await findEntry(db, actor.workspaceId, kind, name);
  if (entry || !includeDeleted) return entry;
  const all = await findVersions(db, actor.workspaceId, kind, [name]);
  const { workspaceId } = all.find((row) => !isShared(actor, row)) ?? all[0] ?? {};
  const versions = all.filter((row) => row.workspaceId === workspaceId).sort(highestFirst);
  return workspaceId ? { workspaceId, kind, name, versions } : null;
}

/** In the order of their ids. `search` looks in the id and the description. */
export async function listEntries(
  { db }: Engine,
  actor: Actor,
  kind: RegistryKind,
  { search, ...request }: PageRequest & { search?: string | null | undefined },
): Promise<Page<RegistryEntry>> {
  requireRole(actor, "viewer");
  const { nodes: names, pageInfo } = await paginate<string, string>(request, {
    key: z.string(),
    keyOf: (name) => name,
    fetch: (page) => pageEntryNames(db, actor.workspaceId, kind, { ...page, search }),
  });
  const entries = await findEntries(db, actor.workspaceId, kind, names);
  return { nodes: names.flatMap((name) => entries.get(name) ?? []), pageInfo };
}

/** Newest first. `entry` was read for the actor. */
export function tagHistory(
  engine: Engine,
  entry: RegistryEntry,
  first?: number | null,
): Promise<TagChangeRow[]> {
  return findTagChanges(engine.db, entry, pageSize(first));
}
