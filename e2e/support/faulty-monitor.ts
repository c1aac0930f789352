import { setTimeout } from "node:timers/promises";
import { isSampled } from "@scorecast/engine";
import pg from "pg";
import { expect, onTestFinished, vi } from "vitest";
import { type ModelCall, type ModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { startReceiver } from "../../tools/testing/webhook-receiver.ts";
import { agentSpans, exportOf } from "../traces/spans.ts";
import type { Api } from "./api.ts";
import { sendTraces, startMonitors } from "./monitors.ts";

const sample = 0.5;
const until = <T>(check: () => Promise<T> | T) =>
  vi.waitFor(check, { timeout: 100_000, interval: 200 });
const traceId = (n: number) => (n + 1).toString(16).padStart(32, "0");

const follow = `subscription ($after: String) {
  monitorUpdates(id: "live", after: $after) { cursor scored { traceId } events { kind } }
}`;

/**
 * A monitor, its traffic, a subscriber and a webhook whose receiver is down, all
 * of which go on through whatever happens to the servers until `check`.
 */
export async function faultyMonitor(
  servers: { api: Api }[],
  databaseUrl: string,
  models: ModelServer,
) {
  const apiAt = (attempt: number) => (servers[attempt % servers.length] as { api: Api }).api;
  const receiver = await startReceiver();
  const { webhookCreate } = await apiAt(0).query(
    "mutation ($url: String!) { webhookCreate(url: $url) { ... on WebhookCreated { secret } } }",
    { url: receiver.url },
  );
  await receiver.down();
  const monitor = {
    id: "live",
    sample,
    settleSec: 1,
    judges: ["watch"],
    alert: { minPassRate: 0.9 },
  };
  const judge = { id: "watch", kind: "model", model: "watch", rubric: "Right?" };
  const model = { id: "watch", provider: "openai", model: "m", baseUrl: models.openaiBaseUrl };
  await startMonitors(apiAt(0), { models: [model], judges: [judge], monitors: [monitor] });
  const over = new AbortController();
  onTestFinished(() => over.abort());

  /** Whether each trace's answer is a good one. */
  const good: boolean[] = [];
  async function send(count: number, quality: boolean): Promise<void> {
    const numbers = Array.from({ length: count }, () => good.push(quality) - 1);
    const spans = numbers.flatMap((n) => agentSpans(traceId(n), `question ${n}.`, "An answer."));
    // As an exporter does, it sends them again when it gets no answer.
    for (let attempt = numbers[0] ?? 0; !over.signal.aborted; attempt++, await setTimeout(50))
      if (
        await sendTraces(apiAt(attempt), exportOf(spans)).then(
          () => true,
          () => false,
        )
      )
        return;
  }
  let faulty = true;
  const traffic = (async () => {
    while (faulty && !over.signal.aborted) await send(5, false).then(() => setTimeout(250));
  })();

  const heard = { scored: [] as string[], events: [] as string[] };
  void (async () => {
    for (let after = "0", attempt = 0; !over.signal.aborted; attempt++, await setTimeout(100)) {
      try {
        for await (const { data } of apiAt(attempt).events(follow, { after }, over.signal)) {
          const { cursor, scored, events } = data.monitorUpdates;
          heard.scored.push(...scored.map((each: { traceId: string }) => each.traceId));
          heard.events.push(...events.map((each: { kind: string }) => each.kind));
          after = cursor;
        }
      } catch {
        // The next server is tried.
      }
    }
  })();

  const sampledSoFar = () => [...good.keys()].filter((n) => isSampled(traceId(n), sample));
  const allHeard = () =>
    until(() => expect(heard.scored.length).toBeGreaterThanOrEqual(sampledSoFar().length));
  let calls = 0;
  return {
    /** Undefined for a call that is not the monitor's. */
    reply(call: ModelCall) {
      const n = /question (\d+)\./.exec(call.prompt)?.[1];
      if (n === undefined) return undefined;
      calls += 1;
      return { text: verdictFor(call, Number(good[Number(n)])), delayMs: 400 };
    },

    /** Ends the bad traffic, and lets the app and the receiver recover. */
    async check(api: Api): Promise<void> {
      faulty = false;
      await traffic;
      await allHeard();
      expect(heard.events).toEqual(["STARTED", "ALERT"]);
      await receiver.up();
      onTestFinished(() => receiver.down());
      await send(160, true);
      await allHeard();

      const sampled = sampledSoFar();
      expect([...heard.scored].sort()).toEqual(sampled.map(traceId));
      const db = new pg.Client(databaseUrl);
      await db.connect();
      const { rows } = await db.query("select trace_id, verdict from trace_scores order by 1");
      await db.end();
      expect(rows).toEqual(
        sampled.map((n) => ({ trace_id: traceId(n), verdict: good[n] ? "PASS" : "FAIL" })),
      );

      const pass = sampled.filter((n) => good[n]).length;
      const recount = {
        ...{ seen: good.length, sampled: sampled.length, waiting: 0, coverage: 1 },
        verdicts: { pass, fail: sampled.length - pass, undecided: 0 },
        metrics: [{ measured: sampled.length, passed: pass }],
      };
      const figures =
        "{ seen sampled waiting coverage verdicts { pass fail undecided } metrics { measured passed } }";
      const query = `{ monitor(id: "live") { totals ${figures} window { figures ${figures} } } }`;
      expect((await api.query(query)).monitor).toEqual({
        totals: recount,
        window: { figures: recount },
      });
      // Three faults end calls in flight, of which a worker has at most 12 and a commit's worth.
      expect(calls - sampled.length).toBeLessThanOrEqual(3 * 24);

      const types = () =>
        receiver
          .events(webhookCreate.secret)
          .map(({ type }) => type)
          .sort();
      await until(() =>
        expect(types()).toEqual(["monitor.alert", "monitor.recovered", "scorecard.finished"]),
      );
      over.abort();
    },
  };
}
