import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { axeFaults, lacksBrowser, newPage, overflowOf } from "./browser.ts";
import { field, heading, link } from "./registry-fixtures.ts";
import {
  apply,
  button,
  card,
  caseIds,
  caseTable,
  doubling,
  eventually,
  recordedRun,
  startWorld,
  textOf,
} from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("a finished scorecard", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  let id: string;
  let address: string;
  beforeAll(async () => {
    world = await startWorld();
    ({ id } = await world.client.run({
      ...recordedRun("nightly"),
      judges: ["quality", "absent"],
      gate: { minPassRate: 0.9 },
    }));
    address = `/scorecard?id=${id}`;
  });
  afterEach(() => Promise.all(world.browser.contexts().map((context) => context.close())));
  afterAll(() => world?.close());

  const drawer = (page) => page.getByRole("complementary", { name: "Case" });
  const params = (page) => Object.fromEntries(new URL(page.url()).searchParams);
  const failing = Array.from({ length: 15 }, (_, place) => `c${4 * (place + 1)}`);

  test("a link's token signs in and leaves the address; without one, the form asks in place", async () => {
    const { signInTokenCreate: token } = await world.server.api.query(
      "mutation { signInTokenCreate }",
    );
    const linked = await newPage(world.browser, { url: world.server.url });
    await linked.page.goto(`${address}&token=${token}`);
    await button(linked.page, "c1").waitFor();
    expect(params(linked.page)).toEqual({ id });

    const { page } = await newPage(world.browser, { url: world.server.url });
    await page.goto(address);
    await page.getByLabel("API key").fill("mistyped");
    await button(page, "Sign in").click();
    await eventually(() => page.getByLabel("API key").getAttribute("aria-invalid")).toBe("true");
    expect(await axeFaults(page)).toEqual([]);
    await page.getByLabel("API key").fill(world.server.api.key);
    await button(page, "Sign in").click();
    await button(page, "c1").waitFor();

    await button(page, "default").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await page.getByLabel("API key").waitFor();
  });

  test("filters, sort and the open case survive a reload", async () => {
    const { page } = await world.open(address);
    await button(card(page, "Verdicts"), "15 failed").click();
    await eventually(() => caseIds(page)).toEqual(failing);
    await button(caseTable(page), "Case").click();
    await page.getByLabel("Search cases").fill("twice 4");
    await eventually(() => caseIds(page)).toEqual(["c48", "c44", "c40", "c4"]);
    await button(page, "c44").click();
    expect(params(page)).toEqual({
      id,
      verdict: "FAIL",
      order: "desc",
      text: "twice 4",
      case: "c44",
    });

    await page.reload();
    await eventually(() => caseIds(page)).toEqual(["c48", "c44", "c40", "c4"]);
    await textOf(drawer(page)).toMatch(/What is twice 44\?.*It is 88.*It is -1/);
  });

  test("a bar, a tag, a slice and a metric's header each narrow or order the cases", async () => {
    const { page } = await world.open(address);
    await card(page, "judge:quality")
      .getByRole("button", { name: /: 15 scores/ })
      .click();
    await eventually(() => caseIds(page)).toEqual(failing);
    await button(page, "Filter").click();
    await page.getByLabel("Tag").selectOption("small");
    await eventually(() => caseIds(page)).toEqual(["c4", "c8"]);
    await page.keyboard.press("Escape");

    await page.getByRole("tab", { name: "Slices" }).click();
    await textOf(page.getByRole("row", { name: /small/ })).toMatch(/^small10080%/);
    await button(page, "small").click();
    await button(caseTable(page), "judge:quality").click();
    await eventually(async () => (await caseIds(page)).join()).toBe(
      "c4,c8,c1,c2,c3,c5,c6,c7,c9,c10",
    );
  });

  test("j and k step through the cases, and Esc closes and returns the focus", async () => {
    const { page } = await world.open(address);
    await button(page, "c2").click();
    await drawer(page).waitFor();
    for (const key of "jjk") await page.keyboard.press(key);
    await textOf(drawer(page)).toContain("What is twice 3?");
    await page.keyboard.press("Escape");
    await drawer(page).waitFor({ state: "detached" });
    expect(params(page)).toEqual({ id });
    expect(await page.locator(":focus").textContent()).toMatch(/^c\d$/);

    await page.getByLabel("Search cases").pressSequentially("jk");
    await page.getByText("No case matches").waitFor();
    await eventually(() => params(page)).toEqual({ id, text: "jk" });
  });

  test("on a slow machine, no step is lost to a late render", async () => {
    const { page } = await world.open(address);
    await button(page, "c1").click();
    await drawer(page).waitFor();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    await page.evaluate(async () => {
      for (let step = 0; step < 40; step++) {
        window.dispatchEvent(new KeyboardEvent("keydown", { key: "j" }));
        await new Promise((done) => setTimeout(done, 3 * step));
      }
    });
    await textOf(drawer(page)).toContain("What is twice 41?");
  });

  test("it shows the gate, why scores are missing, and the judge's exact prompt and reply", async () => {
    const { page } = await world.open(address);
    await textOf(card(page, "Gate")).toMatch(/75%.*90%/);
    await textOf(card(page, "Skips and errors")).toMatch(/Judge not found 60 skipped.*absent/);
    await textOf(card(page, "judge:absent")).toContain("–0 measured, 60 skipped");

    await button(page, "c4").click();
    await button(page, "Exact prompt").click();
    await button(page, "Raw reply").click();
    const call = world.models.requests.find(({ prompt }) => prompt.includes("twice 4?"));
    const blocks = await drawer(page).locator("pre").allTextContents();
    expect(blocks).toContain(call?.prompt);
    expect(JSON.parse(blocks.at(-1)).criteria.correct.score).toBe(0);
    await page.getByRole("radio", { name: "Difference" }).click();
    await textOf(drawer(page).locator("pre del")).toBe("8");
  });

  test("it exports its cases, is re-scored, and is compared from the list", async () => {
    const { page } = await world.open(address);
    await button(page, "Export and more").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "Export as JSON Lines" }).click(),
    ]);
    expect((await text(await download.createReadStream())).trim().split("\n")).toHaveLength(60);

    await button(page, "Re-score").click();
    await page.getByRole("checkbox", { name: "absent" }).click();
    await page.getByLabel("Mode").selectOption("last-number");
    expect(await axeFaults(page)).toEqual([]);
    await button(page, "Start re-score").click();
    await eventually(() => params(page).id).not.toBe(id);
    const candidate = params(page).id;
    const { metrics } = await world.client.wait(candidate);
    expect(metrics.filter(({ parent }) => !parent).map(({ metric }) => metric)).toEqual([
      "answer-match",
      "judge:quality",
    ]);

    await page.getByRole("link", { name: "Scorecards" }).click();
    await page.getByRole("link", { name: "All runs of nightly" }).click();
    await eventually(() => card(page, "Trend").getByRole("link").count()).toBe(2);
    for (const box of await page.getByRole("checkbox").all()) await box.check();
    const compare = page.getByRole("link", { name: "Compare selected" });
    expect(await compare.getAttribute("href")).toBe(
      `/compare?baseline=${id}&candidate=${candidate}`,
    );
  });

  test("trials give pass@k, pass^k and the flaky cases", async () => {
    const outputs = ["It is 2", "no"].flatMap((output, trial) => [
      { caseId: "c1", trial, output },
      { caseId: "c2", trial, output: "It is 4" },
    ]);
    const run = await world.client.run({
      ...recordedRun("trials"),
      judges: [],
      outputs,
      trials: 2,
      limit: 2,
    });
    const { page } = await world.open(`/scorecard?id=${run.id}&tab=trials`);
    await textOf(page.getByRole("region", { name: "Pass rates over k trials" })).toContain(
      "175%75%2100%50%",
    );
    await button(page, "c1").click();
    await drawer(page).getByText("It is 2").first().waitFor();
    await button(page, "Next case").click();
    await textOf(drawer(page).getByRole("heading", { level: 2 })).toBe("c1trial 1Fail");
  });

  test("a case shows its trace in order, and its screenshot", async () => {
    const { page, faults } = await world.open("/", { viewport: { width: 640, height: 480 } });
    const screenshot = `data:image/png;base64,${(await page.screenshot()).toString("base64")}`;
    const trace = [
      { type: "tool_call", name: "multiply", arguments: { by: 2 }, durationMs: 1500 },
      { type: "tool_result", name: "multiply", content: "Out of range", isError: true },
    ];
    const outputs = [{ caseId: "c1", output: "No idea", trace, snapshot: { screenshot } }];
    const run = await world.client.run({ ...recordedRun("traced"), judges: [], outputs, limit: 1 });
    await page.goto(`/scorecard?id=${run.id}&case=c1`);
    await textOf(drawer(page).locator("ol")).toMatch(
      /multiplytool call1.5 s.*multiplyfailedOut of range/s,
    );
    const image = page.getByAltText("Screenshot of the final page");
    await eventually(() => image.evaluate((shown) => shown.naturalWidth)).toBe(640);
    expect(faults).toEqual([]);
  });

  test("a script's named scores stand under a bare heading, and a snapshot's link is text", async () => {
    const code = 'console.log(JSON.stringify([{ metric: "words", value: 3 }]))';
    const snapshot = { files: { latest: { link: "notes.txt" }, "notes.txt": "Done" } };
    const run = await world.client.run({
      ...recordedRun("shaped"),
      graders: [
        { id: "script", name: "shape", config: { language: "node", code, sandbox: false } },
      ],
      judges: [],
      outputs: [{ caseId: "c1", output: "It is 2", snapshot }],
      limit: 1,
    });
    const { page } = await world.open(`/scorecard?id=${run.id}&case=c1`);
    await drawer(page).getByText("latest").click();
    await textOf(drawer(page)).toContain("Link tonotes.txt");
    await page.keyboard.press("Escape");
    await eventually(() => card(page, "shape").innerText()).toMatch(/^shape\s+words\s+3$/);
    await textOf(caseTable(page).locator("thead")).toMatch(/Outputshape:words$/);
  });

  test("a judge is tried on one of its cases, with the stored output", async () => {
    const { page } = await world.open("/registry?kind=judge&name=quality&tab=try");
    await field(page, "Case from").selectOption(JSON.stringify({ scorecardId: id }));
    await field(page, "Case").selectOption({ label: "c4 (fail): What is twice 4?" });
    const preview = await page.locator("pre", { hasText: "It is -1" }).textContent();
    await button(page, "Try it").click();
    await textOf(page.getByRole("region", { name: "Result" })).toContain("A scripted ruling.");
    expect(world.models.requests.at(-1)?.prompt).toBe(preview);
  });

  test("the list is searched and paged, loses what is deleted, and can be left", async () => {
    const { outputs } = doubling(1);
    const run = (name) => world.client.run({ ...recordedRun(name), judges: [], outputs, limit: 1 });
    await run("batch first");
    await Promise.all(Array.from({ length: 50 }, (_, place) => run(`batch ${place}`)));
    const { page, faults } = await world.open("/");
    const rows = page.locator("tbody tr");
    await field(page, "Search scorecards").fill("batch");
    await eventually(() => params(page)).toEqual({ search: "batch" });
    await eventually(() => rows.count()).toBe(50);
    await button(page, "Next page").click();
    await eventually(() => rows.count()).toBe(1);
    await link(page, "batch first").click();
    await button(page, "Export and more").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await button(page, "Delete scorecard").click();
    await field(page, "Search scorecards").fill("batch first");
    await page.getByText("No scorecard matches").waitFor();
    await link(page, "Settings").click();
    await heading(page, "Settings").waitFor();
    expect(faults).toEqual([]);
  });

  test("of many cases only those near the view are read, and 18 or more fit the screen", async () => {
    const { cases, outputs } = doubling(2000);
    await apply(world.client, { datasets: [{ id: "many", cases }] });
    const run = await world.client.run({
      dataset: "many",
      outputs,
      graders: [{ id: "answer-match" }],
      concurrency: 64,
    });
    const { page } = await newPage(world.browser, world.server.api);
    let rowsAsked = 0;
    page.on("request", (request) => {
      if (request.postData()?.includes("CaseRows"))
        rowsAsked += request.postDataJSON().variables.first;
    });
    await page.goto(`/scorecard?id=${run.id}`);
    const { y, height } = await button(page, "c18").boundingBox();
    const frame = await caseTable(page).locator("..").boundingBox();
    expect(y + height).toBeLessThan(Math.min(900, frame.y + frame.height));

    await caseTable(page)
      .locator("..")
      .evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await button(page, "c2000").waitFor();
    expect((await caseIds(page)).length).toBeLessThan(50);
    expect(rowsAsked).toBeLessThan(400);

    await page.goto(`/scorecard?id=${run.id}&case=c1200`);
    await textOf(caseTable(page).locator("[aria-current]")).toContain("twice 1200?");
  });

  test("markup in anyone's text shows as text, and a 5 MB output is cut", async () => {
    const markup = '<img src="/pixel.png"><script>document.title = "ran"</script><b>bold</b>';
    const cases = [
      { id: markup, task: markup, expected: markup, tags: [markup], metadata: { note: markup } },
      { id: "long", task: "Say a lot", expected: "little" },
    ];
    await apply(world.client, { datasets: [{ id: "markup", cases }] });
    world.models.reset(() => markup);
    const run = await world.client.run({
      ...recordedRun(markup),
      dataset: "markup",
      outputs: [
        {
          caseId: markup,
          output: markup,
          trace: [{ type: "tool_call", name: markup, arguments: { markup } }],
          snapshot: { dom: markup, url: markup },
        },
        { caseId: "long", output: `${"word ".repeat(1_000_000)}the end` },
      ],
    });
    const { page, faults } = await world.open(`/scorecard?id=${run.id}`);
    await button(caseTable(page), markup).click();
    for (const name of ["DOM", "Raw reply", "Metadata"]) await button(page, name).click();
    expect(await drawer(page).getByText(markup, { exact: true }).count()).toBeGreaterThanOrEqual(7);
    expect(await page.locator("main :is(img, script, b)").count()).toBe(0);
    expect(await page.title()).toBe(`${markup} · Scorecast`);

    await button(page, "Next case").click();
    await drawer(page).getByText("5,000,007 characters.").waitFor();
    await page.getByRole("radio", { name: "Difference" }).click();
    await textOf(drawer(page).locator("pre ins").last()).toContain("the end");
    expect((await drawer(page).textContent()).length).toBeLessThan(30_000);

    const response = await page.goto("/");
    await page.getByRole("link", { name: markup }).waitFor();
    expect(response.headers()["content-security-policy"]).toMatch(/script-src(?![^;]*unsafe)/);
    expect(faults).toEqual([]);
  });

  test.each([1280, 390])(
    "at %i pixels no page overflows, and axe finds no serious fault",
    async (width) => {
      const { page, faults } = await newPage(world.browser, world.server.api, {
        viewport: { width, height: 800 },
      });
      const pages = {
        "/?name=nightly": "Gate failed",
        "/new?dataset=sums&harness=agent": "Judge calls",
        [address]: "What is twice 1?",
        [`${address}&case=c4&view=difference`]: "Exact prompt",
        [`${address}&tab=slices`]: "small",
        [`${address}&tab=plan`]: "Concurrency",
        "/scorecard?id=nothing": "There is no such scorecard",
      };
      for (const [path, sign] of Object.entries(pages)) {
        await page.goto(path);
        await page.getByText(sign).first().waitFor();
        expect([path, await overflowOf(page), await axeFaults(page)]).toEqual([path, 0, []]);
      }
      expect(faults).toEqual([]);
    },
  );
});
