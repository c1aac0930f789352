import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createInstallation } from "../support/installation.ts";
import { axeFaults, lacksBrowser, launchBrowser, newPage, overflowOf } from "../web/browser.ts";
import { agentSpans, exportOf, newTraceId } from "./spans.ts";

describe.skipIf(lacksBrowser())("the traces page", () => {
  let installation, api, browser;
  beforeAll(async () => {
    installation = await createInstallation();
    ({ api } = await installation.serve());
    browser = await launchBrowser();
  });
  afterAll(() => Promise.all([browser.close(), installation.close()]));

  test("shows how to send traces, then lets them be read, kept, scored and deleted", async () => {
    const { page, faults } = await newPage(browser, api);
    const click = (name, within = page) =>
      within.getByRole("button", { name, exact: true }).click();
    const dialog = page.getByRole("dialog");
    const rows = page.getByRole("region", { name: "Traces" }).getByRole("row");
    await page.goto("/traces");
    await page.getByText(`${api.url}/v1/traces`).waitFor();

    const tasks = ["Where is my <b>parcel</b>?", "Can I pay by card?", "Do you ship abroad?"];
    const spans = tasks.flatMap((task, at) =>
      agentSpans(newTraceId(), task, `Answer ${at}`, { second: -at }),
    );
    await api.fetch("/v1/traces", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(exportOf(spans)),
    });
    await click("Refresh");
    await click(tasks[0]);
    const drawer = page.getByRole("complementary", { name: "Trace" });
    await drawer.getByText("30 in, 7 out").first().waitFor();
    await page.keyboard.press("j");
    await drawer.getByText("Answer 1").first().waitFor();
    expect(await axeFaults(page)).toEqual([]);
    await page.keyboard.press("Escape");

    await page.getByLabel(`Select ${tasks[2]}`).check();
    await click("Add to dataset");
    await click("Add cases", dialog);
    await page.getByText("Added 1 trace to traces@1.0.0").waitFor();
    await page.getByLabel(`Select ${tasks[2]}`).check();
    await click("Delete selected");
    await click("Delete", dialog);
    await expect.poll(() => rows.count(), { timeout: 30_000 }).toBe(3);

    await page.setViewportSize({ width: 380, height: 800 });
    await page.getByLabel("Select all on this page").check();
    expect(await overflowOf(page)).toBe(0);
    await click("Score");
    await dialog.getByLabel("Add a grader").selectOption("steps");
    await click("Start scorecard", dialog);
    await page.waitForURL(/\/scorecard\?id=/);
    const { scorecards } = await api.query(
      "{ scorecards { nodes { progress { total } plan { dataset { version } } } } }",
    );
    expect(scorecards.nodes).toEqual([
      { progress: { total: 2 }, plan: { dataset: { version: "1.1.0" } } },
    ]);
    expect(faults).toEqual([]);
  });
});
