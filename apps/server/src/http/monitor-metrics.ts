import { alertSubjects, spentToday } from "@scorecast/core";
import { type Actor, type Engine, getMonitors, monitorTotals } from "@scorecast/engine";
import { Counter, Gauge, type Registry } from "prom-client";

/** Only the monitors of the key's own workspace. Every server gives the same figures. */
export async function addMonitorMetrics(registry: Registry, engine: Engine, actor: Actor) {
  const named = (name: string, help: string, ...labels: string[]) => ({
    name: `scorecast_monitor_${name}`,
    help,
    labelNames: ["monitor", ...labels],
    registers: [registry],
  });
  const started = new Gauge(named("started", "1 while the monitor is started"));
  const seen = new Counter(named("seen_total", "Traces that passed its filter"));
  const sampled = new Counter(named("sampled_total", "Those that were sampled"));
  const scored = new Counter(named("scored_total", "Those that were scored", "verdict"));
  const unscored = new Counter(named("unscored_total", "Those that never will be", "cause"));
  const waiting = new Gauge(named("waiting", "Sampled traces that wait to be scored"));
  const warnings = new Gauge(named("warnings", "Warnings about its figures; see monitor show"));
  const scores = new Counter(named("scores_total", "Scores of each metric", "metric", "status"));
  const passes = new Counter(named("passes_total", "Measured scores that passed", "metric"));
  const means = new Gauge(named("mean", "The mean of all a metric's measured scores", "metric"));
  const spent = new Gauge(named("spent_today_usd", "What scoring has cost since midnight UTC"));
  const firing = new Gauge(named("alert", "1 while an alert lasts", "subject"));

  for (const row of await getMonitors(engine, actor)) {
    const monitor = row.name;
    const totals = await monitorTotals(engine, row);
    started.set({ monitor }, Number(row.plan !== null));
    seen.inc({ monitor }, totals.seen);
    sampled.inc({ monitor }, totals.sampled);
    for (const verdict of ["pass", "fail", "undecided"] as const)
      scored.inc({ monitor, verdict }, totals.verdicts[verdict]);
    for (const [cause, count] of Object.entries(totals.unscored))
      unscored.inc({ monitor, cause }, count);
    waiting.set({ monitor }, totals.waiting);
    warnings.set({ monitor }, totals.warnings.length);
    for (const { metric, mean, passRate, ...counts } of totals.metrics) {
      for (const status of ["measured", "skipped", "errored"] as const)
        scores.inc({ monitor, metric, status }, counts[status]);
      if (passRate !== null) passes.inc({ monitor, metric }, counts.passed);
      if (mean !== null) means.set({ monitor, metric }, mean);
    }
    spent.set({ monitor }, spentToday(row));
    for (const subject of alertSubjects) {
      const lasts = row.plan !== null && row.state.firing.includes(subject);
      firing.set({ monitor, subject: subject.toLowerCase() }, Number(lasts));
    }
  }
}
