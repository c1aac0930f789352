import {
  type Case,
  checkDefinitionSize,
  InvalidSpec,
  idSchema,
  limits,
  missingContent,
  parseSpec,
  runFields,
  traceCase,
  traceOutput,
  VersionConflict,
} from "@scorecast/core";
import {
  deleteUpload,
  findCase,
  type ScorecardRow,
  type UploadTotals,
  type VersionRow,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { nextMinor } from "../registry/choose-version.ts";
import { allCases } from "../registry/dataset-cases.ts";
import { findEntry, isShared, latestOf, type RegistryEntry } from "../registry/entry.ts";
import { startRun } from "../scorecards/start-scorecard.ts";
import { submit } from "../scorecards/submit.ts";
import type { UploadedRow } from "../uploads/row-checker.ts";
import { storeUpload } from "../uploads/store-upload.ts";
import { traceFilterSchema } from "./list-traces.ts";
import { pickTraces } from "./pick-traces.ts";
import { observeTrace } from "./stored-traces.ts";

const importSchema = z.strictObject({
  traceIds: z.array(z.string().toLowerCase()).min(1).max(limits.pageRows).optional(),
  filter: traceFilterSchema.optional(),
  dataset: idSchema,
  name: runFields.name,
  graders: runFields.graders,
  judges: runFields.judges,
  required: runFields.required,
  judgeModel: runFields.judgeModel,
  budgetUsd: runFields.budgetUsd,
});
type TraceImport = Omit<z.infer<typeof importSchema>, "traceIds" | "filter">;

export interface TracesImported {
  dataset: VersionRow<"dataset">;
  scorecard: ScorecardRow | null;
  /** How many became cases, and how many were cases of the dataset already. */
  added: number;
  alreadyThere: number;
  warnings: string[];
}

/** Somebody registered a version of the dataset while this one was being put together. */
class Overtaken extends Error {}

/** Makes a version of the dataset with the traces as its first cases, and scores those if asked to. */
export async function importTraces(
  engine: Engine,
  actor: Actor,
  input: unknown,
): Promise<TracesImported> {
  requireRole(actor, "member");
  checkDefinitionSize(input);
  const { traceIds, filter, ...spec } = parseSpec(importSchema, input);
  const picked = await pickTraces(engine, actor, { traceIds, filter });
  for (;;) {
    try {
      return await addTraces(engine, actor, picked, spec);
    } catch (error) {
      if (!(error instanceof Overtaken || error instanceof VersionConflict)) throw error;
    }
  }
}

async function addTraces(
  engine: Engine,
  actor: Actor,
  { ids: traceIds, warnings }: { ids: string[]; warnings: string[] },
  { dataset: name, ...grading }: TraceImport,
): Promise<TracesImported> {
  const { workspaceId } = actor;
  const before = await findEntry(engine.db, workspaceId, "dataset", name);
  const base = before && latestOf(before);
  if (before && !base) {
    throw InvalidSpec.at(
      "dataset",
      `The dataset "${name}" has only pre-releases. Name another one.`,
    );
  }
  const scores = Boolean(grading.graders?.length || grading.judges?.length);
  const gaps = new Map<string, string[]>();
  let alreadyThere = 0;
  for (const id of traceIds) if (base && (await findCase(engine.db, base, id))) alreadyThere += 1;
  const counts = { added: traceIds.length - alreadyThere, alreadyThere };
  if (base && counts.added === 0 && !scores)
    return { dataset: base, scorecard: null, ...counts, warnings };

  async function* rows(): AsyncGenerator<UploadedRow> {
    for (const id of traceIds) {
      const trace = await observeTrace(engine, { workspaceId, id });
      const gap = missingContent(trace);
      if (gap && !gaps.get(gap)?.push(id)) gaps.set(gap, [id]);
      // A case that is there already may have been given an expected answer since.
      const kept: Case | null = base && (await findCase(engine.db, base, id));
      yield {
        place: `Trace ${id}`,
        case: kept ?? traceCase(id, trace),
        output: scores ? traceOutput(id, trace) : undefined,
      };
    }
    const picked = new Set(traceIds);
    for await (const other of base ? allCases(engine, base) : []) {
      if (!picked.has(other.id)) yield { place: `Case ${other.id}`, case: other };
    }
  }

  const upload = await storeUpload(engine, workspaceId, rows());
  const { description, tags } = base?.content ?? {};
  const version = before && !isShared(actor, before) ? numberFor(upload, before) : undefined;
  const bundle = { datasets: [{ id: name, version, description, tags, upload: upload.id }] };
  try {
    return await submit(engine, actor, bundle, async (submission) => {
      const pinner = await submission.pinner();
      const dataset = await pinner.require("dataset", name, "dataset");
      const now = await findEntry(submission.engine.db, workspaceId, "dataset", name);
      const known = new Set([dataset, ...(before?.versions ?? [])].map(({ id }) => id));
      if (now?.versions.some(({ id, deletedAt }) => !known.has(id) && !deletedAt))
        throw new Overtaken();

      for (const warning of warnings) pinner.warnings.add(warning);
      for (const [gap, [id, ...more]] of gaps) {
        pinner.warnings.add(
          `Trace ${id}${more.length > 0 ? ` (and ${more.length} more)` : ""}: ${gap}`,
        );
      }
      const run = { ...grading, dataset: name, outputsUpload: upload.id, limit: traceIds.length };
      // With this pinner, the scorecard keeps those warnings.
      const scorecard = scores
        ? await startRun({ ...submission, pinner: async () => pinner }, actor, run)
        : null;
      return { dataset, scorecard, ...counts, warnings: [...pinner.warnings] };
    });
  } finally {
    await deleteUpload(engine.db, workspaceId, upload.id);
  }
}

/** Left to the registry, cases that an older version holds would give that one, and never reach the latest. */
function numberFor(upload: UploadTotals, entry: RegistryEntry<"dataset">): string | undefined {
  const grows = upload.caseCount > (latestOf(entry)?.content.caseCount ?? 0);
  const held = entry.versions.some(({ content }) => content.casesHash === upload.casesHash);
  return grows && held ? nextMinor(entry.versions) : undefined;
}
