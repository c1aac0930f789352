import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { dropReplies } from "./bad-network.ts";
import { lacksBrowser } from "./browser.ts";
import { csvFile, field, link, pageFaults } from "./registry-fixtures.ts";
import {
  apply,
  button,
  card,
  caseIds,
  caseTable,
  doubling,
  eventually,
  numberIn,
  recordedRun,
  ruling,
  startWorld,
  textOf,
  valve,
} from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("starting, changing and finding scorecards", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  beforeAll(async () => {
    world = await startWorld();
  });
  afterEach(() => Promise.all(world.browser.contexts().map((context) => context.close())));
  afterAll(() => world?.close());

  const act = (verb, id) =>
    world.server.api.query(`mutation { scorecard${verb}(id: "${id}") { __typename } }`);
  const named = async (name) =>
    (await world.server.api.query(`{ scorecards(name: "${name}") { nodes { id budgetUsd } } }`))
      .scorecards.nodes;
  const graded = (name, more = {}) => ({ ...recordedRun(name), judges: [], ...more });
  const openTitle = (page) => page.getByRole("complementary").getByRole("heading", { level: 2 });

  /** Presses a button twice. The server acts on the first press, but its reply is lost. */
  async function pressTwice(page, name, mutation) {
    const reconnect = await dropReplies(page, mutation);
    await button(page, name).click();
    await page.getByText("cannot be reached").waitFor();
    reconnect();
    const before = page.url();
    await button(page, name).click();
    await eventually(() => page.url()).not.toBe(before);
  }

  test("a run starts once, by its button, on the column that was typed", async () => {
    const { page } = await world.open("/new?dataset=sums");
    await page.getByRole("radio", { name: "Recorded outputs" }).click();
    await field(page, "Recorded outputs file").setInputFiles(
      csvFile("o.csv", "case,output,better\nc1,no,It is 2"),
    );
    await field(page, "Name").fill("typed");
    await button(page, "More options").click();
    await field(page, "Trials").fill("1.5");
    await textOf(card(page, "Estimate").getByRole("alert")).toBe("Trials: Give a whole number.");
    await field(page, "Trials").clear();
    await page.getByText("output from “output”").waitFor();
    await field(page, "Name").press("Enter");
    await button(page, "Columns and layout").click();
    await field(page, "Output column").fill("better");
    await field(page, "Output column").press("Enter");
    await page.getByText("output from “better”").waitFor();
    expect([await named("typed"), await pageFaults(page)]).toEqual([[], []]);

    await pressTwice(page, "Start scorecard", "scorecardStart");
    const [run, ...others] = await named("typed");
    expect([(await world.client.wait(run.id)).verdicts.pass, others]).toEqual([1, []]);
    await button(page, "Re-score").click();
    await pressTwice(page, "Start re-score", "scorecardRescore");
    expect(await named("typed")).toHaveLength(2);
  });

  test("an empty budget is no limit, for a resume and for a retry", async () => {
    world.models.reset(ruling);
    const spent = async (name) => {
      const { id } = await world.client.start({
        ...recordedRun(name),
        limit: 6,
        concurrency: 1,
        budgetUsd: 0.00001,
      });
      await eventually(async () => (await world.client.scorecard(id)).status).toBe("PAUSED");
      return id;
    };
    const { page } = await world.open(`/scorecard?id=${await spent("resumed")}`);
    await button(page, "Resume").click();
    await button(page, "Resume run").click();
    await textOf(page.getByRole("dialog").getByRole("alert")).toMatch(
      /^\S+ is already spent.*higher one\.$/,
    );
    await field(page, "Budget in USD").clear();
    expect(await page.getByRole("dialog").getByRole("alert").count()).toBe(0);
    await button(page, "Resume run").click();
    await page.getByText("6 of 6 cases").waitFor();

    const id = await spent("retried");
    await act("Cancel", id);
    await page.goto(`/scorecard?id=${id}`);
    await button(page, "Retry").click();
    await field(page, "Budget in USD").clear();
    await pressTwice(page, "Start retry", "scorecardRetry");
    await page.getByText("6 of 6 cases").waitFor();
    expect((await named("retried")).map(({ budgetUsd }) => budgetUsd)).toEqual([null, 0.00001]);
  });

  test("a deletion is said on other pages, and costs an unfinished retry nothing", async () => {
    world.models.reset((call) => (numberIn(call) === 1 ? { text: "No verdict" } : ruling(call)));
    const { id } = await world.client.run({ ...recordedRun("parent"), limit: 8, concurrency: 1 });
    const allow = valve(world.models);
    await act("Retry", id);
    const [watcher, { page }] = [
      await world.open(`/scorecard?id=${id}`),
      await world.open(`/scorecard?id=${id}`),
    ];
    await button(watcher.page, "c1").waitFor();
    const [retry] = await named("parent");
    await act("Pause", retry.id);
    await button(page, "Export and more").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await button(page, "Delete scorecard").click();
    await watcher.page.getByText("It was deleted").waitFor();
    allow(() => true);
    await act("Resume", retry.id);
    const { progress } = await world.client.wait(retry.id);
    expect([progress.settled, world.models.requests.map(numberIn)]).toEqual([8, [1]]);
  });

  test("an open case says that its run has paused, and then that it has ended", async () => {
    world.models.reset((call) => (call.number === 1 ? { text: "It is 2" } : new Promise(() => {})));
    const { id } = await world.client.start({
      ...recordedRun("stopped"),
      outputs: null,
      harness: "agent",
      limit: 1,
    });
    const { page } = await world.open(`/scorecard?id=${id}&case=c1`);
    const drawer = page.getByRole("complementary");
    await textOf(drawer).toContain("More scores are to come");
    await act("Pause", id);
    await textOf(drawer).toContain("Paused by");
    await act("Cancel", id);
    await textOf(drawer).toMatch(
      /Unscored.*Cancelled by.*ended before this case was fully scored/s,
    );
  });

  test("j goes on from a linked case deep in a filtered list, and Back closes a case", async () => {
    const { cases, outputs } = doubling(1000);
    const described = cases.map((item) => ({ ...item, metadata: { shop: `north-${item.id}` } }));
    await apply(world.client, { datasets: [{ id: "many", cases: described }] });
    const { id } = await world.client.run(
      graded("deep", { dataset: "many", outputs: outputs.slice(1) }),
    );
    const { page } = await world.open(`/scorecard?id=${id}&verdict=fail&order=desc&case=c100`, {
      viewport: { width: 1280, height: 800 },
    });
    await textOf(openTitle(page)).toBe("c100Fail");
    await page.keyboard.press("j");
    await textOf(openTitle(page)).toBe("c96Fail");

    await page.goto(`/scorecard?id=${id}`);
    const badge = caseTable(page).getByText("Undecided");
    expect(await badge.evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
    await page.setViewportSize({ width: 390, height: 800 });
    const steps = () => page.evaluate("navigation.currentEntry.index");
    const before = await steps();
    await button(page, "c2").click();
    await button(page, "Next case").click();
    await textOf(openTitle(page)).toBe("c3Pass");
    await page.goBack();
    await openTitle(page).waitFor({ state: "detached" });
    await button(page, "c2").click();
    await button(page, "Close").click();
    await eventually(steps).toBe(before);

    await field(page, "Search cases").fill("north-c777 ");
    await eventually(() => caseIds(page)).toEqual(["c777"]);
    for (const search of [" deep ", id, id.slice(0, 8), "MANY"]) {
      await page.goto(`/?${new URLSearchParams({ search })}`);
      await eventually(() => page.locator("tbody a").allInnerTexts()).toEqual([
        expect.stringMatching(/^deep/),
      ]);
    }
  });

  test("a trend has every run of its name, and keeps a re-score off its line", async () => {
    const run = graded("nightly", { limit: 4, outputs: doubling(4).outputs });
    const runs = await Promise.all(Array.from({ length: 70 }, () => world.client.run(run)));
    const id = runs[0]?.id;
    const { scorecardRescore } = await world.server.api.query(`mutation { scorecardRescore(input: {
      id: "${id}", graders: [{ id: "answer-match", not: true }] }) { ... on ScorecardStarted { scorecard { id } } } }`);
    await world.client.wait(scorecardRescore.scorecard.id);
    const { page } = await world.open(`/scorecard?id=${id}`);
    await link(page, "Trend").click();
    const points = card(page, "Trend").getByRole("link");
    await eventually(() => points.count()).toBe(71);
    expect(await points.last().getAttribute("aria-label")).toMatch(
      /25%.*a re-score, measured in another way$/,
    );
    const line = await card(page, "Trend").locator("polyline").getAttribute("points");
    expect(line?.split(" ").map((point) => point.split(",")[1])).toEqual(Array(70).fill("0.25"));
    expect(await pageFaults(page)).toEqual([]);
  });
});
