import { type Group, type Score, tallyCase } from "@scorecast/core";
import type { Engine } from "@scorecast/engine";
import { openDatabase } from "@scorecast/store";
import { lacksChromium, launchChromium } from "../../e2e/support/browser.ts";
import { createInstallation } from "../../e2e/support/installation.ts";
import { startMonitors } from "../../e2e/support/monitors.ts";
import { newPage } from "../../e2e/web/browser.ts";
import { changeMonitor } from "../../libs/engine/src/monitors/change-monitor.ts";
import { embeddedDatabase } from "../testing/databases.ts";
import { postgresPrograms, startPrivatePostgres } from "../testing/private-postgres.ts";
import { type Figure, median, ratio } from "./measure.ts";
import { judgeBundle } from "./workload.ts";

const inMonth = Number(process.env.BENCH_MONITOR_TRACES ?? 1_000_000);
const hourMs = 3_600_000;

/**
 * Stores a past that would take too long to live through: a row for each trace and its scores, and
 * the sums through the monitor's own code. One trace in ten fails, and each week has its version.
 */
async function storePast(engine: Engine, name: string, count: number, hours: number) {
  const score = (n: number): Score => ({
    metric: "judge:j",
    status: "MEASURED",
    value: (n % 10) / 9,
    pass: n % 10 > 0,
    reason: "A ruling.",
  });
  await engine.db.query(
    `with trace as (
       insert into traces (workspace_id, id, task, output, stale, bytes)
       select 'default', md5($1 || n), 'question ' || n, 'answer', false, 0 from generate_series(1, $2) as n
       returning id, substr(task, 10)::int as n)
     insert into trace_scores (workspace_id, trace_id, monitor, seq, verdict, scores)
     select 'default', id, $1, n + 1, case when n % 10 > 0 then 'PASS' else 'FAIL' end, $3::jsonb -> (n % 10) from trace`,
    [name, count, JSON.stringify(Array.from({ length: 10 }, (_, n) => [score(n)]))],
  );
  const now = Date.now();
  for (let from = 0; from < count; from += 10_000) {
    await changeMonitor(engine, { workspaceId: "default", name }, async (change) => {
      for (let n = from + 1; n <= Math.min(count, from + 10_000); n++) {
        const ago = hours * hourMs * (1 - n / count);
        const groups: Group[] = [["service.version", `1.${Math.floor(ago / hourMs / 168)}`]];
        const arrivedAt = new Date(now - ago + (ago % 60_000));
        const { counts, tally } = change.sumsOf({ arrivedAt, groups });
        for (const key of ["seen", "sampled", "covered", "calls"] as const) counts[key] += 1;
        tallyCase(tally, [], [{ verdict: n % 10 > 0 ? "PASS" : "FAIL", scores: [score(n)] }]);
      }
      change.monitor.seq = count + 1;
    });
  }
  await engine.db.query("analyze");
}

export async function monitorMonth(): Promise<Figure[]> {
  if (lacksChromium() || !postgresPrograms) return [];
  const postgres = await startPrivatePostgres();
  const site = await createInstallation(embeddedDatabase, { SCORECAST_DATABASE_URL: postgres.url });
  const browser = await launchChromium();
  const db = await openDatabase({ connectionString: postgres.url });
  try {
    const { api } = await site.serve();
    const monitors = ["day", "month"].map((id) => ({ id, judges: ["j"] }));
    await startMonitors(api, { ...judgeBundle("http://127.0.0.1/unused"), monitors });
    const { page } = await newPage(browser, api);
    async function openingMs(range: string, count: number, hours: number): Promise<number> {
      await storePast({ db } as Engine, range, count, hours);
      return median(7, async () => {
        const started = performance.now();
        await page.goto(`/monitors?id=${range}&range=${range}`);
        await page.getByText(`${count.toLocaleString("en")} scored`).waitFor();
        await page.getByRole("list", { name: "Newest failures" }).waitFor();
        return performance.now() - started;
      });
    }
    // The day is timed before the month's rows exist. A range's last step is still under way.
    const day = await openingMs("day", Math.round(inMonth / 30), 23);
    const month = await openingMs("month", inMonth, 29 * 24 - 1);
    const work = `dashboard opens: a month of ${inMonth.toLocaleString("en")} scored traces against a day`;
    return [ratio(work, month, day, "ms", 2)];
  } finally {
    await Promise.all([browser.close(), db.close(), site.close()]);
    await postgres.stop();
  }
}
