import {
  didYouMean,
  EntryNotFound,
  limits,
  normalizeVersion,
  parseRef,
  type Ref,
  type RegistryKind,
} from "@scorecast/core";
import { type Db, findVersions, pageEntryNames, type VersionRow } from "@scorecast/store";
import {
  findEntry,
  highestFirst,
  isLive,
  latestOf,
  type RegistryEntry,
  taggedVersion,
  tagsOf,
} from "./entry.ts";

/** The live version that a version number, a tag, `latest` or nothing picks. */
function selectVersion<K extends RegistryKind>(
  entry: RegistryEntry<K>,
  selector = "latest",
): VersionRow<K> | null {
  if (selector === "latest") return latestOf(entry);
  const wanted = normalizeVersion(selector);
  if (wanted === null) return taggedVersion(entry, selector);
  return entry.versions.find((row) => row.version === wanted && isLive(row)) ?? null;
}

/** `pins` say what bare ids mean. */
export async function resolveVersion<K extends RegistryKind>(
  db: Db,
  workspaceId: string,
  kind: K,
  ref: Ref,
  pins: readonly VersionRow[] = [],
): Promise<VersionRow<K> | null> {
  const { name, selector } = parseRef(ref);
  const [pin] = pins.filter((row) => row.kind === kind && row.name === name).sort(highestFirst);
  if (pin && selector === undefined) return pin as VersionRow<K>;
  const entry = await findEntry(db, workspaceId, kind, name);
  return entry && selectVersion(entry, selector);
}

/** `path` is where the input gave the ref. */
export async function requireVersion<K extends RegistryKind>(
  db: Db,
  workspaceId: string,
  kind: K,
  ref: Ref,
  { path = "", pins }: { path?: string; pins?: readonly VersionRow[] } = {},
): Promise<VersionRow<K>> {
  const version = await resolveVersion(db, workspaceId, kind, ref, pins);
  if (version) return version;
  const { name, selector } = parseRef(ref);
  const entry = await requireEntry(db, workspaceId, kind, name, path);
  throw new EntryNotFound(explainMiss(entry, selector), path);
}

export async function requireEntry<K extends RegistryKind>(
  db: Db,
  workspaceId: string,
  kind: K,
  name: string,
  path = "",
): Promise<RegistryEntry<K>> {
  const entry = await findEntry(db, workspaceId, kind, name);
  if (entry) return entry;
  const known = await pageEntryNames(db, workspaceId, kind, { limit: limits.pageRows });
  const remedy = didYouMean(name, known) || " Register it first, or correct the id.";
  throw new EntryNotFound(`There is no ${kind} "${name.slice(0, 200)}".${remedy}`, path);
}

/** True also when all its versions are deleted. */
export async function entryExists(
  db: Db,
  workspaceId: string,
  kind: RegistryKind,
  name: string,
): Promise<boolean> {
  return (await findVersions(db, workspaceId, kind, [name])).length > 0;
}

function explainMiss(entry: RegistryEntry, selector = "latest"): string {
  const subject = `The ${entry.kind} "${entry.name}"`;
  const live = entry.versions.filter(isLive).map(({ version }) => version);
  if (selector === "latest")
    return `${subject} has only pre-releases. Name one, as in ${entry.name}@${live[0]}.`;

  const choices = [
    ...live.slice(0, 5),
    ...tagsOf(entry)
      .slice(0, 10)
      .map(({ tag }) => tag),
  ];
  const wanted = normalizeVersion(selector);
  const deleted = entry.versions.some(({ version }) => version === wanted);
  const lack = wanted === null ? `tag "${selector.slice(0, 200)}"` : `version ${wanted}`;
  return `${subject} has no ${lack}${deleted ? " any more: it was deleted" : ""}. Use one of ${choices.join(", ")}.`;
}
