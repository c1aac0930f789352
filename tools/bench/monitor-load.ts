import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { lacksChromium, launchChromium } from "../../e2e/support/browser.ts";
import { createInstallation } from "../../e2e/support/installation.ts";
import { sendTraces, startMonitors } from "../../e2e/support/monitors.ts";
import { agentSpans, exportOf, newTraceId } from "../../e2e/traces/spans.ts";
import { newPage } from "../../e2e/web/browser.ts";
import { startModelServer, verdictFor } from "../model-server/index.ts";
import { embeddedDatabase } from "../testing/databases.ts";
import { postgresPrograms, startPrivatePostgres } from "../testing/private-postgres.ts";
import { type Figure, percentile, ratio } from "./measure.ts";
import { judgeBundle } from "./workload.ts";

const seconds = Number(process.env.BENCH_MONITOR_SECONDS ?? 300);
const perSecond = Number(process.env.BENCH_MONITOR_RATE ?? 500);
const perExport = 100;
const judgeMs = 200;
const answer = "Your refund is on its way, and reaches your account within five days. ".repeat(6);

// Notes when each failing trace's question first shows on the page.
const watchFailures = `window.shown = {}; new MutationObserver(() => {
  const list = document.querySelector('[aria-label="Newest failures"]');
  for (const [, n] of list?.textContent.matchAll(/question (\\d+)\\./g) ?? []) window.shown[n] ??= Date.now();
}).observe(document.body, { childList: true, subtree: true, characterData: true })`;

/** One server with its worker, on a Postgres server, with the dashboard open all the while. */
export async function monitorLoad(): Promise<Figure[]> {
  if (lacksChromium() || !postgresPrograms) return [];
  const postgres = await startPrivatePostgres();
  const site = await createInstallation(embeddedDatabase, { SCORECAST_DATABASE_URL: postgres.url });
  const browser = await launchChromium();
  const db = new pg.Client(postgres.url);
  // About one trace a second fails, so each stays in the list of failures for a while.
  const failedAt = new Map<string, number>();
  let lastFailure = 0;
  const models = await startModelServer({
    record: false,
    async reply(call) {
      await setTimeout(judgeMs);
      if (Date.now() - lastFailure < 1000) return verdictFor(call, 1);
      lastFailure = Date.now();
      failedAt.set(/question (\d+)\./.exec(call.prompt)?.[1] ?? "", lastFailure);
      return verdictFor(call, 0);
    },
  });
  try {
    const { api } = await site.serve();
    await db.connect();
    const monitor = {
      id: "bench",
      sample: 0.1,
      settleSec: 2,
      judges: ["j"],
      alert: { minPassRate: 0.9 },
    };
    await startMonitors(api, { ...judgeBundle(models.openaiBaseUrl), monitors: [monitor] });
    const { page } = await newPage(browser, api);
    await page.goto("/monitors?id=bench&range=hour");
    await page.getByText("Newest failures").waitFor();
    await page.evaluate(watchFailures);

    const samples: { backlog: number; mib: number }[] = [];
    let sending = true;
    const sampling = (async () => {
      for (; sending; await setTimeout(1000)) {
        const { rows } = await db.query("select count(*)::int as backlog from monitor_queue");
        const metrics = await (await api.fetch("/metrics")).text();
        const bytes = Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]);
        samples.push({ backlog: rows[0].backlog, mib: bytes / 2 ** 20 });
      }
    })();

    const total = perExport * Math.round((seconds * perSecond) / perExport);
    const started = performance.now();
    let sent = 0;
    // Like four exporters, each of which waits for its last answer.
    const exporter = async () => {
      while (sent < total) {
        const first = sent;
        sent += perExport;
        await setTimeout(Math.max(0, started + (1000 * first) / perSecond - performance.now()));
        const spans = Array.from({ length: perExport }, (_, n) =>
          agentSpans(newTraceId(), `question ${first + n}. Where is my refund?`, answer),
        );
        await sendTraces(
          api,
          exportOf(spans.flat(), { "service.version": `1.${(first / perExport) % 2}` }),
        );
      }
    };
    await Promise.all([1, 2, 3, 4].map(exporter));
    const rate = total / Math.max(total / perSecond, (performance.now() - started) / 1000);
    sending = false;
    await sampling;

    const query = `{ monitor(id: "bench") { totals { seen sampled scored waiting } } }`;
    let totals = { seen: 0, sampled: 0, scored: 0, waiting: 0 };
    for (; totals.seen < total || totals.waiting > 0; await setTimeout(1000))
      ({ totals } = (await api.query(query)).monitor);
    assert.deepEqual(
      [totals.seen, totals.scored, models.calls],
      [total, totals.sampled, totals.sampled],
    );
    await setTimeout(2000);
    const shown = await page.evaluate<Record<string, number>>("window.shown");
    const delays = [...failedAt].map(([n, at]) => (shown[n] ?? Infinity) - at);

    // The first fifth is left to warm up.
    const fifth = Math.floor(samples.length / 5);
    const [early, late] = [samples.slice(fifth, 2 * fifth), samples.slice(-fifth)];
    const middle = (some: typeof samples, key: "backlog" | "mib") =>
      percentile(
        some.map((sample) => sample[key]),
        0.5,
      );
    const [backlogBefore, backlogAfter] = [middle(early, "backlog"), middle(late, "backlog")];
    return [
      {
        work: `monitor: traces taken, of ${perSecond} a second for ${seconds} s`,
        measured: `${rate.toFixed(0)} a second; ${totals.scored} of ${total} judged, once each`,
        value: (100 * rate) / perSecond,
        unit: "%",
        atLeast: 99,
      },
      {
        work: "monitor: backlog, last fifth against second",
        measured: `${backlogAfter} traces against ${backlogBefore}, of which ${perSecond * monitor.settleSec} are settling`,
        value: backlogAfter / backlogBefore,
        unit: "×",
        atMost: 1.25,
      },
      ratio(
        "monitor: memory, last fifth against second",
        middle(late, "mib"),
        middle(early, "mib"),
        "MiB",
        1.25,
      ),
      {
        work: "monitor: from a judge's reply to the dashboard, 99th percentile",
        measured: `${delays.length} failures; median ${percentile(delays, 0.5)} ms`,
        value: percentile(delays, 0.99),
        unit: "ms",
        atMost: 2000,
      },
    ];
  } finally {
    await Promise.all([browser.close(), db.end(), site.close()]);
    await Promise.all([models.close(), postgres.stop()]);
  }
}
