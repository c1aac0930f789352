import { InvalidSpec } from "@scorecast/core";
import {
  completeUpload,
  createUpload,
  type Db,
  deleteUpload,
  insertCases,
  insertObservations,
  type ObservationKey,
  observationPlace,
  type UploadTotals,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { duplicateCase, refusalAt } from "./place.ts";
import { type CheckedRow, RowChecker, type UploadedRow } from "./row-checker.ts";

// Small enough that other users of the embedded database's one session never wait long.
const batchRows = 500;
const batchSize = 1024 * 1024;

type Rows<Row> = AsyncIterable<Row> | Iterable<Row>;

export interface StoredUpload extends UploadTotals {
  id: string;
}

/** Checks and stores cases and outputs as they arrive. If any row is wrong, none stays. */
export function storeUpload(
  engine: Engine,
  workspaceId: string,
  rows: Rows<UploadedRow>,
): Promise<StoredUpload> {
  const checker = new RowChecker();
  async function* checked() {
    for await (const row of rows) yield checker.check(row);
  }
  return storeChecked(engine.db, workspaceId, checked(), checker);
}

/** `source.totals` is read once the rows have run out. */
export async function storeChecked(
  db: Db,
  workspaceId: string,
  rows: Rows<CheckedRow>,
  source: { totals: UploadTotals },
): Promise<StoredUpload> {
  const id = await createUpload(db, workspaceId, false);
  let ordinal = 0;
  async function store(batch: CheckedRow[]): Promise<void> {
    const cases = batch.flatMap((row) => row.case ?? []);
    const duplicate = cases.length > 0 && (await insertCases(db, workspaceId, id, ordinal, cases));
    if (duplicate) throw duplicateCase(duplicate);
    ordinal += cases.length;
    await storeOutputs(db, workspaceId, id, batch);
  }

  try {
    await overlapped(batchesOf(rows), store);
    const { totals } = source;
    if (await completeUpload(db, workspaceId, id, totals)) return { id, ...totals };
    throw InvalidSpec.at(
      "",
      "The upload took over an hour and was dropped. Compress or split the file.",
    );
  } catch (error) {
    // If the database itself is the trouble, the sweep takes what is left.
    await deleteUpload(db, workspaceId, id).catch(() => {});
    throw error;
  }
}

/** Reads the next batch while this one is stored. The earlier row's fault is the one reported. */
async function overlapped<Batch>(
  batches: AsyncIterable<Batch>,
  store: (batch: Batch) => Promise<void>,
): Promise<void> {
  let storing = Promise.resolve();
  try {
    for await (const batch of batches) {
      await storing;
      storing = store(batch);
      storing.catch(() => {});
    }
  } finally {
    await storing;
  }
}

async function* batchesOf(rows: Rows<CheckedRow>): AsyncGenerator<CheckedRow[]> {
  let batch: CheckedRow[] = [];
  let size = 0;
  for await (const row of rows) {
    batch.push(row);
    size += row.size;
    if (batch.length < batchRows && size < batchSize) continue;
    yield batch;
    batch = [];
    size = 0;
  }
  if (batch.length > 0) yield batch;
}

const keyOf = ({ caseId, trial }: ObservationKey) => `${trial} ${caseId}`;

async function storeOutputs(
  db: Db,
  workspaceId: string,
  uploadId: string,
  batch: CheckedRow[],
): Promise<void> {
  const outputs = batch.flatMap((row) => row.output ?? []);
  const inserted = await insertObservations(db, workspaceId, uploadId, outputs);
  if (inserted.length === outputs.length) return;
  const fresh = new Set(inserted.map(keyOf));
  for (const output of outputs) {
    if (fresh.delete(keyOf(output))) continue;
    const first = await observationPlace(db, workspaceId, uploadId, output);
    throw refusalAt(
      output.place,
      `Trial ${output.trial} of the case "${output.caseId}" already has an output, at ${first}. Remove one, or number them in a "trial" column.`,
    );
  }
}
