import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { verdictFor } from "../../tools/model-server/index.ts";
import { lacksBrowser, newPage } from "./browser.ts";
import {
  field,
  heading,
  link,
  markup,
  moveTag,
  newKey,
  pageFaults,
  startTeamServer,
  stored,
  versionItem,
} from "./registry-fixtures.ts";
import { apply, button, doubling, numberIn, registry, textOf } from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("versions and their tags", () => {
  let team: Awaited<ReturnType<typeof startTeamServer>>;
  beforeAll(async () => {
    team = await startTeamServer();
  });
  afterEach(() => Promise.all(team.browser.contexts().map((context) => context.close())));
  afterAll(() => team?.close());

  const address = "/registry?kind=rubric&name=tone";
  const production = async (api) => (await stored(api, "RUBRIC", "tone@production"))?.version;
  async function withThreeVersions() {
    const api = await team.newWorkspace();
    for (const text of ["Be kind", `Be kind ${markup}`, "Be brief"])
      await apply(api.client, { rubrics: [{ id: "tone", text, description: markup }] });
    await moveTag(api, "RUBRIC", "tone@1.0.0", "production");
    return { api, colleague: await newKey(api, "colleague", "MEMBER") };
  }
  async function choose(page, version, item) {
    await button(versionItem(page, version), "production").click();
    await page.getByRole("menuitem", { name: item }).click();
  }

  test("another person's move appears at once, and can be rolled back and removed", async () => {
    const { api, colleague } = await withThreeVersions();
    const { page, faults } = await team.open(api, `${address}&tab=history`);
    const dialog = page.getByRole("dialog");
    await button(versionItem(page, "1.0.0"), "production").waitFor();
    await moveTag(colleague, "RUBRIC", "tone@1.1.0", "production");
    await page.getByRole("row", { name: /Moved from 1.0.0 to 1.1.0 colleague/ }).waitFor();
    expect(await pageFaults(page)).toEqual([]);

    await choose(page, "1.1.0", "Roll back to 1.0.0");
    await textOf(dialog.locator("del")).toContain(markup);
    expect(await pageFaults(page)).toEqual([]);
    await button(dialog, "Roll back tag").click();
    await choose(page, "1.0.0", "Remove tag");
    expect(await production(api)).toBe("1.0.0");
    await button(dialog, "Remove tag").click();
    await page.getByRole("row", { name: /Removed from 1.0.0/ }).waitFor();
    expect([await production(api), faults]).toEqual([undefined, []]);
  });

  test("a page that missed a move cannot overwrite it, and says who made it", async () => {
    const { api, colleague } = await withThreeVersions();
    const { page } = await newPage(team.browser, api);
    await page.routeWebSocket(/graphql/, () => {});
    await page.goto(address);
    const dialog = page.getByRole("dialog");
    await choose(page, "1.0.0", "Move to another version");
    await heading(page, "What changes from 1.0.0 to 1.2.0").waitFor();
    await moveTag(colleague, "RUBRIC", "tone@1.1.0", "production");

    await button(dialog, "Move tag").click();
    await textOf(dialog).toMatch(/colleague put it on 1.1.0.*You saw it on 1.0.0/);
    expect(await production(api)).toBe("1.1.0");
    await button(dialog, "Review again").click();
    await heading(page, "What changes from 1.1.0 to 1.2.0").waitFor();
    await button(dialog, "Move tag").click();
    await button(versionItem(page, "1.2.0"), "production").waitFor();
    expect(await production(api)).toBe("1.2.0");
  });

  test("any two versions can be compared, and a delete says what it touches", async () => {
    const { api } = await withThreeVersions();
    const rubric = { id: "tone", version: "production" };
    await apply(api.client, {
      judges: [{ id: "polite", kind: "model", model: "openai:x", rubric }],
    });
    const { page } = await team.open(api, `${address}&tab=changes`);
    await field(page, "From version").selectOption("1.0.0");
    await textOf(field(page, "Changes from 1.0.0 to 1.2.0")).toBe("textBe kindbrief");

    await button(page, "More for 1.0.0").click();
    await page.getByRole("menuitem", { name: "Delete this version" }).click();
    await textOf(page.getByRole("dialog")).toMatch(/production.*polite@1.0.0/);
    await button(page, "Delete version").click();
    await textOf(versionItem(page, "1.0.0")).toContain("Deleted");
    expect(await stored(api, "RUBRIC", "tone@1.0.0")).toBeNull();
  });

  test("a viewer is offered no change", async () => {
    const { api } = await withThreeVersions();
    const { page } = await team.open(await newKey(api, "reader", "VIEWER"), `${address}&tab=try`);
    await page.locator("pre", { hasText: "Be brief" }).waitFor();
    const offered = await page
      .getByRole("main")
      .locator("a, button:not([role=tab])")
      .allTextContents();
    expect(offered.filter(Boolean)).toEqual(["Rubrics", "1.2.0", "1.1.0", "1.0.0"]);
    expect(await button(page, "Tag 1.0.0").count()).toBe(0);
  });

  test("a judge shows kappa for each version, and a protected tag refuses the weaker one", async () => {
    const api = await team.newWorkspace();
    const { datasets, models } = registry(team.models);
    const judge = (version, rubric) => ({
      id: "quality",
      version,
      kind: "model",
      model: "mini@1.0.0",
      rubric,
    });
    await apply(api.client, {
      datasets,
      models,
      judges: [judge("1", "Strict"), judge("2", "Lenient")],
    });
    // People fail cases 4 and 8. The lenient judge fails only 8: kappa is (7/8 - 44/64) / (1 - 44/64).
    team.models.reset((call) =>
      verdictFor(call, numberIn(call) % (call.prompt.includes("Strict") ? 4 : 8) ? 1 : 0),
    );
    const { outputs } = doubling(8);
    let scorecardId = "";
    for (const version of ["1.0.0", "2.0.0"]) {
      const run = { dataset: "sums", limit: 8, outputs, judges: [`quality@${version}`] };
      scorecardId = (await api.client.start(run)).id;
      await api.client.wait(scorecardId);
    }
    const labels = outputs.map(({ caseId }, place) => ({
      caseId,
      label: (place + 1) % 4 ? "pass" : "fail",
    }));
    await api.query(
      "mutation ($input: LabelsSetInput!) { labelsSet(input: $input) { __typename } }",
      {
        input: { scorecardId, labels },
      },
    );

    const { page } = await team.open(api, "/registry?kind=judge&name=quality&tab=calibration");
    const dialog = page.getByRole("dialog");
    await page.getByRole("row", { name: /^1.0.0 1.000/ }).waitFor();
    await page.getByRole("row", { name: /^2.0.0 0.600/ }).waitFor();
    await button(page, "Protect a tag").click();
    await field(dialog, "Labelled dataset").selectOption("sums");
    await field(dialog, "Least number of labels").fill("8");
    await button(dialog, "Protect tag").click();
    await textOf(page.getByRole("list", { name: "Protected tags" })).toContain(
      "0.8 or more, on at least 8 labels",
    );
    expect(await pageFaults(page)).toEqual([]);

    const tag = async (version) => {
      await button(page, `Tag ${version}`).click();
      await button(dialog, "production").click();
      await button(dialog, "Add tag").click();
    };
    await tag("2.0.0");
    await textOf(dialog.getByRole("alert")).toMatch(/0\.6/);
    await button(dialog, "Back").click();
    await tag("1.0.0");
    await button(versionItem(page, "1.0.0"), "production (protected)").waitFor();

    await page.getByRole("tab", { name: "Definition" }).click();
    await link(page, "mini@1.0.0").click();
    await heading(page, "mini").waitFor();
    await page.getByRole("tab", { name: "Used by" }).click();
    await link(page, "quality@2.0.0").waitFor();
    expect(await pageFaults(page)).toEqual([]);
  });
});
