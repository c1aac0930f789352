import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { dropRequests } from "./bad-network.ts";
import { lacksBrowser, newPage } from "./browser.ts";
import {
  field,
  link,
  moveTag,
  newKey,
  pageFaults,
  startTeamServer,
  stored,
  versionItem,
} from "./registry-fixtures.ts";
import { apply, button, doubling, registry, textOf } from "./scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("work in the registry that must not be lost", () => {
  let team: Awaited<ReturnType<typeof startTeamServer>>;
  beforeAll(async () => {
    team = await startTeamServer();
  });
  afterEach(() => Promise.all(team.browser.contexts().map((context) => context.close())));
  afterAll(() => team?.close());

  /** A page that hears of nobody else's changes, so that only the server can stop it. */
  async function openDeaf(api, address) {
    const { page } = await newPage(team.browser, api);
    await page.routeWebSocket(/graphql/, () => {});
    await page.goto(address, { waitUntil: "networkidle" });
    return page;
  }
  const remove = (api, kind, ref) =>
    api.query(`mutation { registryVersionDelete(kind: ${kind}, ref: "${ref}") { __typename } }`);
  const criteria = ["a", "b", "c"].map((id) => ({ id, description: `About ${id}` }));

  test("two people's edits both reach the latest version, and a value can be changed back", async () => {
    const api = await team.newWorkspace();
    await apply(api.client, { rubrics: [{ id: "tone", text: "Be kind" }] });
    const page = await openDeaf(api, "/registry?kind=rubric&name=tone&mode=edit");
    await field(page, "Text").fill("Be brief");
    const colleague = await newKey(api, "colleague", "MEMBER");
    await apply(colleague.client, {
      rubrics: [{ id: "tone", text: "Be kind", description: "Hers" }],
    });
    await button(page, "Save new version").click();
    await page.getByText("colleague saved a newer version, 1.1.0").waitFor();
    expect(await pageFaults(page)).toEqual([]);
    await button(page, "Add their changes to mine").click();
    await button(page, "Save new version").click();
    await versionItem(page, "1.2.0").waitFor();
    expect((await stored(api, "RUBRIC", "tone")).spec).toEqual({
      text: "Be brief",
      description: "Hers",
    });

    await link(page, "Edit").click();
    await field(page, "Text").fill("Be kind");
    await button(page, "Save new version").click();
    await versionItem(page, "1.3.0").waitFor();
    expect((await stored(api, "RUBRIC", "tone")).spec.text).toBe("Be kind");
  });

  test("typed work outlasts switches, Enter, a failed save and the entry's deletion", async () => {
    const api = await team.newWorkspace();
    await apply(api.client, registry(team.models));
    const { page } = await team.open(api, "/registry?kind=judge&name=quality&mode=edit");
    const choose = (name) => page.getByRole("radio", { name }).click();
    await choose("Written here");
    await field(page, "Rubric text").fill("Check the sum.");
    for (const name of ["From the registry", "YAML", "Form", "Written here"]) await choose(name);
    const criterion = page.getByRole("group", { name: "Criterion 1" });
    await field(criterion, "The judge answers").selectOption("labels");
    await field(criterion, "Label 1").fill("wrong");
    await field(criterion, "Label 1").press("Enter");
    for (const answer of ["scale", "unit", "labels"])
      await field(criterion, "The judge answers").selectOption(answer);
    await remove(api, "JUDGE", "quality@1.0.0");

    const reconnect = await dropRequests(page, "bundleApply");
    await button(page, "Save new version").click();
    const failure = page.getByRole("alert").filter({ hasText: "cannot be reached" });
    const [error, save] = [
      await failure.boundingBox(),
      await button(page, "Save new version").boundingBox(),
    ];
    expect(Math.abs(Number(save?.y) - Number(error?.y))).toBeLessThan(80);
    expect([
      await page.getByText("Not saved").count(),
      await stored(api, "JUDGE", "quality"),
    ]).toEqual([1, null]);
    reconnect();
    await field(page, "Description").fill("Back again");
    await failure.waitFor({ state: "detached" });
    await button(page, "Save new version").click();
    await versionItem(page, "1.1.0").waitFor();
    expect((await stored(api, "JUDGE", "quality")).spec).toMatchObject({
      rubric: "Check the sum.",
      criteria: [{ labels: [{ label: "wrong" }, { label: "yes" }] }, { id: "tone" }],
    });
  });

  test("each editor keeps the fields that it does not show", async () => {
    const api = await team.newWorkspace();
    const tags = ["eu"];
    const examples = [
      { role: "user", content: "Hi" },
      { role: "assistant", content: "Hello" },
    ];
    const specs = {
      model: { provider: "openai", model: "m", tags, timeoutSec: 9, headers: { "x-team": "a" } },
      harness: { kind: "model", model: { id: "x", version: "1.0.0" }, tags, examples },
      rubric: { tags, criteria },
      judge: { kind: "pairwise", model: "x@1.0.0", rubric: "Which is better?", tags },
    };
    const { page } = await newPage(team.browser, api);
    for (const [kind, spec] of Object.entries(specs)) {
      await apply(api.client, {
        [kind === "harness" ? "harnesses" : `${kind}s`]: [{ id: "x", ...spec }],
      });
      const before = await stored(api, kind.toUpperCase(), "x");
      await page.goto(`/registry?kind=${kind}&name=x&mode=edit`);
      await field(page, "Description").fill("Edited");
      await button(page, "Save new version").click();
      await versionItem(page, "1.1.0").waitFor();
      expect((await stored(api, kind.toUpperCase(), "x")).spec).toEqual({
        ...before.spec,
        description: "Edited",
      });
    }
  });

  test("a plan leads to the definition of an entry whose only version was deleted", async () => {
    const api = await team.newWorkspace();
    await apply(api.client, registry(team.models));
    const { id } = await api.client.run({
      dataset: "sums",
      harness: "agent",
      limit: 1,
      graders: [{ id: "answer-match" }],
    });
    await remove(api, "HARNESS", "agent@1.0.0");
    const { page } = await team.open(api, `/scorecard?id=${id}&tab=plan`);
    await link(page, "agent@1.0.0").click();
    await textOf(page.getByRole("tabpanel", { name: "Definition" })).toMatch(
      /was deleted.*Modelmini/,
    );
  });

  test("changes name the criterion that went, and read forwards on the oldest version", async () => {
    const api = await team.newWorkspace();
    for (const kept of [criteria, criteria.slice(1)])
      await apply(api.client, { rubrics: [{ id: "tone", criteria: kept }] });
    const { page } = await team.open(
      api,
      "/registry?kind=rubric&name=tone&tab=changes&version=1.0.0",
    );
    await textOf(field(page, "Changes from 1.0.0 to 1.1.0")).toBe(
      "criteria[0]removedid: a\ndescription: About a\nweight: 1",
    );
  });

  test("a new tag or protection does not replace somebody else's in silence", async () => {
    const api = await team.newWorkspace();
    const judge = (version) => ({
      id: "quality",
      version,
      kind: "model",
      model: "openai:x",
      criteria,
    });
    await apply(api.client, {
      datasets: [{ id: "sums", cases: doubling(1).cases }],
      judges: [judge("1"), judge("2")],
    });
    const page = await openDeaf(api, "/registry?kind=judge&name=quality&tab=calibration");
    const dialog = page.getByRole("dialog");
    await button(page, "Tag 2.0.0").click();
    await button(dialog, "candidate").click();
    await moveTag(await newKey(api, "colleague", "MEMBER"), "JUDGE", "quality@1.0.0", "candidate");
    await button(dialog, "Add tag").click();
    await textOf(dialog).toContain("colleague put it on 1.0.0");
    expect((await stored(api, "JUDGE", "quality@candidate")).version).toBe("1.0.0");
    await button(dialog, "Back").click();

    await button(page, "Protect a tag").click();
    await field(dialog, "Labelled dataset").selectOption("sums");
    await field(dialog, "Criterion").fill("d");
    // A refusal makes the page read again, which must come before the colleague's change.
    const reread = page.waitForRequest((sent) => /TagProtections/.test(sent.postData() ?? ""));
    await button(dialog, "Protect tag").click();
    await (await reread).response();
    await textOf(dialog.getByRole("alert")).toMatch(
      /^The judge "quality" has no criterion "d". Use one of a, b, c/,
    );
    await field(dialog, "Criterion").fill("a");
    expect(await dialog.getByRole("alert").count()).toBe(0);
    await api.query(`mutation { versionTagProtect(input: {
      judge: "quality", tag: "production", dataset: "sums", minKappa: 0.9, minLabels: 5 }) { __typename } }`);
    await button(dialog, "Protect tag").click();
    await textOf(dialog).toContain("production is protected alreadyIt needs a kappa of 0.9");
    await button(dialog, "Replace protection").click();
    await textOf(field(page, "Protected tags")).toContain("0.8 or more for a");
  });

  test("a refused origin is said at its field, without a path", async () => {
    const { page } = await team.open(await team.newWorkspace(), "/settings");
    await button(page, "New secret").click();
    await field(page, "Name").fill("KEY");
    await field(page, "Value").fill("value");
    await field(page, "Origins").fill("nonsense");
    await button(page, "Save secret").click();
    expect(await page.getByRole("dialog").getByRole("alert").textContent()).not.toContain(
      "origins[",
    );
    expect(await field(page, "Origins").getAttribute("aria-invalid")).toBe("true");
  });
});
