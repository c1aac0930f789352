import { setTimeout } from "node:timers/promises";
import { lacksChromium, launchChromium } from "../../e2e/support/browser.ts";
import { createInstallation } from "../../e2e/support/installation.ts";
import { newPage } from "../../e2e/web/browser.ts";
import { type Figure, median, percentile, ratio } from "./measure.ts";
import { finished, startWorkload } from "./served.ts";
import { addOutputs, longestTask, watchTasks } from "./web.ts";
import { benchCase, delays } from "./workload.ts";

const columns = 8;
const cases = Number(process.env.BENCH_GRID_CASES ?? 10_000);
const size = `${columns} runs of ${cases.toLocaleString("en")} cases`;

export async function grid(): Promise<Figure[]> {
  if (lacksChromium()) return [];
  const site = await createInstallation();
  const browser = await launchChromium();
  try {
    const { api } = await site.serve();
    const { page } = await newPage(browser, api);
    const ids: string[] = [];
    // Each run looks for another word, so that their verdicts differ.
    const graders = (at: number) => [
      { id: "answer-match", config: { mode: "contains", expect: `refund${at + 1}` } },
    ];
    for (let at = 0; at < columns; at++) {
      const run = {
        judges: [],
        graders: graders(at),
        concurrency: 16,
        open: true,
        outputsUpload: null,
      };
      ids.push(
        await startWorkload(api, site.folder, "http://127.0.0.1/unused", delays(cases, 0), run),
      );
    }
    // Looks at every frame. Playwright's own waiting backs off to half a second, which would be timed too.
    const showing = (text: string, times = 1) =>
      page.evaluate<void>(`new Promise(function look(done) {
        const text = document.querySelector("main")?.textContent ?? "";
        if (text.split("${text}").length > ${times}) done();
        else requestAnimationFrame(() => look(done));
      })`);
    const shown = (n: number) => showing(`case ${n} wait`);

    await page.goto(`/grid?ids=${ids}`);
    await shown(0);
    await page.evaluate(watchTasks);
    const started = performance.now();
    let running = true;
    async function feed(): Promise<void> {
      for (let from = 0; from < cases; from += 100) {
        const outputs = Array.from({ length: Math.min(100, cases - from) }, (_, at) => ({
          caseId: `${from + at}`,
          output: benchCase(from + at, 0).output,
        }));
        for (const id of ids) await addOutputs(api, id, outputs);
        await setTimeout(Math.max(0, started + columns * from - performance.now()));
      }
      for (const id of ids) {
        await api.query("mutation ($id: ID!) { scorecardClose(id: $id) { __typename } }", { id });
        await finished(api, id);
      }
      running = false;
    }
    const jumps: number[] = [];
    async function scroll(): Promise<void> {
      for (let row = 0; running; await setTimeout(1000)) {
        row = (row + 377) % (cases - 10);
        const from = performance.now();
        await page.evaluate(
          `document.querySelector("table").parentElement.scrollTo(0, ${72 * row})`,
        );
        await shown(row);
        jumps.push(performance.now() - from);
      }
    }
    await Promise.all([feed(), scroll()]);
    const rate = `${((1000 * columns * cases) / (performance.now() - started)).toFixed(0)} cases a second`;
    const live = await longestTask(page, `grid's longest task during ${size}`, rate);

    async function openingMs(address: string, whole: () => Promise<void>): Promise<number> {
      await page.goto("about:blank");
      const from = performance.now();
      await page.goto(address);
      await shown(0);
      await whole();
      return performance.now() - from;
    }
    const one = await median(7, () => openingMs(`/scorecard?id=${ids[0]}`, async () => {}));
    // With every difference shown. The server keeps what it has read, for a minute.
    const differences = () => showing(" paired", columns - 1);
    await page.goto("about:blank");
    await setTimeout(61_000);
    const unread = await openingMs(`/grid?ids=${ids}`, differences);
    const again = await median(7, () => openingMs(`/grid?ids=${ids}`, differences));
    return [
      ratio(`grid opens: ${size} against one scorecard`, again, one, "ms", 2),
      ratio("grid opens, and the server has to read every verdict", unread, one, "ms", 2),
      live,
      {
        work: "grid shows the rows scrolled to, during those runs",
        measured: `the median of ${jumps.length} jumps`,
        value: percentile(jumps, 0.5),
        unit: "ms",
        atMost: 500,
      },
    ];
  } finally {
    await browser.close();
    await site.close();
  }
}
