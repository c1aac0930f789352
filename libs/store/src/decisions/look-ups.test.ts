import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { openDatabase } from "../open-database.ts";

test.for(databases)(
  "a run newer than the statistics is read by its keys on $name",
  async (kind, { skip }) => {
    skip(kind.skip);
    const { connection, drop } = await kind.open();
    const db = await openDatabase(connection);
    onTestFinished(() => db.close().then(drop));
    const [earlier, later] = [randomUUID(), randomUUID()];
    const rows = "from generate_series(1, 5000) as n";
    await db.query(
      `insert into case_results select 'w', $1, n, n, n, 0, n, 1, 'PASS', '[]' ${rows}`,
      [earlier],
    );
    await db.query(`insert into cases select 'w', $1, n, n, '', null, '{}' ${rows}`, [earlier]);
    await db.query("analyze case_results, cases");

    for (const lookUp of [
      "scores from case_results where scorecard_id = $1 and ordinal = n",
      "scores from case_results where scorecard_id = $1 and seq = n",
      "data from cases where upload_id = $1 and ordinal = n",
      "data from cases where upload_id = $1 and case_id = n::text",
    ]) {
      const plan = await db.query(
        `explain select * ${rows}, lateral (select ${lookUp} limit 1) as found`,
        [later],
      );
      expect(JSON.stringify(plan), lookUp).not.toContain("Filter");
    }
  },
);
