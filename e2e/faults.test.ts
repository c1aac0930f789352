import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startModelServer, verdictFor } from "../tools/model-server/index.ts";
import { embeddedDatabase } from "../tools/testing/databases.ts";
import { lacks } from "../tools/testing/needs.ts";
import { postgresPrograms, startPrivatePostgres } from "../tools/testing/private-postgres.ts";
import { turnstile } from "../tools/testing/run-kit.ts";
import { faultyMonitor } from "./support/faulty-monitor.ts";
import { createInstallation } from "./support/installation.ts";

const total = 2000;
const concurrency = 24;
const scoreOf = (n) => (n % 10) / 10;
const until = (check) => vi.waitFor(check, { timeout: 100_000, interval: 20 });

const follow = `subscription ($id: ID!, $after: String) {
  scorecardUpdates(id: $id, after: $after) { cursor final results { caseId settled } }
}`;

describe.skipIf(lacks("Postgres's server programs (pg_ctl)", postgresPrograms))(
  "under faults",
  () => {
    test("two servers and three workers score every case and sampled trace once", {
      timeout: 240_000,
    }, async () => {
      const postgres = await startPrivatePostgres();
      const models = await startModelServer({ record: false });
      const site = await createInstallation(embeddedDatabase, {
        SCORECAST_DATABASE_URL: postgres.url,
        SCORECAST_WORKER_TIMEOUT_SEC: "3",
      });
      onTestFinished(async () => {
        await site.close();
        await Promise.all([models.close(), postgres.stop()]);
      });

      // They all start at once on the empty database, so they race to migrate it too.
      const startWorker = () => site.worker(["--slots", "12"]);
      const [servers, workers] = await Promise.all([
        Promise.all([1, 2].map(() => site.serve(["--no-worker"]))),
        Promise.all([1, 2, 3].map(startWorker)),
      ]);

      const calls = Array.from({ length: total }, () => 0);
      const settledOnce = new Set();
      const calledAfterCommit = [];
      const monitor = await faultyMonitor(servers, postgres.url, models);
      let hold: ReturnType<typeof turnstile> | undefined;
      models.reply = async (call) => {
        const ofTrace = monitor.reply(call);
        if (ofTrace) return ofTrace;
        const n = Number(/task (\d+)\./.exec(call.prompt)[1]);
        calls[n] += 1;
        if (settledOnce.has(`${n}`)) calledAfterCommit.push(n);
        await hold?.pass();
        return { text: verdictFor(call, scoreOf(n)), delayMs: 400 };
      };

      const cases = Array.from({ length: total }, (_, n) => ({
        id: `${n}`,
        task: `task ${n}.`,
        expected: "yes",
      }));
      const { evalStart } = await servers[0].api.query(
        `mutation ($bundle: JSON!, $run: ScorecardStartInput!) {
        evalStart(bundle: $bundle, runs: [$run]) { ... on EvalStarted { scorecards { id } } }
      }`,
        {
          bundle: {
            datasets: [{ id: "d", cases }],
            models: [{ id: "m", provider: "openai", model: "m", baseUrl: models.openaiBaseUrl }],
            judges: [{ id: "j", kind: "model", model: "m", rubric: "Right?" }],
          },
          run: {
            dataset: "d",
            graders: [{ id: "answer-match" }],
            judges: ["j"],
            concurrency,
            cache: false,
            outputs: cases.map(({ id }, n) => ({ caseId: id, output: n % 4 ? "yes" : "no" })),
          },
        },
      );
      const [{ id }] = evalStart.scorecards;

      /** Moves to the next server, with its cursor, whenever its connection fails. */
      async function subscribe(first) {
        const seen = [];
        for (let after = null, attempt = first; ; attempt++) {
          const socket = servers[attempt % 2].api.socket();
          try {
            for await (const { data } of socket.iterate({
              query: follow,
              variables: { id, after },
            })) {
              const { cursor, final, results } = data.scorecardUpdates;
              for (const { caseId } of results.filter(({ settled }) => settled)) {
                seen.push(Number(caseId));
                settledOnce.add(caseId);
              }
              if (final) return seen;
              after = cursor;
            }
          } catch {
            await new Promise((resolve) => setTimeout(resolve, 100));
          } finally {
            socket.dispose().catch(() => {});
          }
        }
      }
      const subscribers = [subscribe(0), subscribe(1)];

      const liveWorkers = async () =>
        (await servers[1].api.query("{ runtimes { workers { id } } }")).runtimes[0].workers;
      async function killWorker(index) {
        await workers[index].stop("SIGKILL");
        workers[index] = await startWorker();
      }
      const faults = [
        () => killWorker(0),
        () => killWorker(1),
        () => servers[0].stop("SIGKILL"),
        () => postgres.restart(),
        async () => {
          await until(async () => expect(await liveWorkers()).toHaveLength(3));
          // Every job waits for a reply, or the thaw would deliver a burst of half-sent calls.
          hold = turnstile();
          await until(() => expect(hold.held).toBeGreaterThanOrEqual(concurrency));
          workers[2].signal("SIGSTOP");
          hold.admit();
          await until(async () => expect(await liveWorkers()).toHaveLength(2));
          const before = settledOnce.size;
          await until(() => expect(settledOnce.size).toBeGreaterThan(before + 100));
          workers[2].signal("SIGCONT");
        },
      ];
      const seed = Number(process.env.FAULT_SEED ?? 8);
      const [order] = fc.sample(fc.shuffledSubarray(faults, { minLength: faults.length }), {
        seed,
        numRuns: 1,
      });
      for (const [index, fault] of order.entries()) {
        await until(() => expect(settledOnce.size).toBeGreaterThan(100 + index * 250));
        expect(settledOnce.size, "the run is still going").toBeLessThan(total);
        await fault();
      }

      const everyCase = cases.map((_, n) => n);
      for (const seen of await Promise.all(subscribers))
        expect(seen.sort((a, b) => a - b)).toEqual(everyCase);

      const { api } = servers[1];
      const { scorecard } = await api.query(
        `query ($id: ID!) { scorecard(id: $id) {
        status progress { settled } verdicts { pass fail undecided } metrics { metric measured mean passRate }
      } }`,
        { id },
      );
      const lines = (await (await api.fetch(`/api/scorecards/${id}/cases?format=jsonl`)).text())
        .trim()
        .split("\n");
      expect(lines.map((line) => JSON.parse(line).scores.map(({ value }) => value))).toEqual(
        everyCase.map((n) => [n % 4 ? 1 : 0, scoreOf(n)]),
      );
      expect(scorecard).toEqual({
        status: "COMPLETED",
        progress: { settled: total },
        verdicts: { pass: 1500, fail: 500, undecided: 0 },
        metrics: [
          { metric: "answer-match", measured: total, mean: 0.75, passRate: 0.75 },
          { metric: "judge:j", measured: total, mean: expect.closeTo(0.45, 9), passRate: 0.5 },
        ],
      });

      // A call that was just leaving the worker when it froze arrives at the thaw.
      expect(calledAfterCommit.length).toBeLessThanOrEqual(2);
      // Four faults reach workers. Each may cost a job its call in flight, and one not yet committed.
      expect(calls.reduce((sum, count) => sum + count - 1, 0)).toBeLessThanOrEqual(
        4 * 2 * concurrency,
      );
      await monitor.check(api);
    });
  },
);
