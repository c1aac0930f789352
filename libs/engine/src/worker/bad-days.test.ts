import { readRanges, readRunControls } from "@scorecast/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { serverDatabase } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import {
  addOutputs,
  closeScorecard,
  judgeSpend,
  listResults,
  resultDetails,
  resumeScorecard,
  startWorker,
} from "../index.ts";
import { Committer } from "./committer.ts";

const judged = { judges: ["j"], cache: false };

test("steps that finish during a slow commit are stored in order, in batches of bounded size", async () => {
  const batches = [];
  const committer = new Committer(async (batch) => void batches.push(batch));
  const raw = "x".repeat(15_000_000);
  for (let ordinal = 0; ordinal < 64; ordinal++)
    committer.batch.addDetail(1, { ordinal, step: 0, detail: { raw } });
  expect(committer.full).toBe(true);
  await committer.flush();
  const details = batches.flatMap((batch) => batch.of(1).details);
  expect(details.map(({ ordinal }) => ordinal)).toEqual([...Array(64).keys()]);
  expect(Math.max(...batches.map(({ bytes }) => bytes))).toBeLessThan(10_000_000);
});

describe.skipIf(serverDatabase.skip)("a worker on a bad day", () => {
  const kit = runKit(serverDatabase);
  const sql = (text, values) => kit.engine.db.query(text, values);

  test("reads large cases by their real size, and only as many as it has memory for", async () => {
    const cases = someCases(12);
    const trace = [{ type: "log", message: "again ".repeat(170_000) }];
    const outputs = cases.map(({ id }) => ({ caseId: id, output: "", trace }));
    const started = await kit.start(cases, { ...judged, concurrency: 8, outputs });
    const [start] = await readRanges(kit.engine.db, started, [[...cases.keys()]], null);
    expect([start.trials.length, Math.round(start.bytes / 1e6)]).toEqual([1, 1]);

    const gate = turnstile();
    kit.models.reply = gate.pass;
    const worker = await startWorker(kit.engine, { runtime: "default", slots: 16, caseBytes: 4e6 });
    onTestFinished(() => worker.stop(0));
    await until(() => expect(kit.models.inFlight).toBe(3));
    gate.admit();
    expect((await kit.reach(started)).verdicts.pass).toBe(12);
    expect(kit.models.inFlightPeak).toBe(3);
  });

  test("keeps the verdict of a 15 MB reply, with the start and the end of its text", async () => {
    await kit.worker();
    const text = JSON.stringify({ reason: `start ${"word ".repeat(3_000_000)}end`, score: 1 });
    kit.models.reply = () => ({ text });
    const card = await kit.run(someCases(2), { judges: ["j"] });
    expect(card.verdicts.pass).toBe(2);
    expect(card.results[0].scores[0].reason).toMatch(/^start .{1,20000}left out.{1,20000}end$/s);
    const [details] = await resultDetails(
      kit.engine,
      await listResults(kit.engine, card, { limit: 1 }),
    );
    expect(details.get(0).raw.length).toBeLessThan(1_001_000);
  });

  test("runs the suspects of several runs one at a time, and notes each start first", async () => {
    const runs = [await kit.start(someCases(1), judged), await kit.start(someCases(1), judged)];
    for (const { id } of runs) {
      await sql(
        `with job as (
           update graphile_worker._private_jobs
           set payload = jsonb_set(payload::jsonb, '{range,strikes}', '3')::json where payload->>'id' = $1::text)
         update scorecards set work = jsonb_set(work::jsonb, '{tickets,1,strikes}', '3')::json where id = $1::uuid`,
        [id],
      );
    }
    const gate = turnstile();
    kit.models.reply = gate.pass;
    await kit.worker();
    await until(() => expect(kit.models.inFlight).toBe(1));
    const stored = await Promise.all(runs.map((run) => readRunControls(kit.engine.db, run)));
    expect(stored.filter(({ work }) => work.tickets[1].started)).toHaveLength(1);
    gate.admit();
    for (const run of runs) await kit.reach(run);
    expect(kit.models.inFlightPeak).toBe(1);
  });

  test("closes a scorecard with gaps between its outputs as one range, and judges each output once", async () => {
    const cases = someCases(400);
    const started = await kit.start(cases, { ...judged, open: true, concurrency: 8 });
    const given = cases.filter((_, n) => n % 40 === 0 || n === 399);
    const outputs = given.map(({ id }) => ({ caseId: id, output: "ok" }));
    await addOutputs(kit.engine, kit.actor, started.id, outputs);
    await closeScorecard(kit.engine, kit.actor, started.id);
    const { work } = await readRunControls(kit.engine.db, started);
    expect(work.unclaimed.filter(({ withoutOutput }) => withoutOutput)).toEqual([
      { from: 1, to: 399, withoutOutput: true },
    ]);
    await kit.worker();
    const { verdicts } = await kit.reach(started);
    expect([verdicts.pass, verdicts.undecided, kit.models.calls]).toEqual([11, 389, 11]);
  });

  /** Has the database refuse one run's results with that SQLSTATE. Answers with the cure. */
  async function refuseResults({ id }, code) {
    await sql(`create function refuse() returns trigger language plpgsql
      as 'begin raise ''no room'' using errcode = ''${code}''; end'`);
    await sql(`create trigger refuse before insert on case_results for each row
      when (new.scorecard_id = '${id}') execute function refuse()`);
    return () => sql("drop function refuse cascade");
  }

  test("says that a commit keeps failing, lets other runs go on, and loses no result", async () => {
    const stuck = await kit.start(someCases(3), { ...judged, concurrency: 2 });
    const mend = await refuseResults(stuck, "53100");
    await kit.worker();
    expect((await kit.reach(stuck, "PAUSED")).statusReason).toMatch(/refuses to store.*no room/);
    expect(kit.logged.splice(0)).toMatchObject([{ scorecard: stuck.id }]);
    await kit.run(someCases(1), judged);

    await mend();
    await until(async () =>
      expect(await kit.read(stuck)).toMatchObject({ settled: 2, status: "PAUSED" }),
    );
    await resumeScorecard(kit.engine, kit.actor, stuck.id);
    expect([(await kit.reach(stuck)).verdicts.pass, kit.models.calls]).toEqual([3, 4]);
  });

  test("counts and caches what was paid for when a commit fails for good", async () => {
    const cases = someCases(1);
    const started = await kit.start(cases, { judges: ["j"] });
    const mend = await refuseResults(started, "XX000");
    await kit.worker();
    await kit.reach(started, "FAILED");
    await until(async () => expect(judgeSpend((await kit.read(started)).usage).calls).toBe(1));
    await mend();
    await kit.run(cases, { judges: ["j"] });
    expect([kit.models.calls, kit.logged.splice(0).length]).toEqual([1, 1]);
  });

  test("counts a call that was answered as the run was cancelled, and warns of those cut off", async () => {
    await kit.worker();
    const gate = turnstile();
    kit.models.reply = gate.pass;
    const started = await kit.start(someCases(3), judged);
    await until(() => expect(kit.models.inFlight).toBe(3));
    await kit.reach(started, "RUNNING");
    // The worker learns of this cancel only from its next commit.
    await sql("update scorecards set status = 'CANCELLED', finished_at = now() where id = $1", [
      started.id,
    ]);
    gate.admit(1);
    await until(async () => {
      const { usage, warnings } = await kit.read(started);
      expect(judgeSpend(usage)).toMatchObject({ calls: 1, costUsd: 0.001 });
      expect(warnings).toEqual([expect.stringContaining("cut off")]);
    });
  });
});
