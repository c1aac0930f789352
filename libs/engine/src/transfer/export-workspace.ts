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
import { fileFormat, type Header } from "./workspace-file.ts";

/** The workspace as it is at one instant. The caller closes the file. */
export function exportWorkspace({ db }: Engine, actor: Actor): Promise<Spool> {
  requireRole(actor, "admin");
  return inSnapshot(db, (tx) =>
    // The quickest level, as the embedded database serves nobody else meanwhile.
    spool(pipeline(fileText(tx, actor.workspaceId), createGzip({ level: 1 }), () => {})),
  );
}

async function* fileText(tx: Db, workspaceId: string): AsyncGenerator<string> {
  const line = (value: object) => `${JSON.stringify(value)}\n`;
  const header: Header = {
    workspace: workspaceId,
    defaultJudgeModel: await defaultJudgeModel(tx, workspaceId),
    secrets: (await findSecrets(tx, workspaceId)).map(({ name }) => name),
    sharedVersions: await sharedVersionsUsed(tx, workspaceId),
  };
  yield line({ ...fileFormat, exportedAt: new Date(), ...header });
  let rows = 0;
  for (const table of movedTables) {
    const columns = await tableColumns(tx, table.name);
    yield line({ table: table.name, columns: columns.map(({ name }) => name) });
    for await (const batch of copyOut(tx, workspaceId, table, columns)) {
      rows += batch.length;
      yield `${batch.join("\n")}\n`;
    }
  }
  yield line({ rows });
}
