import { batchesWithin, type Case, limits } from "@scorecast/core";
import {
  type CaseRow,
  caseOrdinals,
  type Db,
  findReading,
  pageCases,
  readCases,
  type VersionRow,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import {
  type Budget,
  cursorOf,
  type Page,
  type PageRequest,
  pageSize,
  paginate,
} from "../paginate.ts";

// These rely on the dataset's having been read for the actor.

/** `around` is the id of a case to put in the middle of the page, in place of `after`. */
export async function listCases(
  { db }: Engine,
  { workspaceId, uploadId }: VersionRow<"dataset">,
  {
    search,
    around,
    ...request
  }: PageRequest & Partial<Record<"search" | "around", string | null | undefined>>,
): Promise<Page<CaseRow>> {
  const [middle] = around
    ? (await caseOrdinals(db, { casesUploadId: uploadId ?? "" }, [around])).values()
    : [];
  if (middle !== undefined) {
    const before = middle - Math.ceil(pageSize(request.first) / 2);
    request.after = before < 0 ? null : cursorOf(before);
  }
  return paginate<CaseRow, number>(request, {
    key: z
      .int()
      .min(0)
      .max(2 ** 30),
    keyOf: ({ ordinal }) => ordinal,
    fetch: (page) => pageCases(db, workspaceId, uploadId ?? "", { ...page, search }),
  });
}

export const readingOf = ({ db }: Engine, dataset: VersionRow<"dataset">) =>
  findReading(db, dataset);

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
