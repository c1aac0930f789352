import { openEmbedded } from "@scorecast/store";
import pg from "pg";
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

  test("finds failed and failing traces, reads a session, and keeps what a filter finds", async () => {
    const { traces } = await api.query("{ traces { nodes { id } } }");
    const ids = traces.nodes.map(({ id }) => id);
    await api.query("mutation ($ids: [ID!]!) { tracesDelete(ids: $ids) }", { ids });
    const [hours, refund, rude] = [newTraceId(), newTraceId(), newTraceId()];
    const ann = { "user.id": "ann", "session.id": "visit/1" };
    const found = {
      ...ann,
      "retrieval.documents.0.document.id": "faq-7",
      "retrieval.documents.0.document.content": "We open at nine.",
    };
    const [root] = agentSpans(refund, "Refund me", "", { second: 60, attributes: ann });
    const spans = [
      ...agentSpans(hours, "When do you open?", "At nine.", { attributes: found }),
      { ...root, status: { code: 2, message: "The ledger is locked" } },
      ...agentSpans(rude, "Any discount?", "Go away.", {
        second: 3600,
        attributes: { plan: "a=b" },
      }),
    ];
    await api.fetch("/v1/traces", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(exportOf(spans, { "service.version": "2.0" })),
    });
    const embedded = await openEmbedded(installation.env.SCORECAST_DATA_DIR);
    const db = new pg.Client(embedded.connection);
    await db.connect();
    const score = {
      metric: "judge:kind",
      status: "MEASURED",
      value: 0.25,
      pass: false,
      reason: "Rude.",
    };
    await db.query(
      `insert into trace_scores (workspace_id, trace_id, monitor, seq, verdict, scores)
       values ('default', $1, 'shop', 1, 'FAIL', $2)`,
      [rude, JSON.stringify([score])],
    );
    await db.end();
    await embedded.close();

    const { page, faults } = await newPage(browser, api, { timezoneId: "Europe/Berlin" });
    const click = (name) => page.getByRole("button", { name, exact: true }).click();
    const rows = page.getByRole("region", { name: "Traces" }).locator("tbody tr");
    const listed = (...tasks) =>
      expect
        .poll(() => rows.getByRole("button").allTextContents(), { timeout: 30_000 })
        .toEqual(tasks);
    const drawer = page.getByRole("complementary", { name: "Trace" });
    await page.goto("/traces");
    await listed("Any discount?", "Refund me", "When do you open?");
    expect(await rows.nth(0).textContent()).toContain("Failjudge:kind0.25");
    expect(await rows.nth(1).textContent()).toContain("ErrorRefund meThe ledger is locked");
    expect(await rows.nth(1).textContent()).toContain("helpdesk0–1.5 s");

    await rows.getByText("The ledger is locked").click();
    await drawer.getByText("Not reported").waitFor();
    await drawer.getByRole("alert").getByText("The ledger is locked").waitFor();
    expect(await drawer.textContent()).not.toContain("content capture");
    await page.keyboard.press("j");
    await drawer
      .getByRole("listitem")
      .filter({ hasText: "faq-7" })
      .getByText("We open at nine.")
      .waitFor();
    await drawer.getByRole("link", { name: "visit/1" }).click();
    const turns = page.getByRole("list", { name: "Conversation" }).getByRole("listitem");
    await page.getByText("2 turns").waitFor();
    expect(await turns.allTextContents()).toEqual([
      expect.stringMatching(/^ann, .*When do you open\?.*At nine\./),
      expect.stringMatching(/Refund me.*Error.*The ledger is locked/),
    ]);
    expect(await axeFaults(page)).toEqual([]);

    await page.goto(`/traces?trace=${rude}`);
    await drawer.getByText("Rude.").waitFor();
    await click("Attributes");
    await click("Filter by plan is a=b");
    await listed("Any discount?");
    await page.keyboard.press("Escape");
    await click("Remove the filter plan is a=b");

    await click("Filter");
    await page.getByLabel("From").fill("2023-11-14T23:14");
    await page.getByLabel("User").fill("ann");
    await page.getByLabel("Attribute").fill("service.version");
    await page.getByLabel("Its value").fill("2.0");
    expect(await axeFaults(page)).toEqual([]);
    await click("Apply");
    await listed("Refund me");
    await page.reload();
    await listed("Refund me");

    await page.goto("/traces?monitor=shop&verdict=FAIL&add=1");
    await page.getByRole("dialog").getByLabel("Dataset").fill("failures");
    await click("Add cases");
    await page.getByText("Added 1 trace to failures@1.0.0").waitFor();
    await click("Add all to dataset");
    await page.getByRole("dialog").getByLabel("Dataset").fill("failures");
    await click("Add cases");
    await page.getByText("Nothing was added to failures@1.0.0").waitFor();
    await page.setViewportSize({ width: 380, height: 800 });
    expect(await overflowOf(page)).toBe(0);
    expect(faults).toEqual([]);
  });
});
