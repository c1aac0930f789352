import { createHash, randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { databases, serverDatabase } from "../../../../tools/testing/databases.ts";
import { openDatabase } from "../open-database.ts";
import { keptFirstScores } from "./first-scores.ts";

test("an output's first measured score counts, and a run is searched for it only once", async () => {
  const { connection, drop } = await (serverDatabase.skip ? databases[0] : serverDatabase).open();
  const db = await openDatabase(connection);
  onTestFinished(() => db.close().then(drop));
  const casesUploadId = randomUUID();
  const sources = Array.from({ length: 365 }, () => {
    const id = randomUUID();
    return { id, seq: 1, casesUploadId, outputsUploadId: id, trials: 1, metric: "judge:j" };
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
  const sought = [];
  const label = (caseId, output) => {
    const outputHash = createHash("sha256").update(output).digest("base64");
    sought.push({ caseId, inputHash: "h", outputHash, suffix: "", pair: false });
  };
  const read = new Set();
  const watched = {
    transaction: (work) => work(watched),
    query(text, params = []) {
      for (const { id } of sources) if (String(params[1]).includes(id)) read.add(id);
      return db.query(text, params);
    },
  };
  const values = async (among) => {
    read.clear();
    const scope = { workspaceId: "w", dataset: "d" };
    const found = await keptFirstScores(watched, scope, sought, among, "j");
    return [found.map((each) => each?.score.value), read.size];
  };
  const old = sources.slice(0, -1);

  label("0", "out 0");
  expect(await values(old)).toEqual([[5], 7]);
  label("1", "out 200");
  label("1", "out 365");
  label("1", "never given");
  expect(await values(old)).toEqual([[5, 200, undefined, undefined], 364]);
  expect(await values(old)).toEqual([[5, 200, undefined, undefined], 0]);
  expect(await values(sources)).toEqual([[5, 200, 365, undefined], 1]);
  // The run with a first score is deleted, and then it is as if that run had only now come so far.
  expect(await values(sources.toSpliced(4, 1))).toEqual([[6, 200, 365, undefined], 7]);
  expect(await values(sources)).toEqual([[5, 200, 365, undefined], 1]);
});
