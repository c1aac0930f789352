import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { turnstile } from "../../tools/testing/run-kit.ts";
import { runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { dropReplies } from "./bad-network.ts";
import { lacksBrowser } from "./browser.ts";
import { expectSound } from "./expect-sound.ts";
import {
  button,
  eventually,
  numberIn,
  recordedRun,
  startWorld,
  textOf,
} from "./scorecard-fixtures.ts";

/** A prompt's word says which cases it gets wrong. */
const wrong = { plain: (n) => n % 4 === 0, careful: () => false, hasty: (n) => n % 2 === 0 };
function answer(call) {
  const [n, word] = [numberIn(call), Object.keys(wrong).find((each) => call.prompt.includes(each))];
  return `It is ${wrong[word ?? "plain"](n) ? -1 : 2 * n}`;
}

const table = (page) => page.getByRole("table", { name: "Grid" });
const heads = (page) => table(page).locator("thead th:not(:first-child)");
const rowIds = (page) => table(page).locator("tbody th button").allTextContents();
const row = (page, id) => table(page).locator("tbody tr", { has: button(page, id) });

describe.skipIf(lacksBrowser())("the grid and the playground", () => {
  const folder = tempFolder();
  let world: Awaited<ReturnType<typeof startWorld>>;
  let options;
  let link: string;
  const writeEval = (third: string, settings = {}) =>
    folder.write({
      "eval.json": {
        models: ["small", "large"].map((id) => ({
          id,
          provider: "openai",
          model: id,
          baseUrl: world.models.openaiBaseUrl,
        })),
        harnesses: Object.entries({ plain: "Be plain.", careful: "Be careful.", third }).map(
          ([id, system]) => ({ id, kind: "model", system }),
        ),
        run: {
          dataset: "sums",
          harness: ["plain", "careful", "third"],
          model: ["small", "large"],
          graders: [{ id: "answer-match" }],
          ...settings,
        },
      },
    });

  beforeAll(async () => {
    world = await startWorld();
    const { url, key } = world.server.api;
    options = { cwd: folder.path, env: { SCORECAST_URL: url, SCORECAST_API_KEY: key } };
  });
  afterAll(() => Promise.all([world?.close(), folder.remove()]));

  test("with three prompts on two models, --watch pays a third after an edit, and outlasts a typo", async () => {
    world.models.reset(answer);
    writeEval("Be plain, please.");
    const watching = startCli(["run", "eval.json", "--watch", "--limit", "32"], options);
    const rounds = (count) => watching.waitFor(new RegExp(`(Watching eval.json[^]*){${count}}`));
    await rounds(1);
    expect(world.models.requests).toHaveLength(192);

    folder.write({ "eval.json": "{" });
    await rounds(2);
    expect(watching.output.stderr).toContain("Error: eval.json");
    world.models.reset(answer);
    writeEval("Be hasty.");
    await rounds(3);
    expect(world.models.requests).toHaveLength(64);
    writeEval("Be hasty.", { required: ["answer-match"] });
    await rounds(4);
    expect(watching.output.stderr).toMatch(
      /the last run: No difference.*\n +The required metrics differ/,
    );
    const { stderr, code } = await watching.stop("SIGINT");
    expect(code).toBe(0);
    expect(stderr).toContain("third+small, since the last run: Worse: from 75% to 50%");
    expect(stderr).toContain("plain+small, since the last run: No difference");
    const url = new URL([...stderr.matchAll(/Side by side: (\S+)/g)].at(-2)[1]);
    link = `/grid?ids=${url.searchParams.get("ids")}`;

    const ids = url.searchParams.get("ids").split(",");
    const { stdout } = await runCli(["grid", ...ids], options);
    expect(stdout).toMatch(
      /corrected for 5 comparisons.*careful\+small.*\+25 pts.*0\.0391 +better/s,
    );
  });

  test("each column has its figures and its difference, and filters and links keep their rows", async () => {
    const { page, faults } = await world.open(link);
    await textOf(heads(page).nth(2)).toMatch(
      /careful@1.0.0.*small.*32 reused.*100%.*\+25 ptsBetter/,
    );
    await textOf(heads(page).nth(0)).toMatch(/75%.*24 of 32 pass.*Baseline/);
    await textOf(heads(page).nth(4)).toMatch(/third@1.1.0.*50%.*-25 ptsWorse/);
    await textOf(row(page, "c2")).toMatch(/twice 2.*PassReusedIt is 4.*FailRegressedIt is -1/);
    await expectSound(page, "grid");

    await page.getByRole("radio", { name: "Regressed 8" }).click();
    await eventually(async () => (await rowIds(page)).slice(0, 3)).toEqual(["c2", "c6", "c10"]);
    await button(page, "c6").click();
    await page.reload();
    const drawer = page.getByRole("complementary");
    await textOf(drawer).toMatch(/twice 6.*third@1.1.0 on large.*Regressed/);
    await eventually(() => rowIds(page)).toContain("c10");
    await page.keyboard.press("j");
    await textOf(drawer).toContain("twice 10");
    await expectSound(page, "grid-case");
    await page.keyboard.press("Escape");

    await button(page, "More about C").click();
    await page.getByRole("menuitem", { name: "Make it the baseline" }).click();
    await page.getByRole("radio", { name: "Regressed 16" }).waitFor();
    await textOf(heads(page).nth(0)).toContain("-25 pts");
    expect(faults).toEqual([]);
  });

  test("an edited prompt runs on both its models, fills in live, and is saved as a version", async () => {
    const { page, faults } = await world.open(link);
    const gate = turnstile();
    world.models.reset(async (call) => (await gate.pass()) ?? answer(call));
    await button(page, "Edit the prompt of E").click();
    await page.getByLabel("System message").fill("Be very careful.");
    await page.getByLabel("Also for F").waitFor();
    await expectSound(page, "playground-column");

    // The first reply is lost, and pressing again must not start the run a second time.
    const reconnect = await dropReplies(page, "scorecardVary");
    await button(page, "Run as a new column").click();
    await page.getByText("The server cannot be reached").waitFor();
    reconnect();
    await button(page, "Run as a new column").click();
    await textOf(heads(page).nth(6)).toMatch(/third \(draft\).*small/);
    await textOf(row(page, "c1")).toMatch(/WaitingWaiting$/);
    gate.admit(12);
    await textOf(heads(page).nth(6)).toMatch(/on [1-9]\d* cases? so far.*Running/);
    await page.keyboard.press("Escape");
    await expectSound(page, "grid-running");
    gate.admit();
    await textOf(heads(page).nth(7)).toMatch(/large.*100%.*\+25 ptsNo clear difference/);
    await textOf(row(page, "c4")).toMatch(/PassImprovedIt is 8$/);
    expect(world.models.requests).toHaveLength(64);

    await button(page, "Edit the prompt of G").click();
    await button(page, "Save as a version").click();
    await textOf(page.getByRole("dialog")).toMatch(/follows third@1.1.0.*hasty.*very careful/);
    await button(page, "Save").click();
    await textOf(heads(page).nth(6)).toContain("third@1.2.0");
    const [notice, system] = [page.getByText("Saved as"), page.getByLabel("System message")];
    await notice.waitFor();
    const saved = await system.inputValue();
    await system.fill("Be brief.");
    await notice.waitFor({ state: "hidden" });
    await system.fill(saved);

    await page.getByLabel("Run on").selectOption("");
    await button(page, "Run in its place").click();
    await textOf(heads(page).nth(6)).toMatch(/32 reused.*60 of 60 pass/);
    expect(world.models.requests).toHaveLength(64 + 28);
    await page.goto(await heads(page).nth(6).locator("a").getAttribute("href"));
    await page.getByText("32 outputs reused").waitFor();
    expect(faults).toEqual([]);
  });

  test("the playground starts from nothing, and an empty grid says how to fill it", async () => {
    world.models.reset(answer);
    const { page, faults } = await world.open("/grid");
    await page.getByText("No scorecards in the grid").waitFor();
    await expectSound(page, "grid-empty");
    await page.getByRole("link", { name: "Try a prompt" }).click();
    await page.getByLabel("Model", { exact: true }).selectOption("mini");
    await page.getByLabel("Dataset", { exact: true }).selectOption("sums");
    await page.getByLabel("Prompt", { exact: true }).fill("{{tusk}}");
    await button(page, "Run").click();
    await textOf(page.locator("main").getByRole("alert")).toContain("tusk");
    await expectSound(page, "playground");
    await page.getByLabel("Prompt", { exact: true }).fill("Answer: {{task}}");
    await button(page, "Run").click();
    await textOf(heads(page)).toMatch(/prompt \(draft\).*mini.*15 of 20 pass/);

    const { id } = await world.client.start({ ...recordedRun("recorded"), judges: [] });
    await button(page, "Add a scorecard").click();
    await page.getByLabel("Scorecard", { exact: true }).selectOption(id);
    await textOf(heads(page).nth(1)).toMatch(/recorded.*45 of 60 pass.*No difference.*20 paired/);
    await eventually(() => table(page).getAttribute("aria-rowcount")).toBe("61");
    await table(page)
      .locator("..")
      .evaluate((node) => node.scrollTo(0, 1e6));
    await textOf(row(page, "c60")).toMatch(/Not in this runFail/);

    await page.getByLabel("Compare by").selectOption("answer-match");
    await textOf(heads(page).nth(1)).toMatch(/60 measured.*20 paired/);
    await runCli(["delete", "playground/prompt+mini"], options);
    await page.getByText("Left out, as deleted").waitFor();
    await textOf(heads(page)).toContain("recorded");
    await textOf(row(page, "c59")).toMatch(/twice 59\?It is 118$/);
    expect(faults).toEqual([]);
  });
});
