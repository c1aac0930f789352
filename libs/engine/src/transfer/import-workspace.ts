import {
  InvalidSpec,
  InvalidState,
  limits,
  parseJsonText,
  type RegistryKind,
} from "@scorecast/core";
import {
  clearReplies,
  copyIn,
  type Db,
  findSecrets,
  findVersions,
  isBadRow,
  lockImports,
  lockRegistry,
  type MovedTable,
  movedTables,
  occupiedTable,
  saveDefaultJudgeModel,
  sharedWorkspace,
  storableText,
  type TableColumn,
  type TextRow,
  tableColumns,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import { type Engine, inTransaction } from "../engine.ts";
import { type Adoption, adoptRow } from "./adopt-row.ts";
import { ImportedIds } from "./imported-ids.ts";
import { spool } from "./spool.ts";
import {
  damaged,
  endSchema,
  fromLaterRelease,
  type Header,
  type RowCounts,
  readHeader,
  readLines,
  rowSchema,
  sectionSchema,
  totalRows,
} from "./workspace-file.ts";

const batchRows = 1000;
const batchBytes = 2 * 1024 * 1024;

export interface WorkspaceImported {
  workspace: string;
  rows: RowCounts;
  warnings: string[];
}

/** Fills the actor's workspace, which must be empty, from an exported file: all or nothing. */
export async function importWorkspace(
  outer: Engine,
  actor: Actor,
  chunks: AsyncIterable<Uint8Array>,
): Promise<WorkspaceImported> {
  requireRole(actor, "admin");
  const { workspaceId } = actor;
  await requireEmpty(outer.db, workspaceId);
  const file = await spool(withinLimit(chunks));
  const lines = readLines(file.read());
  try {
    const header = readHeader((await lines.next()).value);
    return await inTransaction(outer, async (engine) => {
      const { db } = engine;
      await lockImports(db);
      await lockRegistry(db, workspaceId);
      await requireEmpty(db, workspaceId);
      await clearReplies(db, workspaceId);
      const { defaultJudgeModel: model } = header;
      if (model) await saveDefaultJudgeModel(db, workspaceId, storableText(model));

      const adoption: Adoption = {
        engine,
        workspaceId,
        ids: new ImportedIds(db),
        pausedRuns: 0,
        stoppedMonitors: 0,
      };
      const unshared = await linkShared(db, header, adoption.ids);
      const rows = await copyTables(lines, adoption);
      await audit(db, actor, "workspace.imported", workspaceId, { rows: totalRows(rows) });
      return {
        workspace: workspaceId,
        rows,
        warnings: await warningsOf(header, unshared, adoption),
      };
    });
  } finally {
    await lines.return(undefined);
    await file.close();
  }
}

async function requireEmpty(db: Db, workspaceId: string): Promise<void> {
  const table = await occupiedTable(db, workspaceId);
  if (!table) return;
  throw new InvalidState(
    `The workspace "${workspaceId}" is not empty: it has ${table.replaceAll("_", " ")}. Import into a new one ("scorecast workspace create"), or into a new data folder.`,
  );
}

async function* withinLimit(chunks: AsyncIterable<Uint8Array>) {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limits.workspaceFileBytes) {
      throw InvalidSpec.at(
        "",
        `The file is over the limit of ${limits.workspaceFileBytes / 2 ** 30} GiB. Delete old scorecards, and export again.`,
      );
    }
    yield chunk;
  }
}

/** Answers with the shared versions that this database lacks, or has with other content. */
async function linkShared(db: Db, { sharedVersions }: Header, ids: ImportedIds): Promise<string[]> {
  const lacking: string[] = [];
  for (const { id, kind, name, version, contentHash } of sharedVersions) {
    const here = await findVersions(db, sharedWorkspace, storableText(kind) as RegistryKind, [
      name,
    ]);
    const same = here.find((row) => row.version === version && row.contentHash === contentHash);
    if (same) ids.share(id, same.id);
    else lacking.push(`${kind} ${name}@${version}`);
  }
  return lacking;
}

