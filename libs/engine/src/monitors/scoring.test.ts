import {
  applyBundle,
  clearMonitor,
  deleteTraces,
  isSampled,
  monitorFailures,
  monitorNotice,
  monitorUpdates,
  startMonitor,
  stopMonitor,
  windowGroups,
  windowOf,
  windowSeries,
} from "@scorecast/engine";
import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { monitorKit } from "../../../../tools/testing/monitor-kit.ts";
import { answered, times } from "../../../../tools/testing/otlp-traces.ts";
import { someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import { commitScores } from "./commit-scores.ts";

describe.each(databases.filter(({ skip }) => !skip))(
  "monitors on the $name database",
  (database) => {
    const kit = monitorKit(database);
    const good = (count, options?) => times(count, () => answered("fine", options));

    test("each sampled trace that passes the filter is scored once, in every range and group", async () => {
      const filter = { service: "shop", attributes: { env: "prod" } };
      const id = await kit.monitor({ filter, sample: 0.5 });
      await Promise.all([kit.scorer(4), kit.scorer(4)]);
      const traces = times(120, (n) =>
        answered(n % 4 ? "fine" : "so wrong", {
          id: (n + 1).toString(16).padStart(32, "0"),
          attributes: {
            env: "prod",
            ...(n >= 20 && { "service.version": n % 2 ? "odd" : "even" }),
          },
        }),
      );
      await kit.send([
        ...traces,
        ...good(5, { attributes: { env: "staging" } }),
        ...good(5, { service: "other", attributes: { env: "prod" } }),
      ]);
      const sampled = [...traces.keys()].filter((n) => isSampled(traces[n].id, 0.5));
      const fail = sampled.filter((n) => n % 4 === 0).length;
      expect(Math.abs(sampled.length - 60)).toBeLessThan(15);
      const totals = await kit.totalsReach(id, { seen: 120, scored: sampled.length });

      // A repeated export, and a span that comes after the score.
      const late = answered("fine", { id: traces[sampled[0]].id, spanId: "2".repeat(16) });
      const marker = answered("fine", {
        service: "shop",
        attributes: { env: "prod" },
        id: "f".repeat(32),
      });
      await kit.send([...traces, late, marker]);
      const more = Number(isSampled(marker.id, 0.5));
      const after = await kit.totalsReach(id, { seen: 121, scored: sampled.length + more });
      expect(kit.models.calls).toBe(sampled.length + more);
      expect(totals).toMatchObject({
        sampled: sampled.length,
        waiting: 0,
        coverage: 1,
        costUsd: expect.closeTo(sampled.length * 0.001, 9),
        verdicts: { pass: sampled.length - fail, fail, undecided: 0 },
        metrics: [{ metric: "judge:j", measured: sampled.length, passed: sampled.length - fail }],
      });

      const monitor = await kit.readMonitor(id);
      for (const range of ["TEN_MINUTES", "HOUR", "DAY", "WEEK", "MONTH"]) {
        const series = await windowSeries(kit.engine, windowOf(monitor, range));
        expect(series.figures).toEqual({ ...after, costUsd: expect.closeTo(after.costUsd, 9) });
        expect(series.points().reduce((sum, { figures }) => sum + figures.seen, 0)).toBe(121);
      }
      const groups = await windowGroups(kit.engine, windowOf(monitor, "DAY"), "service.version");
      const byValue = Object.fromEntries(groups.map(({ value, figures }) => [value, figures]));
      expect(byValue).toMatchObject({
        odd: { seen: 50, verdicts: { fail: 0 } },
        even: {
          seen: 50,
          verdicts: { fail: sampled.filter((n) => n >= 20 && n % 4 === 0).length },
        },
        "(not set)": { seen: 21 },
      });
      expect(await monitorFailures(kit.engine, monitor, 100)).toHaveLength(fail);
    });

    test("a trace waits until it is quiet, and is scored with all its spans", async () => {
      const id = await kit.monitor({ settleSec: 600 });
      await kit.scorer();
      const [early, quiet] = await kit.send([answered("fine"), answered("fine")]);
      const { db } = kit.engine;
      await db.query("update traces set received_at = now() - interval '11 minutes'");
      await kit.send([answered("so wrong", { id: early, spanId: "2".repeat(16) })]);
      await db.query("update monitor_queue set due_at = now() - interval '11 minutes'");
      await kit.totalsReach(id, { seen: 1, scored: 1 });
      expect(kit.models.requests[0].prompt).toContain(quiet);

      await db.query("update traces set received_at = now() - interval '11 minutes'");
      await db.query("update monitor_queue set due_at = now() - interval '11 minutes'");
      await kit.totalsReach(id, { seen: 2, verdicts: { pass: 1, fail: 1 } });
    });

    test("an app that fails without an answer fails, and one that records none is undecided", async () => {
      const id = await kit.monitor();
      await kit.scorer();
      await kit.send([answered("", { error: "Out of memory" }), answered("")]);
      const { causes } = await kit.totalsReach(id, {
        coverage: 0.5,
        verdicts: { fail: 1, undecided: 1 },
        warnings: [expect.stringMatching(/too low.* between 0% and 50%/)],
      });
      expect(causes.map(({ code }) => code).sort()).toEqual(["HARNESS_FAILED", "NO_OUTPUT"]);
      expect(kit.models.calls).toBe(0);
    });

    test("the day's budget holds, what it leaves is counted, and the next day goes on", async () => {
      const id = await kit.monitor({ budgetUsdPerDay: 0.005, alert: {} });
      await kit.scorer();
      await kit.send(good(30));
      await kit.totalsReach(id, {
        sampled: 30,
        scored: 5,
        unscored: { budget: 25 },
        coverage: 5 / 30,
      });
      expect(kit.models.calls).toBe(5);
      expect(await monitorNotice(kit.engine, await kit.readMonitor(id))).toMatch(
        /budget of \$0.005 is spent/,
      );

      await kit.engine.db.query(
        "update monitors set state = jsonb_set(state::jsonb, '{spend,day}', '1')",
      );
      await kit.send(good(2));
      await kit.totalsReach(id, { scored: 7 });
      expect((await kit.events(id)).slice(1)).toMatchObject([
        { kind: "ALERT", subject: "COVERAGE", endedAt: expect.any(Date) },
        { kind: "RECOVERED", subject: "COVERAGE" },
      ]);
    });

    test("what a backlog, a deletion or a stop leaves unscored is counted", async () => {
      const id = await kit.monitor();
      const ids = await kit.send(good(6));
      await kit.totalsReach(id, { waiting: 6, coverage: null });
      expect(await monitorNotice(kit.engine, await kit.readMonitor(id))).toMatch(/No worker/);
      await kit.engine.db.query(
        "update monitor_queue set due_at = now() - interval '11 minutes' where trace_id = any($1)",
        [ids.slice(0, 3)],
      );
      await kit.totalsReach(id, { waiting: 3, unscored: { backlog: 3 } });

      await deleteTraces(kit.engine, kit.actor, [ids[3]]);
      const worker = await kit.scorer();
      await kit.totalsReach(id, { scored: 2, unscored: { deleted: 1 } });
      await worker.stop();
      await kit.send(good(4));
      await kit.totalsReach(id, { waiting: 4 });
      await expect(clearMonitor(kit.engine, kit.actor, id)).rejects.toThrow(/Stop it first/);
      await stopMonitor(kit.engine, kit.actor, id);
      await kit.send(good(4));
      await kit.totalsReach(id, {
        seen: 10,
        scored: 2,
        waiting: 0,
        unscored: { stopped: 4 },
        coverage: 0.2,
      });

      await clearMonitor(kit.engine, kit.actor, id);
      await kit.totalsReach(id, { seen: 0 });
      expect(
        await kit.engine.db.query("select from trace_scores where monitor = $1", [id]),
      ).toEqual([]);
    });

    test("a stopping worker hands its traces back, and its late results count for nothing", async () => {
      const id = await kit.monitor();
      kit.models.reply = () => ({ hang: true });
      const first = await kit.scorer();
      const [traceId] = await kit.send(good(3));
      await until(() => expect(kit.models.inFlight).toBe(3));
      await first.stop();

      const replies = turnstile();
      kit.models.reset(replies.pass);
      await kit.scorer();
      await until(() => expect(kit.models.inFlight).toBe(3));
      const result = { traceId, verdict: "FAIL", covered: true, reason: "", scores: [] };
      const spend = { calls: 1, unpricedCalls: 0, costUsd: 1 };
      const attempts = [{ traceId, result, spend, versions: [] }];
      await commitScores(kit.engine, await kit.readMonitor(id), { workerId: first.id, attempts });
      replies.admit();
      await kit.totalsReach(id, { scored: 3, waiting: 0, verdicts: { pass: 3, fail: 0 } });
    });

    test("a monitor whose provider hangs holds up no run, no other monitor and no spans", async () => {
      kit.models.reply = (call) =>
        call.prompt.includes("stuck") ? { hang: true } : verdictFor(call);
      await kit.monitor({ filter: { service: "slow" } });
      const other = await kit.monitor({ filter: { service: "shop" } });
      await kit.scorer(2);
      await kit.send(times(50, () => answered("stuck", { service: "slow" })));
      await until(() => expect(kit.models.inFlight).toBe(2));

      await kit.send(good(3));
      expect((await kit.run(someCases(5), { judges: ["j"] })).verdicts.pass).toBe(5);
      await kit.totalsReach(other, { scored: 3 });
    });

    test("a subscriber gets each score and event once, across a reconnect", async () => {
      const id = await kit.monitor();
      await kit.scorer();
      const seen = [];
      async function follow(after, count) {
        for await (const update of await monitorUpdates(kit.engine, kit.actor, id, after)) {
          seen.push(...(await update.scored()).map(({ traceId }) => traceId));
          seen.push(...(await update.events()).map(({ kind }) => kind));
          if (seen.length >= count) return `${update.cursor}`;
        }
      }
      const early = await kit.send(good(10));
      const cursor = await follow("0", 11);
      const graded = { id, graders: [{ id: "latency" }], settleSec: 0 };
      await applyBundle(kit.engine, kit.actor, { monitors: [graded] });
      await startMonitor(kit.engine, kit.actor, { ref: id });
      const missed = await kit.send(good(210));
      await kit.totalsReach(id, {
        scored: 220,
        metrics: [{ metric: "latency" }, { metric: "judge:j" }],
      });
      await follow(cursor, 222);
      expect(seen.sort()).toEqual([...early, ...missed, "CHANGED", "STARTED"].sort());
      await expect(monitorUpdates(kit.engine, kit.actor, id, "99999")).rejects.toThrow(/no cursor/);
    });
  },
);
