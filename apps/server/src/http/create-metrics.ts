import type { ServerResponse } from "node:http";
import type { Actor, Engine } from "@scorecast/engine";
import { activeRuns, knownRuntimes, listWorkers } from "@scorecast/store";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Subscriptions } from "../graphql/subscriptions.ts";
import { addMonitorMetrics } from "./monitor-metrics.ts";
import type { RequestCounts } from "./request-counts.ts";

/** Answers a Prometheus scrape. Any key may read it, so it tells nothing of other workspaces. */
export function createMetrics(
  engine: Engine,
  requests: RequestCounts,
  subscriptions: Subscriptions,
) {
  const { db } = engine;
  const processMetrics = new Registry();
  collectDefaultMetrics({ register: processMetrics });

  return async (actor: Actor, response: ServerResponse): Promise<void> => {
    const [runtimes, workers, runs] = await Promise.all([
      knownRuntimes(db),
      listWorkers(db),
      activeRuns(db),
    ]);
    const registry = Registry.merge([processMetrics]);
    const named = (name: string, help: string, ...labelNames: string[]) => ({
      name: `scorecast_${name}`,
      help,
      labelNames,
      registers: [registry],
    });

    const count = new Counter(named("http_requests_total", "Requests answered", "route", "status"));
    const time = new Counter(
      named("http_request_seconds_total", "Time spent on them", "route", "status"),
    );
    for (const { labels, requests: answered, seconds } of requests.values()) {
      count.inc(labels, answered);
      time.inc(labels, seconds);
    }
    const { executed, delivered } = subscriptions.totals;
    new Gauge(named("subscriptions", "Subscriptions open on this server")).set(subscriptions.open);
    new Counter(named("updates_executed_total", "Subscription updates executed")).inc(executed);
    new Counter(named("updates_delivered_total", "Updates handed to subscribers")).inc(delivered);

    const alive = new Gauge(named("workers", "Workers of the installation", "runtime"));
    const capacity = new Gauge(named("worker_slots", "Their slots", "runtime"));
    // An alert can fire on a zero, but not on a series that is gone.
    for (const runtime of runtimes)
      for (const gauge of [alive, capacity]) gauge.set({ runtime }, 0);
    for (const { runtime, slots } of workers) {
      alive.inc({ runtime });
      capacity.inc({ runtime }, slots);
    }
    const active = new Gauge(named("active_scorecards", "Scorecards under way"));
    const jobs = new Gauge(named("jobs", "Their jobs, waiting or running"));
    active.set(runs.length);
    for (const { work } of runs) jobs.inc(Object.keys(work.tickets).length);

    await addMonitorMetrics(registry, engine, actor);

    const text = await registry.metrics();
    response.writeHead(200, { "content-type": registry.contentType }).end(text);
  };
}
