import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { sheetRow, textCell, workbook } from "../../tools/testing/workbook.ts";
import { lacksBrowser } from "./browser.ts";
import {
  csvFile,
  field,
  link,
  pageFaults,
  startTeamServer,
  versionItem,
} from "./registry-fixtures.ts";
import { apply, button, doubling, eventually, textOf } from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("a dataset's file and its cases", () => {
  let team: Awaited<ReturnType<typeof startTeamServer>>;
  beforeAll(async () => {
    team = await startTeamServer();
  });
  afterEach(() => Promise.all(team.browser.contexts().map((context) => context.close())));
  afterAll(() => team?.close());

  async function uploadForm() {
    const api = await team.newWorkspace();
    const { page } = await team.open(api, "/registry?kind=dataset&mode=new");
    const choose = (file) => field(page, "Dataset file").setInputFiles(file);
    const firstRow = () =>
      eventually(() =>
        page
          .getByRole("region", { name: "Preview" })
          .locator("tbody tr:first-child td")
          .allTextContents(),
      );
    return { api, page, choose, firstRow };
  }

  test("a role can be none or the row number, and the next version is read in the same way", async () => {
    const { api, page, choose, firstRow } = await uploadForm();
    const table = (task) => csvFile("質問集.csv", `ID,Question,Target\n7,${task},EU\n7,Two?,US`);
    await choose(table("One?"));
    await page.getByRole("alert").filter({ hasText: "line 3" }).waitFor();
    await field(page, "Id column").selectOption({ label: "Row number" });
    await field(page, "Expected column").selectOption({ label: "No column" });
    await firstRow().toEqual(["1", "One?", "", "ID: 7, Target: EU"]);
    const id = await field(page, "Id").inputValue();
    expect(id).toMatch(/^dataset-\w+$/);
    await button(page, "Save dataset").click();

    await link(page, "Upload new version").click();
    await choose(csvFile("other.csv", "id,task,expected\nx,Other?,Yes"));
    await firstRow().toEqual(["x", "Other?", "Yes"]);
    await choose(table("First?"));
    await firstRow().toEqual(["1", "First?", "", "ID: 7, Target: EU"]);
    await page.getByText("so it is read in the same way").waitFor();
    expect(await pageFaults(page)).toEqual([]);
    await button(page, "Save new version").click();
    await versionItem(page, "1.1.0").waitFor();
    const { datasetVersion } = await api.query(
      `{ datasetVersion(ref: "${id}") { cases { nodes { caseId expected } } } }`,
    );
    expect(datasetVersion.cases.nodes).toEqual([
      { caseId: "1", expected: null },
      { caseId: "2", expected: null },
    ]);
  });

  test("a sheet, a missing header, a nested list and Parquet are all read", async () => {
    const { page, choose, firstRow } = await uploadForm();
    const sheet = (...rows) =>
      rows
        .map((cells, at) =>
          sheetRow(at + 1, ...cells.map((text, n) => textCell(`${"AB"[n]}${at + 1}`, text))),
        )
        .join("");
    const buffer = workbook(
      sheet(["README"], ["See the next sheet"]),
      sheet(["Frage", "Antwort"], ["Wer?", "Ich"]),
    );
    await choose({ name: "Données été.xlsx", mimeType: "", buffer });
    await field(page, "Sheet").selectOption("S1");
    await field(page, "Task column").selectOption("Frage");
    await field(page, "Expected column").selectOption("Antwort");
    await firstRow().toEqual(["1", "Wer?", "Ich"]);
    expect(await field(page, "Id").inputValue()).toBe("Donnees-ete");

    await choose(csvFile("bare.csv", "Who?,Me\nWhen?,Now"));
    await page.getByText("If the first row is data, say so under First row.").waitFor();
    await field(page, "First row").selectOption("data");
    await field(page, "Task column").selectOption("1");
    await field(page, "Expected column").selectOption("2");
    await firstRow().toEqual(["1", "Who?", "Me"]);

    const nested = { run: { kept: [{ task: "Deep?", expected: "Yes" }] }, notes: [1] };
    await choose(csvFile("nested.json", JSON.stringify(nested)));
    await field(page, "Path to a nested list").fill("run");
    await page.getByText('The path is "run", but this is no list.').waitFor();
    await field(page, "Path to a nested list").fill("run.kept");
    await firstRow().toEqual(["1", "Deep?", "Yes"]);

    await choose("libs/tables/fixtures/zstd.parquet");
    await firstRow().toEqual(["9007199254740993", "Café?", "3.50", expect.any(String)]);
    await button(page, "Save dataset").click();
    await page.getByText("3 cases", { exact: true }).waitFor();
  });

  test("a link opens any case, keys cross pages, and a search finds metadata", async () => {
    const api = await team.newWorkspace();
    const cases = doubling(120).cases.map((item) => ({
      ...item,
      metadata: { shop: `north-${item.id}` },
    }));
    await apply(api.client, { datasets: [{ id: "sums", cases }] });
    const { page } = await team.open(api, "/registry?kind=dataset&name=sums&case=c110");
    const title = page.getByRole("complementary").getByRole("heading", { level: 2 });
    await textOf(title).toBe("c110");
    await button(page, "First page").click();
    await button(page, "c50").click();
    await page.keyboard.press("j");
    await textOf(title).toBe("c51");
    await page.goBack();
    await title.waitFor({ state: "detached" });
    await field(page, "Search cases").fill(" North-c77 ");
    await eventually(() => page.locator("tbody button").allTextContents()).toEqual(["c77"]);
    await page.goto("/registry?kind=dataset&name=sums&case=c999");
    await page.getByText("There is no case “c999” in this version.").waitFor();
  });
});
