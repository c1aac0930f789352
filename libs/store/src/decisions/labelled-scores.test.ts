import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { databases, serverDatabase } from "../../../../tools/testing/databases.ts";
import { openDatabase } from "../open-database.ts";
import { labelledOutputs } from "./labelled-scores.ts";
import { outputHashSql } from "./labels.ts";

test("an output's first measured score counts, and later runs are then not read", async () => {
  const { connection, drop } = await (serverDatabase.skip ? databases[0] : serverDatabase).open();
  const db = await openDatabase(connection);
  onTestFinished(() => db.close().then(drop));
  const casesUploadId = randomUUID();
  const sources = Array.from({ length: 365 }, () => {
    const id = randomUUID();
    return { id, casesUploadId, outputsUploadId: id, trials: 1, metric: "judge:j" };
  });
  const runs =
    "from unnest($1::uuid[]) with ordinality as runs (id, run), generate_series(0, 1) as n";
  const ids = [sources.map(({ id }) => id)];
  await db.query("insert into workspaces (id) values ('w')");
  await db.query(
    "insert into cases select 'w', $1, n, n, 'h', null, '{}' from generate_series(0, 1) as n",
    [casesUploadId],
  );
  // Case 0 always gives one output, which run 5 is the first to measure. Case 1 never repeats one.
  await db.query(`insert into observations select 'w', id, n, 0, 'out ' || n * run ${runs}`, ids);
  await db.query(
    `insert into case_results select 'w', id, n, n, n, 0, 1, 1, 'PASS', jsonb_build_array(
       jsonb_build_object('metric', 'judge:j', 'value', run,
         'status', case when run < 5 then 'ERROR' else 'MEASURED' end)) ${runs}`,
    ids,
  );
  const label = (caseId, output) =>
    db.query(
      `insert into labels select 'w', 'd', $1, 'h', ${outputHashSql("'overall'", "null::uuid")}, 'overall', 'a', 'pass', 'a'
       from (select $1::text as case_id, 0 as trial, $2::text as output) as o`,
      [caseId, output],
    );
  const read = new Set();
  const watched = {
    transaction: (work) => work(watched),
    query(text, params = []) {
      for (const { id } of sources) if (String(params[1]).includes(id)) read.add(id);
      return db.query(text, params);
    },
  };
  const values = async () => {
    const asked = [{ question: "overall", suffix: "" }];
    const [found] = await labelledOutputs(
      watched,
      { workspaceId: "w", dataset: "d" },
      asked,
      sources,
    );
    return found.map(({ score }) => score.value);
  };

  await label("0", "out 0");
  expect([await values(), read.size]).toEqual([[5], 7]);
  await label("1", "out 365");
  await label("1", "out 200");
  await label("1", "never given");
  expect(await values()).toEqual([5, 200, 365]);
});
