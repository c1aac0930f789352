import { movedTables, tablesLeftBehind } from "@scorecast/store";
import { expect, test } from "vitest";
import { embeddedDatabase } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import { adoptedIds } from "./adopt-row.ts";

const kit = runKit(embeddedDatabase);
const columns = (where) =>
  kit.engine.db.query(
    `select table_name, column_name from information_schema.columns where table_schema = 'public' and ${where}`,
  );

test("every table of a workspace is exported, or is left behind on purpose", async () => {
  const tables = (await columns("column_name = 'workspace_id'")).map(
    ({ table_name }) => table_name,
  );
  expect([...movedTables.map(({ name }) => name), ...Object.keys(tablesLeftBehind)].sort()).toEqual(
    tables.sort(),
  );
});

test("every uuid of an exported table is mapped on import", async () => {
  const uuids = (await columns("udt_name in ('uuid', '_uuid')"))
    .filter(({ table_name }) => movedTables.some(({ name }) => name === table_name))
    .map(({ table_name, column_name }) => `${table_name}.${column_name}`);
  const referring = movedTables.flatMap(({ name, refers = {} }) =>
    Object.keys(refers).map((column) => `${name}.${column}`),
  );
  expect([...adoptedIds, ...referring].sort()).toEqual(uuids.sort());
});
