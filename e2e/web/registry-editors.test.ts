import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { lacksBrowser } from "./browser.ts";
import {
  csvFile,
  field,
  heading,
  link,
  markup,
  pageFaults,
  startTeamServer,
  stored,
  versionItem,
} from "./registry-fixtures.ts";
import { apply, button, eventually, textOf } from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("the registry's editors", () => {
  let team: Awaited<ReturnType<typeof startTeamServer>>;
  beforeAll(async () => {
    team = await startTeamServer();
  });
  afterEach(() => Promise.all(team.browser.contexts().map((context) => context.close())));
  afterAll(() => team?.close());

  const errorAt = (control) =>
    eventually(() =>
      control.evaluate((input) =>
        input.ariaInvalid === "true"
          ? input.ownerDocument.getElementById(input.getAttribute("aria-describedby")).textContent
          : null,
      ),
    );

  test("a problem shows at its field while the typed text stays", async () => {
    const api = await team.newWorkspace();
    const { page, faults } = await team.open(api, "/registry?kind=rubric&mode=new");
    await field(page, "Id").fill("my rubric");
    await errorAt(field(page, "Id")).toContain("letters, digits");
    await field(page, "Id").fill("tone");
    const criterion = (n) => page.getByRole("group", { name: `Criterion ${n}` });
    for (const n of [1, 2]) {
      await button(page, "Add criterion").click();
      await field(criterion(n), "Criterion id").fill("polite");
      await field(criterion(n), "What to look for").fill(markup);
    }
    await errorAt(field(criterion(2), "Criterion id")).toContain("unique");
    await field(criterion(2), "Criterion id").fill("brief");
    await field(criterion(2), "The judge answers").selectOption("labels");
    await field(criterion(1), "The judge answers").selectOption("scale");
    const threshold = field(criterion(1), "Passes at");
    await threshold.pressSequentially("0,50");
    await errorAt(threshold).toMatch(/number/);
    await button(page, "Save rubric").click();
    await eventually(() => threshold.evaluate((input) => input.matches(":focus"))).toBe(true);
    expect([await threshold.inputValue(), await stored(api, "RUBRIC", "tone")]).toEqual([
      "0,50",
      null,
    ]);

    await threshold.clear();
    await threshold.pressSequentially("0.05");
    await page.locator("pre", { hasText: markup }).waitFor();
    expect(await pageFaults(page)).toEqual([]);
    await button(page, "Save rubric").click();
    await versionItem(page, "1.0.0").waitFor();
    expect((await stored(api, "RUBRIC", "tone")).spec.criteria).toEqual([
      {
        id: "polite",
        description: markup,
        weight: 1,
        passThreshold: 0.05,
        scale: { min: 1, max: 5 },
      },
      {
        id: "brief",
        description: markup,
        weight: 1,
        labels: [
          { label: "no", value: 0 },
          { label: "yes", value: 1 },
        ],
      },
    ]);
    expect([await pageFaults(page), faults]).toEqual([[], []]);
  });

  test("the form and the YAML view keep what the other one does not show", async () => {
    const api = await team.newWorkspace();
    const spec = { provider: "openai", model: "a", query: { "api-version": "1.10" }, tags: ["eu"] };
    await apply(api.client, { models: [{ id: "mini", ...spec }] });
    const { page, faults } = await team.open(api, "/registry?kind=model&name=mini&mode=edit");
    await field(page, "Model name").fill("b");
    await page.getByText(/Also set.*query/).waitFor();
    expect(await pageFaults(page)).toEqual([]);

    await page.getByRole("radio", { name: "YAML" }).click();
    await page.getByRole("textbox", { name: "YAML" }).click();
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("version: 1.10\ntimeoutSec: [5");
    await page.getByText("Mend the syntax first").waitFor();
    expect(await button(page, "Save new version").isDisabled()).toBe(true);
    await page.keyboard.insertText("]");
    await page.getByText(/^Line \d+, timeoutSec: /).waitFor();
    expect(await pageFaults(page)).toEqual([]);
    for (const key of ["Backspace", "Backspace", "Backspace", "9"]) await page.keyboard.press(key);

    await page.getByRole("radio", { name: "Form" }).click();
    await button(page, "Save new version").click();
    await versionItem(page, "1.10.0").waitFor();
    expect((await stored(api, "MODEL", "mini")).spec).toEqual({
      ...spec,
      model: "b",
      timeoutSec: 9,
    });

    await link(page, "Edit").click();
    await button(page, "Save new version").click();
    await page.getByText("already holds exactly this").waitFor();
    expect(faults).toEqual([]);
  });

  test("a harness keeps what was typed for another kind, and through a visit elsewhere", async () => {
    const api = await team.newWorkspace();
    const { page } = await team.open(api, "/registry?kind=harness");
    await heading(page, "No harnesses yet").waitFor();
    expect(await pageFaults(page)).toEqual([]);
    await link(page, "New harness").click();
    await field(page, "Id").fill("agent");
    await field(page, "Kind").selectOption("command");
    await field(page, "Program").fill("python3");
    await button(page, "Add argument").click();
    await field(page, "Argument 1").fill("{{tsak}}");
    await errorAt(field(page, "Argument 1")).toContain("Unknown placeholder");
    await field(page, "Argument 1").fill("{{task}}");
    await field(page, "Kind").selectOption("http");
    await field(page, "Body").fill("{question}");
    await errorAt(field(page, "Body")).toContain("not JSON");
    expect(await pageFaults(page)).toEqual([]);
    await field(page, "Kind").selectOption("command");

    await link(page, "Settings").click();
    await heading(page, "Secrets").waitFor();
    await page.goBack();
    await button(page, "Save harness").click();
    await versionItem(page, "1.0.0").waitFor();
    expect((await stored(api, "HARNESS", "agent")).spec).toEqual({
      kind: "command",
      command: ["python3", "{{task}}"],
    });
  });

  test("a judge that is a harness is written and saved; a shared server says how to try it", async () => {
    const api = await team.newWorkspace();
    const model = {
      id: "mini",
      provider: "openai",
      model: "m",
      baseUrl: team.models.openaiBaseUrl,
    };
    await apply(api.client, {
      models: [model],
      harnesses: [{ id: "checker", kind: "model", model: "mini" }],
    });
    const { page } = await team.open(api, "/registry?kind=judge&mode=new");
    await field(page, "Id").fill("agentic");
    await field(page, "Kind").selectOption("harness");
    await field(page, "Harness").selectOption("checker");
    await page.getByRole("radio", { name: "Written here" }).click();
    await field(page, "Rubric text").fill("Check the facts.");
    await page.locator("pre", { hasText: "Check the facts." }).waitFor();
    await button(page, "Try it").click();
    await page.getByText("A harness judge runs on a worker.").waitFor();
    await button(page, "Save judge").click();
    await versionItem(page, "1.0.0").waitFor();
    expect((await stored(api, "JUDGE", "agentic")).spec).toMatchObject({
      kind: "harness",
      harness: { id: "checker" },
      rubric: "Check the facts.",
    });
  });

  test("a shared entry cannot be changed, but can be copied", async () => {
    const api = await team.newWorkspace();
    const { page } = await team.open(api, "/registry?kind=rubric");
    const shared = page
      .getByRole("row", { name: /Shared/ })
      .first()
      .getByRole("link");
    const name = await shared.textContent();
    expect(await pageFaults(page)).toEqual([]);
    await shared.click();
    await link(page, "Copy to this workspace").waitFor();
    expect([await link(page, "Edit").count(), await button(page, "Tag 1.0.0").count()]).toEqual([
      0, 0,
    ]);
    await link(page, "Copy to this workspace").click();
    await button(page, "Save rubric").click();
    await heading(page, `${name}-copy`).waitFor();
    expect((await stored(api, "RUBRIC", `${name}-copy`)).spec).toEqual(
      (await stored(api, "RUBRIC", `${name}`)).spec,
    );
  });

  test("an ambiguous table is corrected by clicks, then browsed, exported and copied", async () => {
    const api = await team.newWorkspace();
    const { page, faults } = await team.open(api, "/registry?kind=dataset&mode=new");
    const rows = Array.from({ length: 60 }, (_, n) => `Ask ${n + 1},x,00${n + 1}`);
    const table = ["question,prompt,answer", ...rows, `"${markup.replaceAll('"', '""')}",x,y`];
    await field(page, "Dataset file").setInputFiles(csvFile("My cases.csv", table.join("\n")));
    await page.getByText("could each be the task").waitFor();
    expect(await button(page, "Save dataset").isDisabled()).toBe(true);
    await field(page, "Task column").selectOption("question");
    await page.getByText("61 cases read").waitFor();
    expect(await pageFaults(page)).toEqual([]);
    await button(page, "Save dataset").click();

    await button(page, "Next page").click();
    await button(page, "60").click();
    const drawer = page.getByRole("complementary", { name: "Case" });
    await textOf(drawer).toContain("0060");
    await page.keyboard.press("j");
    await textOf(drawer).toContain(markup);
    await page.reload();
    await textOf(drawer).toContain(markup);
    expect(await pageFaults(page)).toEqual([]);
    await page.keyboard.press("Escape");
    await field(page, "Search cases").fill("Ask 17");
    await eventually(() => page.locator("tbody button").allTextContents()).toEqual(["17"]);

    await button(page, "Export").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "JSON Lines" }).click(),
    ]);
    const lines = (await text(await download.createReadStream())).trim().split("\n");
    expect([lines.length, JSON.parse(lines[0] ?? "")]).toMatchObject([
      61,
      { task: "Ask 1", expected: "001" },
    ]);

    await link(page, "Copy").click();
    await button(page, "Save dataset").click();
    await heading(page, "My-cases-copy").waitFor();
    expect(await stored(api, "DATASET", "My-cases-copy")).toEqual(
      await stored(api, "DATASET", "My-cases"),
    );
    expect(faults).toEqual([]);
  });
});
