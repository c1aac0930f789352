import {
  InvalidSpec,
  normalizeVersion,
  parseSpec,
  type RegistryKind,
  type SpecIssue,
  VersionConflict,
  versionSchema,
} from "@scorecast/core";
import {
  type Db,
  deleteUpload,
  insertVersion,
  lockRegistry,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { storeChecked } from "../uploads/store-upload.ts";
import { checkBundle, type GivenBundle, singleEntry, splitBundle } from "./check-bundle.ts";
import type { CheckedEntry } from "./check-entry.ts";
import { chooseVersion } from "./choose-version.ts";
import { refWarnings } from "./ref-warnings.ts";
import { announceChange } from "./registry-changed.ts";

export interface PreparedBundle {
  entries: CheckedEntry[];
  /** Drops the cases that were staged for it, other than those that a version now holds. */
  discard(): Promise<void>;
}

export interface Registered {
  /** One for each entry, new or not, kind by kind. */
  versions: VersionRow[];
  warnings: SpecIssue[];
}

/** The slow half of registering, for outside any transaction: checks all, and stages inline cases. */
export async function prepareBundle(
  { db }: Engine,
  actor: Actor,
  given: GivenBundle,
): Promise<PreparedBundle> {
  requireRole(actor, "member");
  const { workspaceId } = actor;
  const { entries, issues } = await checkBundle(db, workspaceId, given);
  if (issues.length > 0) throw new InvalidSpec(issues);

  const staged: string[] = [];
  async function discard(): Promise<void> {
    for (const id of staged) await deleteUpload(db, workspaceId, id);
  }
  try {
    for (const entry of entries) {
      if (!entry.cases) continue;
      entry.uploadId = (await storeChecked(db, workspaceId, entry.cases.rows, entry.cases)).id;
      entry.cases = undefined;
      staged.push(entry.uploadId);
    }
  } catch (error) {
    await discard();
    throw error;
  }
  return { entries, discard };
}

/** The quick half, inside the caller's transaction. */
export async function registerBundle(
  tx: Db,
  actor: Actor,
  { entries }: Pick<PreparedBundle, "entries">,
): Promise<Registered> {
  requireRole(actor, "member");
  const { workspaceId, name: createdBy } = actor;
  if (entries.length > 0) await lockRegistry(tx, workspaceId);
  const versions: VersionRow[] = [];
  for (const entry of entries) {
    const version = await chooseVersion(tx, workspaceId, entry);
    if (typeof version !== "string") {
      versions.push(version);
      continue;
    }
    const { kind, name, content, contentHash, uploadId } = entry;
    const row = await insertVersion(tx, {
      workspaceId,
      kind,
      name,
      version,
      content,
      contentHash,
      uploadId,
      createdBy,
    });
    await announceChange(tx, row, { change: "REGISTERED", version });
    await audit(tx, actor, `${kind}.registered`, `${name}@${version}`);
    versions.push(row);
  }
  const warnings = entries.flatMap((entry) => entry.warnings);
  return { versions, warnings: [...warnings, ...(await refWarnings(tx, workspaceId, entries))] };
}

async function apply(
  engine: Engine,
  actor: Actor,
  given: GivenBundle,
  basedOn?: string,
): Promise<Registered> {
  const prepared = await prepareBundle(engine, actor, given);
  for (const entry of prepared.entries) entry.basedOn = basedOn;
  try {
    return await engine.db.transaction((tx) => registerBundle(tx, actor, prepared));
  } finally {
    await prepared.discard();
  }
}

/** All or nothing. */
export function applyBundle(engine: Engine, actor: Actor, bundle: unknown): Promise<Registered> {
  return apply(engine, actor, splitBundle(bundle));
}

/** Saves an edit of one entry. It fails if there is a release newer than `basedOn`. */
export async function applyEdit(
  engine: Engine,
  actor: Actor,
  bundle: unknown,
  basedOn: string,
): Promise<Registered> {
  const given = splitBundle(bundle);
  if (given.entries.length > 1)
    throw InvalidSpec.at("basedOn", "It goes with a bundle of one entry.");
  return apply(
    engine,
    actor,
    given,
    normalizeVersion(parseSpec(versionSchema, basedOn, ["basedOn"])) ?? undefined,
  );
}

export async function registerEntry<K extends RegistryKind>(
  engine: Engine,
  actor: Actor,
  kind: K,
  spec: unknown,
): Promise<{ version: VersionRow<K>; warnings: SpecIssue[] }> {
  const { versions, warnings } = await apply(engine, actor, singleEntry(kind, spec));
  return { version: versions[0] as VersionRow<K>, warnings };
}

export interface Validation {
  valid: boolean;
  issues: SpecIssue[];
  warnings: SpecIssue[];
}

export function validateBundle(engine: Engine, actor: Actor, bundle: unknown): Promise<Validation> {
  return validate(engine, actor, splitBundle(bundle));
}

export function validateEntry(
  engine: Engine,
  actor: Actor,
  kind: RegistryKind,
  spec: unknown,
): Promise<Validation> {
  return validate(engine, actor, singleEntry(kind, spec));
}

/** A dry run of registering, which writes nothing. */
async function validate({ db }: Engine, actor: Actor, given: GivenBundle): Promise<Validation> {
  requireRole(actor, "viewer");
  const { entries, issues } = await checkBundle(db, actor.workspaceId, given);
  for (const entry of entries) {
    await chooseVersion(db, actor.workspaceId, entry).catch((error: unknown) => {
      if (!(error instanceof VersionConflict)) throw error;
      issues.push({ path: error.path, message: error.message });
    });
  }
  const warnings = [
    ...entries.flatMap((entry) => entry.warnings),
    ...(await refWarnings(db, actor.workspaceId, entries)),
  ];
  return { valid: issues.length === 0, issues, warnings };
}
