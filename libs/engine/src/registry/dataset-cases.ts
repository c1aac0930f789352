import { batchesWithin, type Case, limits } from "@scorecast/core";
import { type CaseRow, type Db, pageCases, readCases, type VersionRow } from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Budget, type Page, type PageRequest, paginate } from "../paginate.ts";

// These rely on the dataset's having been read for the actor.

export function listCases(
  { db }: Engine,
  { workspaceId, uploadId }: VersionRow<"dataset">,
  { search, ...request }: PageRequest & { search?: string | null | undefined },
): Promise<Page<CaseRow>> {
  return paginate<CaseRow, number>(request, {
    key: z
      .int()
      .min(0)
      .max(2 ** 30),
    keyOf: ({ ordinal }) => ordinal,
    fetch: (page) => pageCases(db, workspaceId, uploadId ?? "", { ...page, search }),
  });
}

export async function caseContents(
  { db }: Engine,
  rows: readonly CaseRow[],
  budget?: Budget,
): Promise<Case[]> {
  await budget?.reserve(rows.reduce((sum, { bytes }) => sum + bytes, 0));
  return readCases(db, rows);
}

/** For export, a few megabytes at a time. */
export async function* allCases(
  { db }: Engine,
  dataset: VersionRow<"dataset">,
): AsyncGenerator<Case> {
  const limit = limits.pageRows;
  for (let first = 0; first < dataset.content.caseCount; first += limit) {
    const rows = await pageCases(db, dataset.workspaceId, dataset.uploadId ?? "", {
      after: first - 1,
      limit,
    });
    yield* eachCase(db, rows);
  }
}

export async function* eachCase(db: Db, rows: readonly CaseRow[]): AsyncGenerator<Case> {
  for (const batch of batchesWithin(rows, limits.batchBytes, ({ bytes }) => bytes))
    yield* await readCases(db, batch);
}
