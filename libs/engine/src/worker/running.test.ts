import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { liveJobs, maxStrikes } from "@scorecast/core";
import { heartbeat, readRunControls } from "@scorecast/store";
import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import {
  cancelScorecard,
  costOf,
  deleteScorecard,
  judgeSpend,
  listResults,
  listRuntimes,
  pauseScorecard,
  recoverEmbedded,
  rescoreScorecard,
  resultDetails,
  resumeScorecard,
  retryScorecard,
  scorecardsChanged,
  scorecardUpdates,
} from "../index.ts";
import { deliverObservation, egressOf } from "../steps/egress.ts";
import { Batch } from "./batch.ts";
import { commitBatch } from "./commit-batch.ts";
import { superviseRuns } from "./recovery.ts";

const judged = { judges: ["j"], cache: false };
const node = (code) => [process.execPath, "-e", code];

describe.each(databases)("runs on $name", (database) => {
  describe.skipIf(database.skip)("under way", () => {
    const kit = runKit(database);
    const held = () => {
      const gate = turnstile();
      kit.models.reply = gate.pass;
      return gate;
    };
    const inFlight = (calls) => until(() => expect(kit.models.inFlight).toBe(calls));
    const settled = (card, count) =>
      until(async () => expect((await kit.read(card)).settled).toBe(count));

    test("concurrency holds across workers", async () => {
      await Promise.all([
        kit.worker("default", 4),
        kit.worker("default", 4),
        kit.worker("default", 4),
      ]);
      const gate = held();
      const started = await kit.start(someCases(60), { ...judged, concurrency: 6 });
      await inFlight(6);
      gate.admit();
      await kit.reach(started);
      expect([kit.models.calls, kit.models.inFlightPeak]).toEqual([60, 6]);
    });

    test("a small run finishes while a huge one has most of its cases to go", async () => {
      await kit.worker("default", 4);
      kit.models.reply = () => ({ delayMs: 50 });
      const huge = await kit.start(someCases(3000), { ...judged, concurrency: 1000 });
      await kit.run(someCases(2), judged);
      expect((await kit.read(huge)).settled).toBeLessThan(900);
    });

    test("a pause stores the calls in flight, starts no more, and resumes where it stopped", async () => {
      await kit.worker();
      const gate = held();
      const started = await kit.start(someCases(20), judged);
      await inFlight(4);
      await pauseScorecard(kit.engine, kit.actor, started.id);
      gate.admit();
      await settled(started, 4);
      expect(await kit.read(started)).toMatchObject({
        status: "PAUSED",
        statusReason: "Paused by tester.",
      });

      await resumeScorecard(kit.engine, kit.actor, started.id);
      await kit.reach(started);
      expect(kit.models.calls).toBe(20);
    });

    test("a budget worth 20 calls stops the run within one round of calls", async () => {
      await kit.worker();
      const started = await kit.start(someCases(100), { ...judged, budgetUsd: 0.02 });
      const paused = await kit.reach(started, "PAUSED");
      expect(paused.statusReason).toContain("budget");
      expect(kit.models.calls).toBeGreaterThanOrEqual(20);
      expect(kit.models.calls).toBeLessThanOrEqual(24);
      expect(paused.settled).toBe(kit.models.calls);

      await expect(resumeScorecard(kit.engine, kit.actor, started.id)).rejects.toThrow(/higher/);
      await resumeScorecard(kit.engine, kit.actor, started.id, 1);
      await kit.reach(started);
      expect(kit.models.calls).toBe(100);
    });

    test("a budget holds across workers", async () => {
      await Promise.all([1, 2, 3, 4].map(() => kit.worker("default", 1)));
      await kit.reach(await kit.start(someCases(500), { ...judged, budgetUsd: 0.02 }), "PAUSED");
      expect(kit.models.calls).toBeLessThanOrEqual(24);
    });

    test("a budget goes by an estimate where replies carry no usage, and the cost stays unknown", async () => {
      await kit.worker();
      kit.models.reply = () => ({ usage: null });
      const { usage } = await kit.reach(
        await kit.start(someCases(100), { ...judged, budgetUsd: 0.02 }),
        "PAUSED",
      );
      expect(kit.models.calls).toBeLessThanOrEqual(24);
      expect(costOf(judgeSpend(usage))).toBeNull();
    });

    test("a commit that is sent twice counts its spend once", async () => {
      const started = await kit.start(someCases(1), judged);
      const batch = new Batch();
      batch.usage.harness.calls = 1;
      await commitBatch(kit.engine, started, batch);
      expect((await commitBatch(kit.engine, started, batch)).usage.harness.calls).toBe(1);
    });

    test("a retry of a cancelled retry keeps what the first run measured", async () => {
      const worker = await kit.worker();
      const first = await kit.run(someCases(3), judged);
      await worker.stop();
      const { scorecard: cancelled } = await retryScorecard(kit.engine, kit.actor, first.id);
      await cancelScorecard(kit.engine, kit.actor, cancelled.id);
      await kit.worker();
      const { scorecard } = await retryScorecard(kit.engine, kit.actor, cancelled.id);
      expect([(await kit.reach(scorecard)).verdicts.pass, kit.models.calls]).toEqual([3, 3]);
    });

    test("so does a retry of that, once both are deleted", async () => {
      const worker = await kit.worker();
      const first = await kit.run(someCases(3), judged);
      await worker.stop();
      const { scorecard: cancelled } = await retryScorecard(kit.engine, kit.actor, first.id);
      await cancelScorecard(kit.engine, kit.actor, cancelled.id);
      await deleteScorecard(kit.engine, kit.actor, first.id);
      const { scorecard } = await retryScorecard(kit.engine, kit.actor, cancelled.id);
      await deleteScorecard(kit.engine, kit.actor, cancelled.id);
      await kit.worker();
      expect([(await kit.reach(scorecard)).verdicts.pass, kit.models.calls]).toEqual([3, 3]);
    });

    test("a budget that the last call uses up completes the run", async () => {
      await kit.worker();
      expect((await kit.run(someCases(10), { ...judged, budgetUsd: 0.01 })).settled).toBe(10);
    });

    test("with the quota gone the run pauses within one round, and no score is an error", async () => {
      await kit.worker();
      kit.models.reply = ({ number }) =>
        number > 10 ? { status: 429, error: { code: "insufficient_quota" } } : undefined;
      const started = await kit.start(someCases(50), judged);
      expect((await kit.reach(started, "PAUSED")).settled).toBe(10);
      expect(kit.models.calls).toBeLessThanOrEqual(14);

      kit.models.reset();
      await resumeScorecard(kit.engine, kit.actor, started.id);
      expect((await kit.reach(started)).metrics[0]).toMatchObject({ measured: 50, errored: 0 });
      expect(kit.models.calls).toBe(40);
    });

    test("cancel aborts the calls in flight, says so, and is final", async () => {
      await kit.worker();
      kit.models.reply = () => ({ hang: true });
      const started = await kit.start(someCases(9), judged);
      await inFlight(4);
      const cancelled = await cancelScorecard(kit.engine, kit.actor, started.id);
      await inFlight(0);
      expect(kit.models.requests.map(({ aborted }) => aborted)).toEqual([true, true, true, true]);
      await expect(resumeScorecard(kit.engine, kit.actor, started.id)).rejects.toThrow(
        /never changes/,
      );
      const warnings = [expect.stringContaining("cut off")];
      await until(async () => expect(await kit.read(started)).toEqual({ ...cancelled, warnings }));
    });

    test("a draining worker finishes its calls, and another takes the rest with none repeated", async () => {
      const first = await kit.worker();
      const gate = held();
      const started = await kit.start(someCases(12), judged);
      await inFlight(4);
      const stopped = first.stop(60_000);
      gate.admit();
      await stopped;
      expect((await kit.read(started)).settled).toBe(4);
      await kit.worker();
      await kit.reach(started);
      expect(kit.models.calls).toBe(12);
    });

    test("a run is its sole worker's alone, and pauses when that leaves", async () => {
      const [one, two] = [
        kit.sibling({ soleWorkerId: "one" }),
        kit.sibling({ soleWorkerId: "two" }),
      ];
      const first = await kit.worker("default", 1, one);
      await Promise.all([kit.worker(), kit.worker("default", 4, two)]);
      kit.models.reply = () => ({ hang: true });
      const started = await kit.start(someCases(5), judged, undefined, one);
      await inFlight(1);
      await first.stop(0);
      expect(await kit.read(started)).toMatchObject({ status: "PAUSED", settled: 0 });
      expect(kit.models.calls).toBe(1);

      kit.models.reset();
      await resumeScorecard(two, kit.actor, started.id);
      expect((await kit.reach(started)).verdicts.pass).toBe(5);
    });

    test.each([
      ["its run's concurrency", 8, 3],
      ["its own slots", 2, 2],
    ])("a sole worker holds jobs ahead, and keeps to %s", async (name, slots, peak) => {
      const sole = kit.sibling({ soleWorkerId: name });
      await kit.worker("default", slots, sole);
      const gate = held();
      const started = await kit.start(
        someCases(40),
        { ...judged, concurrency: 3 },
        undefined,
        sole,
      );
      await inFlight(peak);
      expect(liveJobs((await readRunControls(kit.engine.db, started)).work)).toBe(6);
      gate.admit();
      await kit.reach(started);
      expect([kit.models.calls, kit.models.inFlightPeak]).toEqual([40, peak]);
    });

    test("a sole worker starts cases in the dataset's order, however the queue hands out its jobs", async () => {
      const sole = kit.sibling({ soleWorkerId: "orderly" });
      const cases = someCases(12);
      const started = await kit.start(cases, { ...judged, concurrency: 1 }, undefined, sole);
      await kit.engine.db.query(
        "update graphile_worker._private_jobs set run_at = run_at - id * interval '1 ms' where payload->>'id' = $1",
        [started.id],
      );
      await kit.worker("default", 4, sole);
      await kit.reach(started);
      const asked = kit.models.requests.map(({ prompt }) => Number(/task (\d+)/.exec(prompt)[1]));
      expect(asked).toEqual(cases.map((_, n) => n));
    });

    test("a new owner of the embedded database pauses what was under way", async () => {
      const started = await kit.start(someCases(5), judged);
      await recoverEmbedded(kit.engine);
      expect((await kit.read(started)).status).toBe("PAUSED");
    });

    /** Leaves the run's waiting jobs as a worker that died on them would. */
    async function dieOnJobs({ id }) {
      await heartbeat(kit.engine.db, {
        id: "dead",
        runtime: "default",
        soleWorkerId: null,
        slots: 4,
      });
      await kit.engine.db.query(
        "update graphile_worker._private_jobs set locked_by = 'dead', locked_at = now(), attempts = 1 where payload->>'id' = $1",
        [id],
      );
    }

    test("a run is queued until a worker takes it, and fails if its cases are lost", async () => {
      const started = await kit.start(someCases(1), judged);
      expect((await kit.read(started)).status).toBe("QUEUED");
      await kit.engine.db.query("delete from cases where upload_id = $1", [started.casesUploadId]);
      const worker = await kit.worker();
      await until(async () => expect((await kit.read(started)).status).toBe("FAILED"));
      await worker.stop();
      expect(kit.logged.splice(0)).not.toEqual([]);
    });

    test("a silent worker's jobs are freed and run once", async () => {
      const started = await kit.start(someCases(10), judged);
      await dieOnJobs(started);
      await until(async () => {
        await superviseRuns(kit.sibling({ workerTimeoutMs: 1 }));
        expect((await listRuntimes(kit.engine, kit.actor))[0].workers).toEqual([]);
      });
      await kit.worker();
      expect((await kit.reach(started)).verdicts.pass).toBe(10);
      expect(kit.models.calls).toBe(10);
    });

    test("a case that has used up its attempts settles as an error, and the run goes on", async () => {
      const started = await kit.start(someCases(3), { ...judged, concurrency: 1 });
      await kit.engine.db.query(
        `with job as (
           update graphile_worker._private_jobs set attempts = 1 where payload->>'id' = $1::text)
         update scorecards set work = jsonb_set(work::jsonb, '{tickets,1}', $2)::json where id = $1::uuid`,
        [started.id, { from: 0, to: 1, strikes: maxStrikes - 1, started: true }],
      );
      await kit.worker();
      const { results } = await kit.reach(started);
      expect(results.map(({ verdict, scores }) => [verdict, scores[0].code])).toEqual([
        ["UNDECIDED", "INTERNAL"],
        ["PASS", null],
        ["PASS", null],
      ]);
    });

    test("an agent is not run again for the sake of its judge, which runs while other cases wait", async () => {
      const log = join(await mkdtemp(join(tmpdir(), "scorecast-")), "runs");
      const harnesses = [
        {
          id: "agent",
          kind: "command",
          command: [...node("fs.appendFileSync(process.argv[1], '.'); console.log('ok')"), log],
        },
      ];
      const first = await kit.worker();
      kit.models.reply = () => ({ hang: true });
      const started = await kit.start(
        someCases(3),
        { ...judged, harness: "agent", concurrency: 2 },
        { ...kit.judgeBundle(), harnesses },
      );
      await inFlight(2);
      expect(await readFile(log, "utf8")).toBe("..");
      await first.stop(0);

      kit.models.reset();
      await kit.worker();
      expect((await kit.reach(started)).verdicts.pass).toBe(3);
      expect(await readFile(log, "utf8")).toBe("...");
    });

    test("a harness that crashes fails its case, on a re-score too, and no grader vanishes", async () => {
      await kit.worker();
      const harnesses = [{ id: "agent", kind: "command", command: node("process.exit(3)") }];
      const card = await kit.run(
        someCases(1),
        { ...judged, graders: [{ id: "answer-match" }], harness: "agent" },
        { ...kit.judgeBundle(), harnesses },
      );
      const { scorecard } = await rescoreScorecard(kit.engine, kit.actor, card.id, {
        settings: {},
      });
      for (const { results } of [card, await kit.reach(scorecard)]) {
        expect(results[0].verdict).toBe("FAIL");
        expect(results[0].scores.map(({ code }) => code)).toEqual([
          "HARNESS_FAILED",
          "HARNESS_FAILED",
        ]);
      }
    });

    test("a harness judge runs on its own runtime, else the producing run's, else the default", async () => {
      for (const runtime of ["default", "east", "west"]) {
        await kit.worker(runtime, 4, kit.sibling({ env: { WHERE: runtime } }));
      }
      const judge = (id, runtime) => ({
        id,
        kind: "harness",
        harness: "referee",
        rubric: "Right?",
        runtime,
      });
      const bundle = {
        harnesses: [
          {
            id: "agent",
            kind: "command",
            command: node("process.stdout.write(process.env.WHERE)"),
          },
          {
            id: "referee",
            kind: "command",
            command: node("console.log(JSON.stringify({ reason: process.env.WHERE, score: 1 }))"),
          },
        ],
        judges: [judge("own", "west"), judge("inherits"), judge("lost", "moon")],
      };
      const judges = ["own", "inherits", "lost"];
      const places = ({ results }) => results[0].scores.map(({ code, reason }) => code ?? reason);

      const produced = await kit.run(
        someCases(1),
        { judges, harness: "agent", runtime: "east" },
        bundle,
      );
      expect([produced.results[0].output, ...places(produced)]).toEqual([
        "east",
        "west",
        "east",
        "RUNTIME_NOT_FOUND",
      ]);
      const [details] = await resultDetails(
        kit.engine,
        await listResults(kit.engine, produced, { limit: 1 }),
      );
      expect(details.get(0).runtime).toBe("west");

      const ingested = await kit.run(someCases(1), { judges, runtime: "east" }, bundle);
      expect(places(ingested)).toEqual(["west", "default", "RUNTIME_NOT_FOUND"]);
    });

    test("an egress URL takes one observation", async () => {
      const engine = kit.sibling({ publicUrl: () => "https://scorecast.test" });
      const slot = await egressOf(engine, "default").open();
      const deliver = (output) => deliverObservation(engine, slot.url.split("/").pop(), { output });
      await deliver("first");
      await expect(deliver("second")).rejects.toThrow(/already used/);
      expect(await slot.take(new AbortController().signal)).toEqual({ output: "first" });
      await slot.close();
    });

    test("a case's own time-out beats the harness's, and fails the case", async () => {
      await kit.worker();
      const command = node("setTimeout(() => {}, 30_000)");
      const { results } = await kit.run(
        someCases(1).map((item) => ({ ...item, timeoutSec: 0.2 })),
        { harness: "slow", graders: [{ id: "answer-match" }] },
        { harnesses: [{ id: "slow", kind: "command", command, timeoutSec: 600 }] },
      );
      expect(results[0]).toMatchObject({ verdict: "FAIL", scores: [{ code: "TIMEOUT" }] });
    });

    test("a known runtime with no worker is waited for, and the run says so", async () => {
      await (await kit.worker("gpu")).stop();
      const started = await kit.start(someCases(1), { ...judged, runtime: "gpu" });
      expect(started.statusReason).toContain("scorecast worker --runtime gpu");
      await kit.worker("gpu");
      expect((await kit.reach(started)).statusReason).toBeNull();
    });

    test("a subscriber that joins late, drops and comes back sees each case settle once", async () => {
      await kit.worker();
      const gate = held();
      const started = await kit.start(someCases(40), {
        ...judged,
        graders: [{ id: "answer-match" }],
      });
      const seen = [];
      async function follow(after, enough) {
        for await (const update of await scorecardUpdates(
          kit.engine,
          kit.actor,
          started.id,
          after,
        )) {
          for (const { caseId, verdict } of await update.results()) if (verdict) seen.push(caseId);
          if (seen.length >= enough || update.final) return update;
        }
      }

      gate.admit(10);
      await settled(started, 10);
      const first = await follow(null, 10);
      gate.admit(10);
      await settled(started, 20);
      gate.admit(10);
      const second = await follow(`${first.cursor}`, 30);
      expect([second.scorecard.status, second.final]).toEqual(["RUNNING", false]);
      gate.admit();
      const last = await follow(`${second.cursor}`, 41);

      expect(last.final).toBe(true);
      expect(seen.toSorted()).toEqual(
        someCases(40)
          .map(({ id }) => id)
          .toSorted(),
      );
      expect((await follow(`${last.cursor}`, 41)).final).toBe(true);
      await expect(follow(`${last.cursor + 1}`, 41)).rejects.toThrow(/no cursor of this scorecard/);
    });

    test("subscribers share updates, a pause does not end them, and closing one mid-wait returns", async () => {
      const started = await kit.start(someCases(1), judged);
      const [one, two] = await Promise.all(
        [1, 2].map(() => scorecardUpdates(kit.engine, kit.actor, started.id)),
      );
      await Promise.all([one.next(), two.next()]);
      await pauseScorecard(kit.engine, kit.actor, started.id);
      const [first, second] = await Promise.all([one.next(), two.next()]);
      expect(first.value).toBe(second.value);
      expect(first.value).toMatchObject({ final: false, scorecard: { status: "PAUSED" } });

      const waiting = one.next();
      await Promise.all([one.return(), two.return()]);
      expect((await waiting).done).toBe(true);
    });

    test("a dashboard gets the unfinished scorecards, then each change", async () => {
      const waiting = await kit.start(someCases(1), judged);
      const changes = scorecardsChanged(kit.engine, kit.actor);
      expect((await changes.next()).value.map(({ id }) => id)).toEqual([waiting.id]);
      await cancelScorecard(kit.engine, kit.actor, waiting.id);
      expect((await changes.next()).value).toMatchObject([{ id: waiting.id, status: "CANCELLED" }]);
      await changes.return();
    });
  });
});
