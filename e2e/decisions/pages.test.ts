import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { axeFaults, lacksBrowser, overflowOf } from "../web/browser.ts";
import {
  button,
  card,
  doubling,
  eventually,
  recordedRun,
  startWorld,
  textOf,
} from "../web/scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("the pages for decisions", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  let baseline: string;
  let candidate: string;

  // The baseline gets every fourth case wrong. The candidate mends c4, and breaks c41 to c59.
  beforeAll(async () => {
    world = await startWorld();
    const { outputs } = doubling(60);
    const mended = (output: string, n: number) =>
      n === 4 ? "It is 8" : n > 40 ? "<b>No idea</b>" : output;
    ({ id: baseline } = await world.client.run({
      ...recordedRun("main"),
      outputs: outputs.map((each) => ({ ...each, costUsd: 0.02 })),
    }));
    ({ id: candidate } = await world.client.run({
      ...recordedRun("branch"),
      outputs: outputs.map((each, n) => ({
        ...each,
        output: mended(each.output, n + 1),
        costUsd: 0.005,
      })),
    }));
  });
  afterEach(() => Promise.all(world.browser.contexts().map((context) => context.close())));
  afterAll(() => world?.close());

  const rowsOf = (page: Page, table: string) =>
    page.getByRole("region", { name: table }).locator("tbody tr").allTextContents();

  async function expectSound(page: Page, faults: string[]) {
    for (const width of [390, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await overflowOf(page)).toBe(0);
    }
    expect([...faults, ...(await axeFaults(page))]).toEqual([]);
  }

  test("compare says what changed, and shows the regressed and the improved cases", async () => {
    const { page, faults } = await world.open(`/compare?candidate=${candidate}`);
    await page.getByLabel("Baseline", { exact: true }).selectOption(baseline);
    await page.getByRole("heading", { name: "The candidate is worse" }).waitFor();
    // Exact McNemar on 1 against 15: 2 × 17 / 2^16.
    await page.getByText("1 improved, 15 regressed, p = 0.000519").waitFor();
    const pairs = page.getByRole("list", { name: "Pairs" });
    const cases = () => pairs.getByRole("heading").allTextContents();
    expect(await pairs.getByRole("listitem").first().locator("pre").allTextContents()).toEqual([
      "It is 82",
      "<b>No idea</b>",
    ]);
    await expectSound(page, faults);

    await button(page, "Next page").click();
    await eventually(cases).toEqual([54, 55, 57, 58, 59].map((n) => `Case c${n}`));
    await page.getByRole("radio", { name: /Improved/ }).click();
    await eventually(cases).toEqual(["Case c4"]);
    await page.reload();
    await eventually(cases).toEqual(["Case c4"]);
    await button(page, "Swap baseline and candidate").click();
    await page.getByRole("heading", { name: "The candidate is better" }).waitFor();
  });

  test("the leaderboard ranks the runs and plots them against their cost", async () => {
    const { page, faults } = await world.open("/leaderboard");
    await eventually(() => rowsOf(page, "Judged by mini@1.0.0")).toEqual([
      expect.stringMatching(/^1main.*75%.*\$0\.02/),
      expect.stringMatching(/^2branch.*51\.7%.*\$0\.005/),
    ]);
    const points = card(page, "Pass rate against cost").getByRole("link");
    const [first, second] = [await points.first().boundingBox(), await points.last().boundingBox()];
    expect([first.x > second.x, first.y < second.y]).toEqual([true, true]);
    await expectSound(page, faults);

    await page.getByLabel("Rank by").selectOption("answer-match");
    await page.getByRole("heading", { name: "Scored without a judge" }).waitFor();
    await page.reload();
    await eventually(() => rowsOf(page, "Scored without a judge")).toHaveLength(2);
  });

  test("review labels by keyboard without the judge's answer, imports labels, and calibrates", async () => {
    const { page, faults } = await world.open(`/review?id=${baseline}`);
    const ready = async (caseId: string) => {
      await page.getByRole("heading", { name: `Case ${caseId}`, exact: true }).waitFor();
      await page.locator("fieldset[aria-busy=false]").waitFor();
    };
    for (const [n, key] of ["1", "1", "2", "2"].entries()) {
      await ready(`c${n + 1}`);
      await page.keyboard.press(key);
    }
    await ready("c5");
    await page.keyboard.press("k");
    await ready("c4");
    expect(await button(page, "fail").getAttribute("aria-pressed")).toBe("true");
    expect(await page.getByRole("main").textContent()).not.toMatch(/scripted ruling|\d%/);
    await expectSound(page, faults);
    await page.goto(`/review?id=${baseline}`);
    await ready("c5");

    await page.getByRole("tab", { name: "Calibration" }).click();
    await textOf(card(page, "Kappa")).toMatch(/0\.5000.*75%/);
    expect(await rowsOf(page, "Disagreements")).toEqual([expect.stringMatching(/^c3failpass/)]);
    await expectSound(page, faults);

    await button(page, "Import labels").click();
    const upload = async (text: string) => {
      const file = { name: "labels.csv", mimeType: "text/csv", buffer: Buffer.from(text) };
      await page.getByLabel("Table of labels").setInputFiles(file);
      await button(page, "Import").click();
    };
    await upload("case,label\nc7,yes\nc99,no\n");
    await textOf(page.getByRole("dialog").getByRole("alert")).toMatch(/line 3.*no case "c99"/);
    await upload("case,label\nc3,yes\nc8,no\n");
    await textOf(card(page, "Kappa")).toMatch(/1\.0000/);
    expect(await rowsOf(page, "Confusion matrix")).toEqual(["Labelled pass30", "Labelled fail02"]);
  });
});
