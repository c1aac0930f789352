import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { axeFaults, lacksBrowser } from "./browser.ts";
import { button, card, eventually, startWorld, textOf } from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("a pairwise judge", () => {
  const folder = tempFolder();
  let world: Awaited<ReturnType<typeof startWorld>>;
  let report: string;
  let id: string;

  // It prefers "Sure", and between two others the first. So: two wins, a loss and a change of mind.
  beforeAll(async () => {
    world = await startWorld();
    world.models.reset(({ prompt }) => {
      const winner = /# Answer B\n```\nSure/.test(prompt) ? "B" : "A";
      return JSON.stringify({ reason: "It is kinder.", winner });
    });
    folder.write({
      "replies.csv": "question,new,old\nQ1,Sure 1,No 1\nQ2,Sure 2,No 2\nQ3,No 3,Sure 3\nQ4,Hm,Eh",
      "eval.json": {
        datasets: [{ id: "replies", file: "replies.csv" }],
        judges: [{ id: "kinder", kind: "pairwise", model: "mini", rubric: "Which is kinder?" }],
        run: { outputs: { fields: { output: "new" } }, against: { fields: { output: "old" } } },
      },
    });
    const { url, key } = world.server.api;
    const env = { SCORECAST_URL: url, SCORECAST_API_KEY: key };
    const { stdout, stderr, code } = await runCli(["run", "eval.json"], { cwd: folder.path, env });
    expect(code, stderr).toBe(0);
    report = stdout;
    ({ id } = await world.client.scorecard("replies"));
  });
  afterAll(() => Promise.all([world?.close(), folder.remove()]));

  test("the command reports wins, ties and losses", () => {
    expect(report).toMatch(/Win rate 62.5% \(95% interval .*2 won, 1 tied, 1 lost/);
    expect(report).toContain("The order changed the answer in 1 of 4.");
  });

  test("the scorecard shows them too, and both outputs of a case", async () => {
    const { page, faults } = await world.open(`/scorecard?id=${id}`);
    await textOf(card(page, "judge:kinder")).toMatch(/win rate62.5%.*2 won1 tied1 lost.*in 1 of 4/);
    await button(card(page, "judge:kinder"), "1 lost").click();
    await button(page.getByRole("table", { name: "Cases" }), "3").click();
    await page.getByRole("heading", { name: "Compared with" }).waitFor();
    expect(await page.locator("pre").allTextContents()).toEqual(
      expect.arrayContaining(["No 3", "Sure 3"]),
    );
    expect([...faults, ...(await axeFaults(page))]).toEqual([]);
  });

  test("a person who sees both outputs labels them, whichever comes first", async () => {
    const { page, faults } = await world.open(`/review?id=${id}`);
    for (const n of [1, 2, 3]) {
      await page.getByRole("heading", { name: `Case ${n}` }).waitFor();
      await page.locator("fieldset[aria-busy=false]").waitFor();
      const [a] = (await page.locator("pre").allTextContents()).slice(-2);
      await button(page, a.startsWith("Sure") ? "A is better" : "B is better").click();
    }
    const labels = async () => {
      const query =
        "query ($id: ID!) { scorecard(id: $id) { results { nodes { labels { label } } } } }";
      const { scorecard } = await world.server.api.query(query, { id });
      return scorecard.results.nodes.map(({ labels }) => labels[0]?.label);
    };
    await eventually(labels).toEqual(["win", "win", "loss", undefined]);
    expect([...faults, ...(await axeFaults(page))]).toEqual([]);
  });

  test("a re-score asks what to compare with", async () => {
    const { page } = await world.open(`/scorecard?id=${id}`);
    await button(page, "Re-score").click();
    await page.getByLabel("Scorecard to compare with").selectOption(id);
    await button(page, "Start re-score").click();
    // Against itself, "Sure" is chosen as B both times, and any other as A.
    await textOf(card(page, "judge:kinder")).toMatch(/4 tied.*in 4 of 4/);
  });
});