interface Section {
  table: MovedTable;
  columns: TableColumn[];
  batch: TextRow[];
  bytes: number;
}

async function copyTables(lines: AsyncIterable<string>, adoption: Adoption): Promise<RowCounts> {
  const { db } = adoption.engine;
  const counts: RowCounts = {};
  let section: Section | undefined;
  let stated: number | undefined;
  let number = 1;

  async function flush(): Promise<void> {
    if (!section?.batch.length) return;
    const { table, columns, batch } = section;
    await copyIn(db, adoption.workspaceId, table, columns, batch).catch((error) => {
      throw isBadRow(error)
        ? damaged(
            `a row of ${table.name} by line ${number} does not fit (${error.message.slice(0, 200)})`,
          )
        : error;
    });
    counts[table.name] = (counts[table.name] ?? 0) + batch.length;
    section = { table, columns, batch: [], bytes: 0 };
  }

  for await (const line of lines) {
    number += 1;
    if (stated !== undefined) throw damaged(`line ${number} comes after its end`);
    const value = parseJsonText(line);
    const values = rowSchema.safeParse(value).data;
    if (section && values?.length === section.columns.length) {
      const row = Object.fromEntries(
        section.columns.map(({ name }, index) => [name, values[index] ?? null]),
      );
      await adoptRow(section.table, row, adoption).catch((error) => {
        throw error instanceof InvalidSpec
          ? damaged(
              `line ${number} is no valid row of ${section?.table.name}. ${error.message.slice(0, 500)}`,
            )
          : error;
      });
      section.bytes += line.length;
      if (section.batch.push(row) >= batchRows || section.bytes >= batchBytes) await flush();
      continue;
    }
    await flush();
    const next = sectionSchema.safeParse(value).data;
    stated = endSchema.safeParse(value).data?.rows;
    if (next) section = await openSection(db, next.table, next.columns);
    else if (stated === undefined) throw damaged(`line ${number} cannot be read`);
  }
  const total = totalRows(counts);
  if (stated === undefined) throw damaged("it is cut short");
  if (stated !== total) throw damaged(`it should have ${stated} rows, and has ${total}`);
  return counts;
}

/** Names from the file only pick among our own, so none of them reaches SQL. */
async function openSection(db: Db, name: string, columnNames: string[]): Promise<Section> {
  const table = movedTables.find((known) => known.name === name);
  if (!table) throw fromLaterRelease(`the table ${JSON.stringify(name.slice(0, 100))}`);
  if (new Set(columnNames).size < columnNames.length) throw damaged(`${name} has a column twice`);
  const known = await tableColumns(db, table.name);
  const columns = columnNames.map((wanted) => {
    const column = known.find((each) => each.name === wanted);
    if (!column)
      throw fromLaterRelease(`the column ${JSON.stringify(wanted.slice(0, 100))} in ${name}`);
    return column;
  });
  return { table, columns, batch: [], bytes: 0 };
}

async function warningsOf(
  header: Header,
  unshared: string[],
  { engine, workspaceId, ids, pausedRuns, stoppedMonitors }: Adoption,
): Promise<string[]> {
  const set = new Set((await findSecrets(engine.db, workspaceId)).map(({ name }) => name));
  const unset = header.secrets.filter((name) => !set.has(name));
  return [
    unset.length > 0 &&
      `Secrets are never exported. Set these again with "scorecast secret set": ${unset.join(", ")}.`,
    pausedRuns > 0 &&
      `Unfinished scorecards are paused (${pausedRuns}). "scorecast resume" goes on with one.`,
    stoppedMonitors > 0 &&
      `Monitors that were started are stopped (${stoppedMonitors}). "scorecast monitor start" starts one.`,
    unshared.length > 0 &&
      `These shared entries are not in this installation: ${unshared.join(", ")}. Scorecards keep their copies, but a new run needs them registered.`,
    ids.renamed > 0 &&
      `Scorecards and versions whose ids this database already has got new ones (${ids.renamed}).`,
  ].filter((warning) => warning !== false);
}
