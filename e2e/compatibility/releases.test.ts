import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openDatabase } from "@scorecast/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { databases, serverDatabase } from "../../tools/testing/databases.ts";
import { answer, type Call } from "./answer.ts";
import { openDump, openExport, releasesFolder, restore, type Site } from "./site.ts";

describe.each(readdirSync(releasesFolder))("what release %s stored", (version) => {
  const release = join(releasesFolder, version);
  const recorded: { call: Call; answer: object }[] = JSON.parse(
    readFileSync(join(release, "answers.json"), "utf8"),
  );
  // Commands are slow to start, and only clients of the API, so once is enough.
  const withoutCommands = recorded.filter(({ call }) => !("cli" in call));

  async function replay(site: Site, calls: typeof recorded) {
    onTestFinished(site.close);
    for (const { call, answer: expected } of calls)
      expect.soft(await answer(site, call), call.name).toMatchObject(expected);
  }

  for (const database of databases)
    test.skipIf(database.skip)(`opens on the ${database.name} database, and answers`, async () => {
      const calls = database.name === "embedded" ? recorded : withoutCommands;
      await replay(await openDump(release, database), calls);
    });

  test.skipIf(serverDatabase.skip)("is migrated to the tables of a new database", async () => {
    const { connection, drop } = await serverDatabase.open();
    onTestFinished(drop);
    const tables = async () => {
      const db = await openDatabase(connection);
      return db
        .query(`select concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default) as part
          from information_schema.columns where table_schema = 'public'
          union select indexdef from pg_indexes where schemaname = 'public' order by part`)
        .finally(db.close);
    };
    const fresh = await tables();
    await restore(release, connection);
    expect(await tables(), "A released migration was edited. Add a new one.").toEqual(fresh);
  });

  test("is imported from its export file, and answers", async () => {
    const calls = withoutCommands.filter(({ call }) => !call.notExported);
    await replay(await openExport(release), calls);
  });
});
