import { createInstallation } from "../../e2e/support/installation.ts";
import { startModelServer } from "../model-server/index.ts";
import { embeddedDatabase } from "../testing/databases.ts";
import { postgresPrograms, startPrivatePostgres } from "../testing/private-postgres.ts";
import type { Figure } from "./measure.ts";
import { finished, startWorkload } from "./served.ts";
import { caseOf, delays } from "./workload.ts";

const slots = 8;
const cases = 640;

/** The same run on a Postgres server, with more and more workers of eight slots. */
export async function workers(): Promise<Figure[]> {
  if (!postgresPrograms) {
    console.error("Skipped: scaling across workers needs Postgres's server programs (pg_ctl).");
    return [];
  }
  const postgres = await startPrivatePostgres();
  const site = await createInstallation(embeddedDatabase, { SCORECAST_DATABASE_URL: postgres.url });
  const models = await startModelServer({
    record: false,
    reply: (call) => ({ delayMs: caseOf(call).delayMs }),
  });
  try {
    const { api } = await site.serve(["--no-worker"]);
    let running = 0;
    async function secondsWith(count: number): Promise<number> {
      for (; running < count; running++) await site.worker(["--slots", `${slots}`]);
      const id = await startWorkload(api, site.folder, models.openaiBaseUrl, delays(cases, 500), {
        concurrency: 64,
      });
      const started = performance.now();
      await finished(api, id);
      return (performance.now() - started) / 1000;
    }

    const alone = await secondsWith(1);
    const figures: Figure[] = [];
    for (const count of [2, 4]) {
      const seconds = await secondsWith(count);
      const measured = `${seconds.toFixed(1)} s against ${alone.toFixed(1)} s with one`;
      figures.push({
        work: `${count} workers: share of linear speed-up`,
        measured,
        value: (100 * alone) / seconds / count,
        unit: "%",
        atLeast: 90,
      });
    }
    return figures;
  } finally {
    await site.close();
    await Promise.all([models.close(), postgres.stop()]);
  }
}
