import { spawn } from "node:child_process";
import { join } from "node:path";
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
} from "vitest";
import { verdictFor } from "../../tools/model-server/index.ts";
import { clearOfMidnight } from "../../tools/testing/monitor-kit.ts";
import { answered, times } from "../../tools/testing/otlp-traces.ts";
import { withJson } from "../cli/project.ts";
import { checkout, runCli, startCli } from "../support/cli.ts";
import { sendTraces, startMonitors } from "../support/monitors.ts";
import { lacksBrowser } from "./browser.ts";
import {
  field,
  link,
  markup,
  moveTag,
  newKey,
  pageFaults,
  startTeamServer,
} from "./registry-fixtures.ts";
import { apply, button, card, eventually, textOf } from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("monitors", () => {
  let team: Awaited<ReturnType<typeof startTeamServer>>;
  beforeAll(async () => {
    team = await startTeamServer();
    team.models.reply = (call) => verdictFor(call, call.prompt.includes("so wrong") ? 0 : 1);
  });
  beforeEach(clearOfMidnight);
  afterEach(() => Promise.all(team.browser.contexts().map((context) => context.close())));
  afterAll(() => team?.close());

  const judging = (version = "1") => ({
    models: [
      {
        id: "m",
        provider: "openai",
        model: "m",
        baseUrl: team.models.openaiBaseUrl,
        price: { input: 10, output: 0 },
      },
    ],
    judges: [{ id: "quality", version, kind: "model", model: "m", rubric: `Rule ${version}` }],
  });
  const say = (api, count, answer, version) =>
    sendTraces(api, {
      resourceSpans: times(count, () =>
        answered(answer, { attributes: { "service.version": version } }),
      ),
    });

  test("one is made in the editor and started, and its dashboard follows a drop and a tag", async () => {
    const api = await team.newWorkspace();
    await apply(api.client, judging());
    await moveTag(api, "JUDGE", "quality@1", "production");
    const { page, faults } = await team.open(api, "/monitors");
    await link(page, "New monitor").click();
    await field(page, "Id").fill("shop");
    await field(page, "Service").fill("shop");
    await field(page, "Quiet time (s)").fill("0");
    await field(page, "Daily budget ($)").fill("5");
    await page.getByRole("checkbox", { name: "quality" }).check();
    await field(page, "Version of quality").selectOption("production");
    await field(page, "Add a grader").selectOption("latency");
    await page.getByText("Valid", { exact: true }).waitFor();
    await page.locator("form button[type=submit]").click();
    await link(page, "Start or watch it").click();
    await button(page, "Start").click();
    await button(page, "Start it").click();
    await page.getByText("Watching", { exact: true }).waitFor();
    expect((await api.query(`{ monitor(id: "shop") { spec } }`)).monitor.spec).toEqual({
      filter: { service: "shop" },
      settleSec: 0,
      graders: [{ id: "latency" }],
      judges: ["quality@production"],
      budgetUsdPerDay: 5,
      alert: { minPassRate: 0.9 },
    });

    await say(api, 30, "fine", "1.0");
    await textOf(card(page, "Pass rate")).toContain("30 passed, 0 failed");
    await apply(api.client, judging("2"));
    await moveTag(api, "JUDGE", "quality@2", "production");
    await card(page, "Pass rate over time")
      .locator("[data-mark=CHANGED]")
      .waitFor({ state: "attached" });
    await say(api, 10, `${markup} is so wrong`, markup);
    await textOf(card(page, "Pass rate")).toContain("75%95% interval 59.8% to 85.8%");
    await textOf(card(page, "Spend")).toContain("Today $0.04 of $5.00");
    await textOf(page.getByRole("alert").first()).toContain("0 of the last 8 traces passed");
    await eventually(() =>
      page
        .getByRole("region", { name: "Figures by service.version" })
        .locator("tbody tr")
        .allTextContents(),
    ).toEqual([
      expect.stringMatching(/^1\.03030100%100%/),
      expect.stringContaining(`${markup}1010100%0%`),
    ]);
    expect(await pageFaults(page)).toEqual([]);

    await button(page, "Wall view").click();
    await page.locator("[data-wall]").waitFor();
    await say(api, 10, "fine", "1.1");
    await textOf(card(page, "Pass rate")).toContain("40 passed, 10 failed");
    expect(await pageFaults(page)).toEqual([]);
    await page.keyboard.press("Escape");
    await page.getByRole("list", { name: "Newest failures" }).getByRole("link").first().click();
    await textOf(page.getByRole("complementary")).toContain("is so wrong");
    expect(faults).toEqual([]);
  });

  test("a viewer only watches, and /metrics tells each key of its own workspace", async () => {
    const [api, other] = [await team.newWorkspace(), await team.newWorkspace()];
    const monitor = { id: "frugal", judges: ["quality"], settleSec: 0, budgetUsdPerDay: 0.002 };
    await startMonitors(api, { ...judging(), monitors: [monitor] });
    await say(api, 5, "fine", "1.0");
    const viewer = await newKey(api, "wall", "VIEWER");
    const { page } = await team.open(viewer, "/monitors");
    await link(page, "frugal").click();
    await textOf(card(page, "Coverage")).toContain(
      "40%2 scored, 0 waiting\n3 unscored as the budget was spent",
    );
    expect(await button(page, "Stop").count()).toBe(0);

    const metrics = async (key) => (await key.fetch("/metrics")).text();
    expect((await metrics(viewer)).split("\n")).toEqual(
      expect.arrayContaining([
        'scorecast_monitor_scored_total{monitor="frugal",verdict="pass"} 2',
        'scorecast_monitor_unscored_total{monitor="frugal",cause="budget"} 3',
        'scorecast_monitor_passes_total{monitor="frugal",metric="judge:quality"} 2',
        'scorecast_monitor_warnings{monitor="frugal"} 0',
      ]),
    );
    expect(await metrics(other)).not.toContain("frugal");
  });

  test("the example runs with no key, from the command line", async () => {
    const api = await team.newWorkspace();
    const env = { SCORECAST_URL: api.url, SCORECAST_API_KEY: api.key };
    const options = { cwd: join(checkout, "examples/monitor"), env };
    const cli = async (...args) => withJson(await runCli(args, options));
    await cli("apply", "eval.yaml");
    expect((await cli("monitor", "start", "order-desk")).stderr).toContain(
      "/monitors?id=order-desk",
    );
    const watching = startCli(["monitor", "watch", "order-desk", "--after", "0"], options);
    const app = spawn(process.execPath, ["app.js", "2"], options);
    onTestFinished(async () => void (app.kill() && (await watching.stop())));
    const query = `{ monitor(id: "order-desk") { window { groups(by: "service.version") { value } } } }`;
    await eventually(async () => (await api.query(query)).monitor.window.groups).toHaveLength(3);
    await cli("monitor", "stop", "order-desk");

    const { json } = await cli("monitor", "show", "order-desk", "--json");
    expect(json).toMatchObject({ started: false, sampled: json.seen, alerts: expect.any(Array) });
    expect(json.metrics.map(({ metric, measured }) => [metric, measured])).toEqual(
      ["names-a-day", "tool-calls", "latency"].map((metric) => [metric, json.scored]),
    );
    expect(json.verdicts.pass).toBeGreaterThan(json.verdicts.fail);
    watching.signal("SIGINT");
    const { code, stdout } = await watching.exited;
    expect([code, /STARTED.*PASS/s.test(stdout)]).toEqual([0, true]);
  });
});
