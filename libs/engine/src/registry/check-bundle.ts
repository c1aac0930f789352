import {
  bundleSchema,
  checkDefinitionSize,
  InvalidSpec,
  isRecord,
  type RegistryKind,
  registryKinds,
  type SpecIssue,
  specIssues,
} from "@scorecast/core";
import type { Db } from "@scorecast/store";
import { under } from "../uploads/place.ts";
import { type CheckedEntry, checkEntry, type GivenEntry } from "./check-entry.ts";

export const kinds = Object.keys(registryKinds) as RegistryKind[];

/** Entries to register together, and what is wrong with the whole that held them. */
export interface GivenBundle {
  entries: GivenEntry[];
  issues: SpecIssue[];
}

export interface CheckedBundle {
  /** Those that have no problem of their own. */
  entries: CheckedEntry[];
  issues: SpecIssue[];
}

export function splitBundle(bundle: unknown): GivenBundle {
  if (!isRecord(bundle)) return { entries: [], issues: specIssues(bundleSchema, bundle) };
  const outline = { ...bundle };
  const entries = kinds.flatMap((kind) => {
    const { plural } = registryKinds[kind];
    const specs = bundle[plural];
    if (!Array.isArray(specs)) return [];
    outline[plural] = [];
    return specs.map((spec: unknown, index) => ({ kind, spec, path: `${plural}[${index}]` }));
  });
  return { entries, issues: specIssues(bundleSchema, outline) };
}

/** One spec on its own: paths start from it. */
export function singleEntry(kind: RegistryKind, spec: unknown): GivenBundle {
  return { entries: [{ kind, spec, path: "" }], issues: [] };
}

export async function checkBundle(
  db: Db,
  workspaceId: string,
  given: GivenBundle,
): Promise<CheckedBundle> {
  const entries: CheckedEntry[] = [];
  const issues = [given.issues];
  const byId = new Map<string, CheckedEntry[]>();
  for (const spec of given.entries) {
    try {
      // Not in `checkEntry`, which also reads what an earlier release stored.
      checkDefinitionSize(spec.spec, spec.path);
      const entry = await checkEntry(db, workspaceId, spec);
      const key = `${entry.kind} ${entry.name}`;
      const namesakes = byId.get(key) ?? [];
      refuseTwin(entry, namesakes);
      byId.set(key, [...namesakes, entry]);
      entries.push(entry);
    } catch (error) {
      if (!(error instanceof InvalidSpec)) throw error;
      issues.push(error.issues);
    }
  }
  return { entries, issues: issues.flat() };
}

function refuseTwin({ kind, name, version, path }: CheckedEntry, namesakes: CheckedEntry[]): void {
  const twin = namesakes.find((other) => !version || !other.version || other.version === version);
  if (!twin) return;
  const message = `The ${kind} "${name}" is already defined at ${twin.path}. Remove one, or give each its own version.`;
  throw new InvalidSpec(under(path, [{ path: "id", message }]));
}
