import type { RegistryKind } from "@scorecast/core";
import { type Db, type EntryKey, findVersions, type VersionRow } from "@scorecast/store";
import prerelease from "semver/functions/prerelease.js";
import rcompare from "semver/functions/rcompare.js";
import type { Actor } from "../access/actor.ts";

/** An id with all its versions: highest first, tombstones too. */
export interface RegistryEntry<K extends RegistryKind = RegistryKind> extends EntryKey<K> {
  versions: VersionRow<K>[];
}

export const highestFirst = (a: VersionRow, b: VersionRow) => rcompare(a.version, b.version);
export const isLive = (version: VersionRow) => version.deletedAt === null;
export const isRelease = (version: VersionRow) => prerelease(version.version) === null;

/**
 * What each id means in a workspace: its own versions while any of them is live, else those of
 * `_shared`. Without `names`, all the ids of the kind.
 */
export async function findEntries<K extends RegistryKind>(
  db: Db,
  workspaceId: string,
  kind: K,
  names?: readonly string[],
): Promise<Map<string, RegistryEntry<K>>> {
  const rows = (await findVersions(db, workspaceId, kind, names)).sort(highestFirst);
  const entries = new Map<string, RegistryEntry<K>>();
  for (const { workspaceId: owner, name } of rows.filter(isLive)) {
    if (owner === workspaceId || !entries.has(name))
      entries.set(name, { workspaceId: owner, kind, name, versions: [] });
  }
  for (const row of rows) {
    const entry = entries.get(row.name);
    if (entry?.workspaceId === row.workspaceId) entry.versions.push(row);
  }
  return entries;
}

export async function findEntry<K extends RegistryKind>(
  db: Db,
  workspaceId: string,
  kind: K,
  name: string,
): Promise<RegistryEntry<K> | null> {
  return (await findEntries(db, workspaceId, kind, [name])).get(name) ?? null;
}

export function latestOf<K extends RegistryKind>(entry: RegistryEntry<K>): VersionRow<K> | null {
  return entry.versions.find((version) => isLive(version) && isRelease(version)) ?? null;
}

export function taggedVersion<K extends RegistryKind>(
  entry: RegistryEntry<K>,
  tag: string,
): VersionRow<K> | null {
  return entry.versions.find(({ versionTags }) => versionTags.includes(tag)) ?? null;
}

export function tagsOf(entry: RegistryEntry): { tag: string; version: string }[] {
  return entry.versions
    .flatMap(({ version, versionTags }) => versionTags.map((tag) => ({ tag, version })))
    .sort((a, b) => (a.tag < b.tag ? -1 : 1));
}

/** It comes from `_shared`, and is read-only for this actor. */
export function isShared(actor: Actor, entry: EntryKey): boolean {
  return entry.workspaceId !== actor.workspaceId;
}
