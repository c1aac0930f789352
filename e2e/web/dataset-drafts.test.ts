import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { verdictFor } from "../../tools/model-server/index.ts";
import { runCli } from "../support/cli.ts";
import { lacksBrowser } from "./browser.ts";
import { expectSound } from "./expect-sound.ts";
import {
  apply,
  button,
  caseIds,
  eventually,
  numberIn,
  recordedRun,
  startWorld,
  textOf,
} from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("a dataset that grows", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  let id: string;
  const cli = (...args: string[]) => {
    const { url, key } = world.server.api;
    return runCli(args, {
      cwd: import.meta.dirname,
      env: { SCORECAST_URL: url, SCORECAST_API_KEY: key },
    });
  };

  beforeAll(async () => {
    world = await startWorld();
    const labels = ["sign", "sum", "none"].map((label, at) => ({ label, value: at / 2 }));
    const criteria = [{ id: "cause", description: "What went wrong?", labels }];
    await apply(world.client, { judges: [{ id: "why", kind: "model", model: "mini", criteria }] });
    world.models.reset((call) => {
      const n = numberIn(call);
      return verdictFor(call, { cause: n % 4 ? 1 : n % 12 ? 0.5 : 0 });
    });
    ({ id } = await world.client.start({ ...recordedRun("first"), judges: ["why"] }));
    await world.client.wait(id);
  });
  afterAll(() => world?.close());

  test("a judge's labels group the failures, and a group becomes a dataset", async () => {
    const { page, faults } = await world.open(
      `/scorecard?id=${id}&tab=slices&by=label.judge:why:cause`,
    );
    await textOf(page.getByRole("region", { name: "Slices" })).toMatch(
      /none450100%.*sum1000%.*sign500%/,
    );
    await expectSound(page, "slices");
    await button(page, "sign").click();
    await eventually(() => caseIds(page)).toEqual(["c12", "c24", "c36", "c48", "c60"]);
    await button(page, "Add to a dataset").click();
    await page.getByLabel("Dataset", { exact: true }).fill("signs");
    await expectSound(page, "take");
    await button(page, "Create the dataset").click();
    await page.getByRole("link", { name: "Open the dataset" }).click();
    await page.getByRole("tab", { name: "Draft" }).waitFor();
    await textOf(page.getByRole("region", { name: "Cases" })).toMatch(/c12.*c24.*c36.*c48.*c60/);
    expect(faults).toEqual([]);
  });

  test("edits, an output and a second person's work become one version, with before and after", async () => {
    const { page, faults } = await world.open("/registry?kind=dataset&name=sums&tab=draft");
    await page.getByText("No changes yet").waitFor();
    await expectSound(page, "draft-empty");
    await button(page, "Add a case").click();
    await page.getByLabel("Task", { exact: true }).fill("What is twice 0?");
    await page.getByLabel("Other fields").fill('{"metdata": {}}');
    await button(page, "Save to the draft").click();
    await textOf(page.getByRole("dialog").getByRole("alert")).toContain("metadata");
    await expectSound(page, "case-editor");
    await page.getByLabel("Other fields").fill('{"metadata": {"order": 9007199254740993}}');
    await button(page, "Save to the draft").click();
    await page.getByRole("tab", { name: "Draft 1" }).waitFor();

    await page.goto(`/scorecard?id=${id}&case=c4`);
    await button(page, "Take as expected").click();
    await button(page, "Add to the draft").click();
    await page.getByText("1 case with a new expected answer").waitFor();

    await page.goto("/registry?kind=dataset&name=sums&case=c2");
    await button(page, "Remove").click();
    await page.getByText("The draft removes this case.").waitFor();
    await button(page, "c3").click();
    await button(page, "Edit").click();
    await page.getByLabel("Expected answer").fill("Six");
    const theirs = await cli("draft", "put", "sums", '{"task": "Twice 3?"}', "--replace", "c3");
    expect(theirs.stdout).toContain("The draft has 4 changes.");
    await button(page, "Save to the draft").click();
    await textOf(page.getByRole("dialog").getByRole("alert")).toContain("since you opened it");
    await button(page, "Back").click();

    await page.getByRole("tab", { name: "Draft 4" }).click();
    await textOf(page.getByRole("list", { name: "Draft" })).toMatch(
      /Added1.*9007199254740993.*Changedc4.*Removedc2.*Changedc3/s,
    );
    await expectSound(page, "draft");
    await button(page, "Save as a version").click();
    const changes = page.getByRole("list", { name: "Changed cases" }).getByRole("listitem");
    await eventually(() => changes.count()).toBe(4);
    expect(page.url()).toContain("version=1.1.0");
    const c4 = changes.filter({ hasText: "c4" });
    expect([await c4.locator("del").textContent(), await c4.locator("ins").textContent()]).toEqual([
      "8",
      "-1",
    ]);
    await expectSound(page, "changes");
    await page.getByRole("radio", { name: "Removed 1" }).click();
    await eventually(() => changes.allTextContents()).toEqual([
      expect.stringContaining("twice 2?"),
    ]);
    expect(faults).toEqual([]);
  });

  test("the command takes a run's failures, lists them and publishes them", async () => {
    expect((await cli("draft", "take", "signs", id, "--failed")).stdout).toContain(
      "10 cases added, 0 changed, 5 already there",
    );
    expect(JSON.parse((await cli("draft", "show", "signs", "--json")).stdout)).toHaveLength(10);
    expect((await cli("draft", "publish", "signs")).stdout).toBe(
      "Saved as signs@1.1.0, with 15 cases.\n",
    );
  });
});
