import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Api } from "../../e2e/support/api.ts";
import { lacksChromium, launchChromium } from "../../e2e/support/browser.ts";
import { createInstallation } from "../../e2e/support/installation.ts";
import { newPage } from "../../e2e/web/browser.ts";
import { type Figure, median, ratio } from "./measure.ts";
import { finished, startWorkload } from "./served.ts";
import { benchCase, delays } from "./workload.ts";

const graded = {
  judges: [],
  graders: [{ id: "answer-match", config: { mode: "contains", expect: "refund7" } }],
};
const liveCases = 10_000;

// Notes the longest time for which the page could not have answered a click.
export const watchTasks = `window.longest = 0; new PerformanceObserver((list) => {
  for (const { duration } of list.getEntries()) window.longest = Math.max(window.longest, duration);
}).observe({ type: "longtask" })`;

export async function longestTask(page: Page, work: string, measured: string): Promise<Figure> {
  const longest = await page.evaluate<number>("window.longest");
  // The browser reports no task under 50 ms.
  return { work, measured, value: Math.max(50, longest), unit: "ms", atMost: 200 };
}

export function addOutputs(api: Api, id: string, outputs: object[]) {
  return api.query(
    "mutation ($id: ID!, $outputs: [RecordedOutputInput!]!) { scorecardOutputsAdd(id: $id, outputs: $outputs) { __typename } }",
    { id, outputs },
  );
}

export async function web(): Promise<Figure[]> {
  if (lacksChromium()) return [];
  const site = await createInstallation();
  const browser = await launchChromium();
  try {
    const { api } = await site.serve();
    const { page } = await newPage(browser, api);
    const start = (cases: number, run = {}) =>
      startWorkload(api, site.folder, "http://127.0.0.1/unused", delays(cases, 0), {
        ...graded,
        concurrency: 16,
        ...run,
      });
    const firstRow = () => page.getByText("case 0 wait").first().waitFor();

    async function openingMs(cases: number): Promise<number> {
      const id = await start(cases);
      await finished(api, id);
      return median(7, async () => {
        const started = performance.now();
        await page.goto(`/scorecard?id=${id}`);
        await firstRow();
        return performance.now() - started;
      });
    }
    const small = await openingMs(100);
    const opening = ratio(
      "page opens: 100,000 cases against 100",
      await openingMs(100_000),
      small,
      "ms",
      2,
    );

    const id = await start(liveCases, { open: true, outputsUpload: null });
    await addOutputs(api, id, [
      { caseId: "0", output: `huge ${benchCase(0, 0).output.repeat(8738)}` },
    ]);
    await page.goto(`/scorecard?id=${id}`);
    await firstRow();

    await page.evaluate(watchTasks);
    const started = performance.now();
    for (let from = 1; from < liveCases; from += 100) {
      const numbers = Array.from(
        { length: Math.min(100, liveCases - from) },
        (_, index) => from + index,
      );
      await addOutputs(
        api,
        id,
        numbers.map((n) => ({ caseId: `${n}`, output: benchCase(n, 0).output })),
      );
      await setTimeout(Math.max(0, started + from - performance.now()));
    }
    await page.getByText("10,000 of 10,000 cases").waitFor();
    const rate = (1000 * liveCases) / (performance.now() - started);
    const live = await longestTask(
      page,
      "page's longest task during a run",
      `${rate.toFixed(0)} cases a second`,
    );

    await page.evaluate("window.longest = 0");
    await page.getByText("case 0 wait").first().click();
    await page.getByRole("complementary").getByText("huge").first().waitFor();
    await setTimeout(500);
    return [
      opening,
      live,
      await longestTask(page, "page's longest task on opening a case", "a 5 MB output"),
    ];
  } finally {
    await browser.close();
    await site.close();
  }
}
