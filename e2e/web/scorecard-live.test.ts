import { caseInPlace } from "@scorecast/core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { axeFaults, lacksBrowser } from "./browser.ts";
import {
  button,
  card,
  caseIds,
  caseTable,
  doubling,
  eventually,
  recordedRun,
  ruling,
  startWorld,
  textOf,
  valve,
} from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("a scorecard that is running", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  beforeAll(async () => {
    world = await startWorld();
  });
  afterEach(() => Promise.all(world.browser.contexts().map((context) => context.close())));
  afterAll(() => world?.close());

  const shows = (page, text) => page.getByText(text, { exact: true }).waitFor();

  test("rows and figures change without a reload, here and in the list", async () => {
    const allow = valve(world.models);
    const list = await world.open("/");
    await shows(list.page, "No scorecards yet");
    expect(await axeFaults(list.page)).toEqual([]);

    const { id } = await world.client.start(recordedRun("live"));
    const { page, faults } = await world.open(`/scorecard?id=${id}`);
    let loads = 0;
    page.on("load", () => loads++);
    await shows(page, "0 of 60 cases");
    await shows(page, "Live");

    allow((n) => n <= 8);
    await shows(page, "8 of 60 cases");
    await textOf(card(page, "Verdicts")).toMatch(/75%.*6 passed2 failed/);
    await eventually(() => caseTable(page).getByText("Fail", { exact: true }).count()).toBe(2);
    await textOf(list.page.getByRole("row", { name: /live/ })).toMatch(/Running.*8 \/ 60/);
    expect(await axeFaults(page)).toEqual([]);

    allow(() => true);
    await shows(page, "Completed");
    await textOf(card(page, "Verdicts")).toContain("45 passed15 failed");
    await textOf(card(page, "judge:quality")).toMatch(/87.5%.*60 measured.*correct75%tone100%/);
    await eventually(() => caseTable(page).getAttribute("aria-rowcount")).toBe("61");
    await textOf(list.page.getByRole("row", { name: /live/ })).toMatch(/Completed75%/);
    expect([loads, faults, list.faults]).toEqual([0, [], []]);
  });

  test("a gate's range closes in until the run stops, and the rest can be run", async () => {
    const allow = valve(world.models);
    const run = { stopEarly: true, seed: 1, concurrency: 1, gate: { minPassRate: 0.3 } };
    const { id } = await world.client.start({ ...recordedRun("early"), ...run });
    const { page, faults } = await world.open(`/scorecard?id=${id}`);
    const progress = card(page, "Stopping early");
    await textOf(progress).toMatch(/0 cases counted.*at least 30%.*OpenMay end at 0% to 100%/);

    const first = [0, 1, 2, 3, 4].map(
      (place) => 1 + caseInPlace({ total: 60, plan: { trials: 1, seed: 1 } }, place),
    );
    allow((n) => first.includes(n));
    await textOf(progress).toMatch(/5 cases counted.*May end at [1-9]/);
    expect(await axeFaults(page)).toEqual([]);

    allow(() => true);
    await page.getByText(/^Stopped early, after \d+ of 60 cases/).waitFor();
    await textOf(card(page, "Gate")).toContain("2 of 2 checks passed");
    await eventually(() => caseTable(page).getAttribute("aria-rowcount")).toBe("28");
    await button(page, "Run the rest").click();
    await button(page, "Start retry").click();
    await shows(page, "60 of 60 cases");
    expect(faults).toEqual([]);
  });

  test("a late result does not move the rows under a reader", async () => {
    const allow = valve(world.models);
    allow((n) => n !== 1);
    const { id } = await world.client.start({ ...recordedRun("held"), graders: [], limit: 4 });
    const { page } = await world.open(`/scorecard?id=${id}&verdict=PASS`);
    await eventually(() => caseIds(page)).toEqual(["c2", "c3"]);
    await button(page, "c2").hover();
    const place = await button(page, "c2").boundingBox();

    allow(() => true);
    await shows(page, "Completed");
    await eventually(() => caseIds(page)).toEqual(["c2", "c3", "c1"]);
    expect(await button(page, "c2").boundingBox()).toEqual(place);
    // A hand rests on a button for some frames before it clicks.
    await button(page, "Put new results in order").hover();
    await page.evaluate(async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    });
    expect(await caseIds(page)).toEqual(["c2", "c3", "c1"]);
    await button(page, "Put new results in order").click();
    await eventually(() => caseIds(page)).toEqual(["c1", "c2", "c3"]);
  });

  test("it pauses, resumes, is cancelled and is retried by clicks", async () => {
    const allow = valve(world.models);
    allow((n) => n <= 8);
    const { id } = await world.client.start(recordedRun("steered"));
    const { page } = await world.open(`/scorecard?id=${id}`);
    await shows(page, "8 of 60 cases");
    await button(page, "Pause").click();
    await shows(page, "Paused");
    await button(page, "Resume").click();
    await button(page, "Pause").waitFor();
    await button(page, "Cancel").click();
    await button(page, "Cancel run").click();
    await shows(page, "Cancelled");

    allow(() => true);
    await button(page, "Retry").click();
    await button(page, "Start retry").click();
    await shows(page, "60 of 60 cases");
    await textOf(card(page, "Verdicts")).toContain("45 passed15 failed");
    expect(page.url()).not.toContain(id);
  });

  test("the form estimates a run over uploaded outputs, which a budget pauses", async () => {
    world.models.reset(ruling);
    const { page, faults } = await world.open("/new");
    await page.getByLabel("Dataset", { exact: true }).selectOption("sums");
    await page.getByRole("radio", { name: "Recorded outputs" }).click();
    const rows = doubling(60).outputs.map(({ caseId, output }) => `${caseId},${output}`);
    await page.getByLabel("Recorded outputs file").setInputFiles({
      name: "outputs.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(["id,output", ...rows].join("\n")),
    });
    await shows(page, "60 outputs read");
    await page.getByRole("checkbox", { name: "quality" }).check();
    await textOf(card(page, "Estimate")).toMatch(/Cases60Judge calls60.*about \$/);
    expect(await axeFaults(page)).toEqual([]);
    expect(world.models.calls).toBe(0);

    // A call costs $0.0002.
    await page.getByLabel("Budget in USD").fill("0.001");
    await page.getByLabel("Name", { exact: true }).fill("from the form");
    await button(page, "Start scorecard").click();
    await shows(page, "Paused");
    await textOf(page.getByRole("region", { name: "Summary" })).toMatch(/budget/i);
    await button(page, "Resume").click();
    await page.getByLabel("Budget in USD").fill("1");
    await button(page, "Resume run").click();
    await shows(page, "Completed");
    await textOf(card(page, "Verdicts")).toContain("45 passed15 failed");
    expect(faults).toEqual([]);
  });

  test("when the server restarts it says so, catches up, and ends with the right totals", async () => {
    const allow = valve(world.models);
    allow((n) => n <= 20);
    const { id } = await world.client.start(recordedRun("restarted"));
    const { page } = await world.open(`/scorecard?id=${id}`);
    let loads = 0;
    page.on("load", () => loads++);
    await shows(page, "20 of 60 cases");
    // The rows come by a query of their own, which may be answered after the totals.
    await eventually(() => caseIds(page)).toContain("c20");

    await world.server.stop("SIGKILL");
    const connection = page.getByRole("status", { name: "Connection" });
    await textOf(connection).toContain("Connection lost");
    expect(await caseIds(page)).toContain("c20");

    allow(() => true);
    await world.installation.serve(["--port", new URL(world.server.url).port]);
    await textOf(connection).toContain("Live");
    // The embedded database pauses a run that was cut short, so that it never spends unasked.
    await button(page, "Resume").click();
    await shows(page, "Completed");
    await shows(page, "60 of 60 cases");
    await textOf(card(page, "Verdicts")).toContain("45 passed15 failed");
    await eventually(() => caseTable(page).getAttribute("aria-rowcount")).toBe("61");
    expect(loads).toBe(0);
  });
});
