import { afterAll, beforeAll, describe, expect, onTestFailed, test } from "vitest";
import { startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { createInstallation } from "../support/installation.ts";
import { lacksBrowser, launchBrowser, newPage } from "./browser.ts";
import { csvFile, field, heading, link, stored, versionItem } from "./registry-fixtures.ts";
import {
  button,
  card,
  caseTable,
  doubling,
  numberIn,
  ruling,
  textOf,
  valve,
} from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("from an empty workspace to production", () => {
  let models: Awaited<ReturnType<typeof startModelServer>>;
  let installation: Awaited<ReturnType<typeof createInstallation>>;
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    [models, installation, browser] = await Promise.all([
      startModelServer({ reply: ruling, apiKey: "key-of-the-test" }),
      createInstallation(),
      launchBrowser(),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), models?.close(), installation?.close()]));

  test("by clicks alone", async () => {
    const { api } = await installation.serve();
    const { page, faults } = await newPage(browser, api);
    const dialog = page.getByRole("dialog");
    const shows = (text: string) => page.getByText(text, { exact: true }).waitFor();
    const { cases, outputs } = doubling(8);
    onTestFailed(async () =>
      console.log(page.url(), faults, await page.locator("body").ariaSnapshot()),
    );
    await page.goto("/");

    // A key, and a model that names it.
    await link(page, "Settings").click();
    await button(page, "New secret").click();
    await field(dialog, "Name").fill("GATEWAY_KEY");
    await field(dialog, "Value").fill("key-of-the-test");
    await button(dialog, "Save secret").click();
    await shows("GATEWAY_KEY");
    await link(page, "Models").click();
    await link(page, "New model").click();
    await field(page, "Id").fill("mini");
    await field(page, "Model name").fill("scripted");
    await field(page, "Base URL").fill(models.openaiBaseUrl);
    await field(page, "Secret").fill("GATEWAY_KEY");
    await button(page, "Save model").click();
    await heading(page, "mini").waitFor();

    // A CSV, whose expected column has no usual name.
    await link(page, "Datasets").click();
    await link(page, "Upload dataset").click();
    const rows = cases.map(({ id, task, expected }) => `${id},${task},${expected}`);
    await field(page, "Dataset file").setInputFiles(
      csvFile("sums.csv", ["id,question,gold", ...rows].join("\r\n")),
    );
    await shows("8 cases read");
    await field(page, "Expected column").selectOption("gold");
    await page.getByRole("cell", { name: "It is 2", exact: true }).waitFor();
    await button(page, "Save dataset").click();
    await heading(page, "sums").waitFor();

    // A rubric, whose prompt follows what is typed.
    await link(page, "Rubrics").click();
    await link(page, "New rubric").click();
    await field(page, "Id").fill("helpful");
    await button(page, "Add criterion").click();
    await field(page, "Criterion id").fill("correct");
    await field(page, "What to look for").fill("Agrees with the expected answer");
    await page.locator("pre", { hasText: "Agrees with the expected answer" }).waitFor();
    await button(page, "Save rubric").click();
    await button(page, "Tag 1.0.0").click();
    await button(dialog, "production").click();
    await button(dialog, "Add tag").click();
    await button(versionItem(page, "1.0.0"), "production").waitFor();

    // A judge, tried before it is saved.
    await link(page, "Judges").click();
    await link(page, "New judge").click();
    await field(page, "Id").fill("quality");
    await field(page, "Model").selectOption("mini");
    await field(page, "Rubric").selectOption("helpful");
    await field(page, "Case from").selectOption("sums");
    await field(page, "Case").selectOption({ label: "c3: What is twice 3?" });
    await field(page, "Output to judge").fill("Six, I believe");
    const preview = await page.locator("pre", { hasText: "Six, I believe" }).textContent();
    await button(page, "Try it").click();
    await textOf(page.getByRole("region", { name: "Result" })).toContain("A scripted ruling.");
    expect(models.requests.map(({ prompt }) => prompt)).toEqual([preview]);
    expect(preview).toContain("What is twice 3?");
    await button(page, "Save judge").click();

    // A run, which fills in as the provider answers.
    const allow = valve(models);
    await link(page, "Use in a scorecard").click();
    await field(page, "Dataset").selectOption("sums");
    await page.getByRole("radio", { name: "Recorded outputs" }).click();
    const answers = outputs.map(({ caseId, output }) => `${caseId},${output}`);
    await field(page, "Recorded outputs file").setInputFiles(
      csvFile("outputs.csv", ["case,output", ...answers].join("\n")),
    );
    await shows("8 outputs read");
    await button(page, "Start scorecard").click();
    await shows("0 of 8 cases");
    allow((n) => n <= 4);
    await shows("4 of 8 cases");
    allow(() => true);
    await shows("Completed");
    await textOf(card(page, "Verdicts")).toContain("6 passed2 failed");
    await button(caseTable(page).getByRole("row", { name: /Fail/ }).first(), "c4").click();
    await textOf(page.getByRole("complementary", { name: "Case" })).toMatch(
      /Fail.*It is 8.*It is -1.*judge:quality/s,
    );

    // A stricter rubric.
    await link(page, "Rubrics").click();
    await link(page, "helpful").click();
    await link(page, "Edit").click();
    await field(page, "What to look for").fill(
      "Agrees with the expected answer, and shows its working",
    );
    await button(page, "Save new version").click();
    await versionItem(page, "1.1.0").waitFor();

    // The same outputs, scored by it.
    models.reset((call) =>
      verdictFor(call, call.prompt.includes("its working") && numberIn(call) > 2 ? 0 : 1),
    );
    await versionItem(page, "1.0.0").click({ position: { x: 100, y: 10 } });
    await page.getByRole("tab", { name: "Used by" }).click();
    await page.getByRole("region", { name: "Scorecards" }).getByRole("link").click();
    await button(page, "Re-score").click();
    await button(dialog, "Start re-score").click();
    await textOf(card(page, "Verdicts")).toContain("2 passed6 failed");
    expect(models.calls).toBe(8);

    // Production moves to it, after a look at the difference.
    await link(page, "Rubrics").click();
    await link(page, "helpful").click();
    await button(versionItem(page, "1.0.0"), "production").click();
    await page.getByRole("menuitem", { name: "Move to another version" }).click();
    await textOf(dialog.locator("ins")).toBe(", and shows its working");
    expect((await stored(api, "RUBRIC", "helpful@production")).version).toBe("1.0.0");
    await button(dialog, "Move tag").click();
    await button(versionItem(page, "1.1.0"), "production").waitFor();
    expect((await stored(api, "RUBRIC", "helpful@production")).version).toBe("1.1.0");
    expect([faults, models.rejected]).toEqual([[], []]);
  }, 240_000);
});
