import { pipeline } from "node:stream";
import { createGzip } from "node:zlib";
import {
  copyOut,
  type Db,
  defaultJudgeModel,
  findSecrets,
  inSnapshot,
  movedTables,
  sharedVersionsUsed,
  tableColumns,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type Spool, spool } from "./spool.ts";
import { fileFormat, type Header, type RowCounts, totalRows } from "./workspace-file.ts";

/** The workspace as it is at one instant. The caller closes the file. */
export async function exportWorkspace(
  { db }: Engine,
  actor: Actor,
): Promise<{ file: Spool; rows: RowCounts }> {
  requireRole(actor, "admin");
  const rows: RowCounts = {};
  const file = await inSnapshot(db, (tx) =>
    // The quickest level, as the embedded database serves nobody else meanwhile.
    spool(pipeline(fileText(tx, actor.workspaceId, rows), createGzip({ level: 1 }), () => {})),
  );
  return { file, rows };
}

async function* fileText(tx: Db, workspaceId: string, counts: RowCounts): AsyncGenerator<string> {
  const line = (value: object) => `${JSON.stringify(value)}\n`;
  const header: Header = {
    workspace: workspaceId,
    defaultJudgeModel: await defaultJudgeModel(tx, workspaceId),
    secrets: (await findSecrets(tx, workspaceId)).map(({ name }) => name),
    sharedVersions: await sharedVersionsUsed(tx, workspaceId),
  };
  yield line({ ...fileFormat, exportedAt: new Date(), ...header });
  for (const table of movedTables) {
    const columns = await tableColumns(tx, table.name);
    yield line({ table: table.name, columns: columns.map(({ name }) => name) });
    for await (const batch of copyOut(tx, workspaceId, table, columns)) {
      counts[table.name] = (counts[table.name] ?? 0) + batch.length;
      yield `${batch.join("\n")}\n`;
    }
  }
  yield line({ rows: totalRows(counts) });
}
