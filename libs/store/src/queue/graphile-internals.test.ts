import { describe, expect, onTestFinished, test, vi } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { openDatabase } from "../open-database.ts";
import { dropWaitingJobs, freeStrayJobs } from "./graphile-internals.ts";
import { enqueue } from "./jobs.ts";
import { runPool } from "./run-pool.ts";

const until = (check) => vi.waitFor(check, { timeout: 10_000 });
const outcomes = [
  { outcome: "done", statement: "delete", left: [] },
  { outcome: "failed", statement: "update of last_error", left: ["failed"] },
];

describe.each(databases)("on $name", ({ skip, open }) => {
  test.skipIf(skip)(
    "jobs are dropped by their run, freed one by one, and returned at a stop",
    async () => {
      const database = await open();
      const db = await openDatabase(database.connection);
      onTestFinished(() => db.close().then(database.drop));
      const add = (...ids) =>
        enqueue(
          db,
          ids.map((id) => ({ task: "t", job: { id } })),
        );
      const holders = async () =>
        (await db.query("select locked_by from graphile_worker.jobs order by id")).map(
          (job) => job.locked_by,
        );

      await add("dropped", "running", "claimed");
      await dropWaitingJobs(db, { id: "dropped" });
      expect(await holders()).toEqual([null, null]);

      let finish;
      const finished = new Promise((resolve) => {
        finish = resolve;
      });
      const warn = vi.fn();
      const pool = runPool(db, { task: "t", slots: 1, claim: 2, run: () => finished, warn });
      await until(() => expect(pool.runningJobIds()).toHaveLength(1));
      await dropWaitingJobs(db, { id: "running" });
      await freeStrayJobs(db, pool.id, pool.runningJobIds(), -1000);
      expect((await holders()).toSorted()).toEqual([null, pool.id]);

      const stopped = pool.stop();
      finish();
      await stopped;
      expect(await holders()).toEqual([null]);
      expect(warn).not.toHaveBeenCalled();
    },
  );

  /** A pool on a database that refuses `statement` on jobs until `mend` is called. */
  async function poolWithFault(statement) {
    const database = await open();
    const db = await openDatabase(database.connection);
    onTestFinished(() => db.close().then(database.drop));
    await db.query(`create function refuse() returns trigger language plpgsql
      as 'begin raise ''the disk is full''; end'`);
    await db.query(`create trigger refuse before ${statement} on graphile_worker._private_jobs
      for each row execute function refuse()`);
    const ran = [];
    const warnings = [];
    const pool = runPool(db, {
      task: "t",
      slots: 2,
      claim: 1,
      async run({ id }) {
        ran.push(id);
        if (id === "failed") throw new Error(id);
      },
      warn: (message) => warnings.push(message),
    });
    return {
      pool,
      ran,
      add: (id) => enqueue(db, [{ task: "t", job: { id } }]),
      refusals: () => warnings.filter((message) => message.includes("the disk is full")).length,
      mend: () => db.query("drop function refuse cascade"),
      jobs: () => db.query("select last_error, locked_by from graphile_worker.jobs"),
    };
  }

  describe.skipIf(skip).each(outcomes)("when it cannot record a job as $outcome", (given) => {
    test("a pool records it later, and takes further jobs", async () => {
      const { pool, ran, add, refusals, mend, jobs } = await poolWithFault(given.statement);
      await add(given.outcome);
      await until(() => expect(refusals()).toBeGreaterThan(0));
      await mend();
      await add("next");
      await until(() => expect(ran).toContain("next"));
      await until(async () =>
        expect(await jobs()).toEqual(
          given.left.map((last_error) => ({ last_error, locked_by: null })),
        ),
      );
      await pool.stop();
    });

    test("a pool still stops, and the job is not lost", async () => {
      const { pool, add, refusals, jobs } = await poolWithFault(given.statement);
      await add(given.outcome);
      await until(() => expect(refusals()).toBeGreaterThan(0));
      await pool.stop();
      expect(await jobs()).toEqual([{ last_error: null, locked_by: pool.id }]);
    });
  });
});
