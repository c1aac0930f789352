import { VersionConflict } from "@scorecast/core";
import { type Db, findVersions, type VersionRow } from "@scorecast/store";
import gt from "semver/functions/gt.js";
import inc from "semver/functions/inc.js";
import type { CheckedEntry } from "./check-entry.ts";
import { highestFirst, isLive, isRelease } from "./entry.ts";

/** The version that already holds the entry, or else the number that it is to get. */
export async function chooseVersion(
  db: Db,
  workspaceId: string,
  entry: CheckedEntry,
): Promise<VersionRow | string> {
  const { kind, name, version, contentHash, path, basedOn } = entry;
  const own = (await findVersions(db, workspaceId, kind, [name]))
    .filter((row) => row.workspaceId === workspaceId)
    .sort(highestFirst);
  const same = (row: VersionRow) => isLive(row) && row.contentHash === contentHash;
  const latest = own.find((row) => isLive(row) && isRelease(row));
  if (basedOn !== undefined && latest && !same(latest) && gt(latest.version, basedOn)) {
    throw new VersionConflict(
      `The ${kind} "${name}" has a newer version, ${latest.version} by ${latest.createdBy}. Look at what changed, then try again.`,
      "basedOn",
    );
  }
  // An edit that goes back to older content must still become the latest.
  const reusable = basedOn !== undefined && latest ? [latest] : own;
  if (version === null) return reusable.find(same) ?? nextMinor(own);

  const taken = own.find((row) => row.version === version);
  if (!taken || same(taken)) return taken ?? version;
  const reason = isLive(taken)
    ? "exists with other content, and a version never changes"
    : "was deleted, and its number is never used again";
  throw new VersionConflict(
    `The ${kind} ${name}@${version} ${reason}. Use ${nextMinor(own)}, or leave "version" out.`,
    path ? `${path}.version` : "version",
  );
}

/** Tombstones count, so that no number comes twice. */
export function nextMinor(versions: VersionRow[]): string {
  const highest = versions.find(isRelease) ?? versions[0];
  return (highest && inc(highest.version, "minor")) ?? "1.0.0";
}
