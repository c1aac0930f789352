import { InvalidSpec, jsonLength, type Reading } from "@scorecast/core";
import { deleteUpload, saveReading } from "@scorecast/store";
import type { Table, TableRow } from "@scorecast/tables";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { storeUpload } from "./store-upload.ts";

const sampleRows = 10;
const sampleLength = 1024 * 1024;

export interface UploadedTable extends Omit<Table, "rows"> {
  /** Null for a preview. */
  id: string | null;
  caseCount: number;
  outputCount: number;
  /** The first rows, as they were understood. */
  sample: TableRow[];
}

/** A preview is an upload that is dropped at once: the database finds duplicates, in flat memory. */
export async function uploadTable(
  engine: Engine,
  actor: Actor,
  table: Table,
  preview: boolean,
  /** Kept with the upload, for the next version of its dataset. */
  reading?: Reading,
): Promise<UploadedTable> {
  requireRole(actor, "member");
  const sample: TableRow[] = [];
  let sampled = 0;
  async function* rows() {
    for await (const row of table.rows) {
      if (sample.length < sampleRows && sampled < sampleLength) {
        sample.push(row);
        sampled += jsonLength(row, sampleLength);
      }
      yield row;
    }
  }

  const { id, caseCount, outputCount } = await storeUpload(engine, actor.workspaceId, rows()).catch(
    (error) => {
      // Another mapping may mend a bad row, so the client is told what it can choose from.
      const { columns, sheets, mapping } = table;
      throw error instanceof InvalidSpec
        ? Object.assign(error, { columns, sheets, mapping })
        : error;
    },
  );
  if (preview) await deleteUpload(engine.db, actor.workspaceId, id);
  else if (reading && caseCount > 0)
    await saveReading(engine.db, id, { ...reading, columns: table.columns });
  const { columns, sheets, mapping, warnings } = table;
  return {
    id: preview ? null : id,
    caseCount,
    outputCount,
    columns,
    sheets,
    mapping,
    warnings,
    sample,
  };
}
