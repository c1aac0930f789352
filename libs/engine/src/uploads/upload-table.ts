import { InvalidSpec } from "@scorecast/core";
import type { Table, TableRow } from "@scorecast/tables";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { checkRows } from "./check-rows.ts";
import { RowChecker } from "./row-checker.ts";
import { storeUpload } from "./store-upload.ts";

const sampleRows = 10;

export interface UploadedTable extends Omit<Table, "rows"> {
  /** Null for a preview. */
  id: string | null;
  caseCount: number;
  outputCount: number;
  /** The first rows, as they were understood. */
  sample: TableRow[];
}

/** A preview reads and checks every row and stores none, so it sees duplicates only in its sample. */
export async function uploadTable(
  engine: Engine,
  actor: Actor,
  table: Table,
  preview: boolean,
): Promise<UploadedTable> {
  requireRole(actor, "member");
  const sample: TableRow[] = [];
  async function* rows() {
    for await (const row of table.rows) {
      if (sample.length < sampleRows) sample.push(row);
      yield row;
    }
  }

  async function dryRun() {
    const checker = new RowChecker();
    for await (const row of rows()) checker.check(row);
    const { issues } = checkRows(sample);
    if (issues.length > 0) throw new InvalidSpec(issues);
    return { id: null, ...checker.totals };
  }

  const { id, caseCount, outputCount } = await (preview
    ? dryRun()
    : storeUpload(engine, actor.workspaceId, rows()));
  const { columns, mapping, warnings } = table;
  return { id, caseCount, outputCount, columns, mapping, warnings, sample };
}
