import {
  type ContentOf,
  canonicalJson,
  type DatasetSpec,
  entryFindings,
  InvalidSpec,
  isRecord,
  limits,
  normalizeVersion,
  parseSpec,
  type RegistryKind,
  registryKinds,
  type SpecIssue,
  type SpecOf,
} from "@scorecast/core";
import { type Db, findUpload, storable } from "@scorecast/store";
import { sha256 } from "../sha256.ts";
import { under } from "../uploads/place.ts";
import { type CheckedRows, checkRows, pastDatasetLimit } from "../uploads/row-checker.ts";

/** A spec, and where the input holds it. */
export interface GivenEntry {
  kind: RegistryKind;
  spec: unknown;
  path: string;
}

export interface CheckedEntry {
  kind: RegistryKind;
  path: string;
  name: string;
  /** Null when it is left to the registry. */
  version: string | null;
  content: ContentOf<RegistryKind>;
  contentHash: string;
  uploadId: string | null;
  /** Set for an edit: the newest version that its author has seen. */
  basedOn?: string | undefined;
  /** Inline cases, which are not stored yet. */
  cases?: CheckedRows | undefined;
  warnings: SpecIssue[];
}

/** Throws an `InvalidSpec` that lists the entry's problems. Stores nothing. */
export async function checkEntry(
  db: Db,
  workspaceId: string,
  { kind, spec: given, path }: GivenEntry,
): Promise<CheckedEntry> {
  const inline = kind === "dataset" ? inlineCases(given, path) : undefined;
  const findings = entryFindings(kind, given);
  const issues = [...(inline?.issues ?? []), ...under(path, findings.issues)];
  let spec: SpecOf<RegistryKind>;
  try {
    // Inline cases have had their own check, so a stand-in spares them a second one.
    spec = parseSpec(
      registryKinds[kind].schema,
      inline ? { ...(given as object), cases: [{}] } : given,
    );
  } catch (error) {
    throw error instanceof InvalidSpec
      ? new InvalidSpec([...under(path, error.issues), ...issues])
      : error;
  }
  if (issues.length > 0) throw new InvalidSpec(issues);

  const { id: name, version, ...rest } = spec;
  const dataset =
    kind === "dataset"
      ? await datasetOf(db, workspaceId, spec as DatasetSpec, inline, path)
      : undefined;
  const content = storable(dataset?.content ?? rest) as ContentOf<RegistryKind>;
  return {
    kind,
    path,
    name,
    version: version === undefined ? null : normalizeVersion(version),
    content,
    contentHash: sha256(canonicalJson(content)),
    uploadId: dataset?.uploadId ?? null,
    cases: inline,
    warnings: under(path, findings.warnings ?? []),
  };
}

function inlineCases(dataset: unknown, path: string): CheckedRows | undefined {
  const cases = isRecord(dataset) && dataset.cases;
  if (!Array.isArray(cases) || cases.length === 0) return undefined;
  const list = path ? `${path}.cases` : "cases";
  if (cases.length > limits.datasetCases) throw InvalidSpec.at(list, pastDatasetLimit());
  return checkRows(
    cases.map((item, index) => ({ place: `${list}[${index}]`, case: item ?? null })),
  );
}

async function datasetOf(
  db: Db,
  workspaceId: string,
  spec: DatasetSpec,
  inline: CheckedRows | undefined,
  path: string,
) {
  const { description, tags, upload } = spec;
  const totals = inline?.totals ?? (await findUpload(db, workspaceId, upload ?? ""));
  if (!totals?.casesHash) {
    const message = totals
      ? "The uploaded file holds no cases. Check the file, and upload it as cases."
      : "There is no such upload. One that is not used within an hour is dropped: upload the file again.";
    throw new InvalidSpec(under(path, [{ path: "upload", message }]));
  }
  const { caseCount, casesHash } = totals;
  return { content: { description, tags, caseCount, casesHash }, uploadId: upload };
}
