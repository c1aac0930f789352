import { type RegistryKind, type SpecIssue, VersionConflict } from "@scorecast/core";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { checkBundle, type GivenBundle, singleEntry, splitBundle } from "./check-bundle.ts";
import { chooseVersion } from "./choose-version.ts";
import { refWarnings } from "./ref-warnings.ts";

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
