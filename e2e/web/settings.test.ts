import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { apiOf } from "../support/api.ts";
import { dropRequests, holdRequests } from "./bad-network.ts";
import { lacksBrowser } from "./browser.ts";
import {
  field,
  heading,
  markup,
  newKey,
  pageFaults,
  startTeamServer,
} from "./registry-fixtures.ts";
import { button, eventually, textOf } from "./scorecard-fixtures.ts";

/** The page's regular read of the runtimes would tell it of a new session before the test's click. */
const stopPolling = (page) => holdRequests(page, "query Runtimes");

describe.skipIf(lacksBrowser())("settings", () => {
  let team: Awaited<ReturnType<typeof startTeamServer>>;
  beforeAll(async () => {
    team = await startTeamServer();
  });
  afterEach(() => Promise.all(team.browser.contexts().map((context) => context.close())));
  afterAll(() => team?.close());

  test("a key is shown once, works, and stops working when it is revoked", async () => {
    const api = await team.newWorkspace();
    const { page, faults } = await team.open(api, "/settings");
    const dialog = page.getByRole("dialog");
    await button(page, "New key").click();
    await field(dialog, "Name").fill(markup);
    await field(dialog, "Role").selectOption("VIEWER");
    await button(dialog, "Create key").click();
    const key = apiOf(api.url, await dialog.locator("code").first().innerText());
    expect(await key.query("{ viewer { name role } }")).toEqual({
      viewer: { name: markup, role: "VIEWER" },
    });
    await page.mouse.click(5, 5);
    await page.keyboard.press("Escape");
    await button(dialog, "Done").click();
    await button(page, `Revoke ${markup}`).waitFor();
    expect(await page.content()).not.toContain(key.key);
    expect(await pageFaults(page)).toEqual([]);

    await button(page, `Revoke ${markup}`).click();
    await button(dialog, "Revoke key").click();
    await page.getByText("Revoked", { exact: true }).waitFor();
    expect([(await key.fetch("/api/judges")).status, faults]).toEqual([401, []]);
  });

  test("a tab stops when another signs in elsewhere, and the server refuses what it sends", async () => {
    const [first, second] = [await team.newWorkspace(), await team.newWorkspace()];
    const names = async (api) =>
      (await api.query("{ keys { name } }")).keys.map(({ name }) => name);
    const { page } = await team.open(first, "/settings");
    const stopped = heading(page, "Your session changed in another tab");
    await stopPolling(page);
    await button(page, "New key").click();
    await field(page, "Name").fill("astray");
    // The cookie changes, and no tab tells this one.
    await page.request.post("/api/session", {
      data: { key: second.key },
      headers: { origin: first.url },
    });
    await button(page, "Create key").click();
    await stopped.waitFor();
    expect([await names(first), await names(second)]).toEqual([["admin"], ["admin"]]);
    expect(await pageFaults(page)).toEqual([]);

    await Promise.all([
      page.waitForEvent("load"),
      button(page, "Continue in the new session").click(),
    ]);
    await button(
      page,
      (await second.query("{ viewer { workspace { id } } }")).viewer.workspace.id,
    ).waitFor();
    const { signInTokenCreate: token } = await first.query("mutation { signInTokenCreate }");
    await (await page.context().newPage()).goto(`/?token=${token}`);
    await stopped.waitFor();
  });

  test("the sign-in form stands before an open dialog, and a failed sign-out says so", async () => {
    const admin = await team.newWorkspace();
    const { page } = await team.open(await newKey(admin, "brief", "ADMIN"), "/settings");
    await button(page, "New key").click();
    await field(page, "Name").fill("typed");
    const { keys } = await admin.query("{ keys { id } }");
    // Revoked after the click, as any read of the page's could bring the form before it.
    const creating = await holdRequests(page, "keyCreate");
    await button(page, "Create key").click();
    await creating.asked;
    await admin.query(`mutation { keyRevoke(id: "${keys[1].id}") { __typename } }`);
    creating.release();
    await field(page, "API key").click();
    expect(await page.getByRole("dialog").count()).toBe(0);
    await page.keyboard.type(`${admin.key}\n`);
    expect(await field(page, "Name").inputValue()).toBe("typed");
    await button(page, "Back").click();

    const reconnect = await dropRequests(page);
    await page.getByRole("button", { name: /^team-/ }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await textOf(page.getByRole("dialog")).toMatch(/still signed in.*cannot be reached/s);
    reconnect();
    await button(page.getByRole("dialog"), "Try again").click();
    await heading(page, "Sign in to Scorecast").waitFor();
  });

  test("the last admin key warns before it is revoked, and the operator can give the team another", async () => {
    const admin = await team.newWorkspace();
    const { id } = (await admin.query("{ viewer { workspace { id } } }")).viewer.workspace;
    const { page } = await team.open(admin, "/settings");
    await button(page, "Revoke admin").click();
    await page.getByText(`This is the last admin of "${id}"`).waitFor();
    await button(page, "Revoke key").click();

    await field(page, "API key").fill(team.operator.key);
    await Promise.all([page.waitForEvent("load"), button(page, "Sign in").click()]);
    await button(page, `Enter ${id}`).click();
    await button(page, id).waitFor();
    await button(page, "New key").click();
    await field(page, "Name").fill("again");
    await field(page, "Role").selectOption("ADMIN");
    await button(page, "Create key").click();
    const key = apiOf(
      admin.url,
      await page.getByRole("dialog").locator("code").first().innerText(),
    );
    expect((await key.query("{ viewer { role workspace { id } } }")).viewer).toEqual({
      role: "ADMIN",
      workspace: { id },
    });
  });

  test("a secret keeps its origins when its value is replaced", async () => {
    const api = await team.newWorkspace();
    const secrets = async () => (await api.query("{ secrets { name origins } }")).secrets;
    const { page } = await team.open(api, "/settings");
    const dialog = page.getByRole("dialog");
    await button(page, "New secret").click();
    await field(dialog, "Name").fill("TOKEN");
    await field(dialog, "Value").fill("first-value");
    await field(dialog, "Origins").fill("llm.example.com");
    await button(dialog, "Save secret").click();
    await textOf(dialog.getByRole("alert")).toContain("exact address");
    expect(await pageFaults(page)).toEqual([]);
    await field(dialog, "Origins").fill("https://llm.example.com/v1\n");
    await field(dialog, "Command harnesses may have it").check();
    await button(dialog, "Save secret").click();

    await button(page, "Replace TOKEN").click();
    expect(await field(dialog, "Value").inputValue()).toBe("");
    await field(dialog, "Value").fill("second-value");
    await button(dialog, "Save secret").click();
    await dialog.waitFor({ state: "hidden" });
    expect(await secrets()).toEqual([
      { name: "TOKEN", origins: ["https://llm.example.com", "command"] },
    ]);

    await button(page, "Delete TOKEN").click();
    await button(dialog, "Delete secret").click();
    await page.getByText("No secrets yet").waitFor();
    expect(await secrets()).toEqual([]);
  });

  test("the default judge model is set and cleared", async () => {
    const api = await team.newWorkspace();
    const model = async () =>
      (await api.query("{ viewer { workspace { defaultJudgeModel } } }")).viewer.workspace
        .defaultJudgeModel;
    const { page } = await team.open(api, "/settings");
    await field(page, "Model").selectOption("By the provider's name…");
    await field(page, "Provider and name").fill("anthropic:some-model");
    await button(page, "Save").click();
    await button(page, "Saved").waitFor();
    expect(await model()).toBe("anthropic:some-model");
    await field(page, "Model").selectOption("None");
    await button(page, "Save").click();
    await eventually(model).toBeNull();
  });

  test("the operator makes a workspace, and each role is offered only what it may do", async () => {
    const { page } = await team.open(team.operator, "/settings");
    await button(page, "New workspace").click();
    await field(page, "Id").fill("search");
    await button(page, "Create workspace").click();
    await heading(page, "The admin key of search").waitFor();
    const admin = apiOf(
      team.operator.url,
      await page.getByRole("dialog").locator("code").first().innerText(),
    );

    async function offered(api) {
      const { page } = await team.open(api, "/settings");
      await page.getByRole("row", { name: /default 1 worker alive/ }).waitFor();
      const main = page.getByRole("main");
      expect(await main.getByRole("alert").count()).toBe(0);
      return main.locator("h2, button:not([aria-label])").allTextContents();
    }
    expect(await offered(admin)).toEqual([
      "Secrets",
      "New secret",
      "Default judge model",
      "Save",
      "Keys",
      "New key",
      "Runtimes",
    ]);
    expect(await offered(await newKey(admin, "m", "MEMBER"))).toEqual([
      "Secrets",
      "Default judge model",
      "Runtimes",
    ]);
    expect(await offered(await newKey(admin, "v", "VIEWER"))).toEqual([
      "Default judge model",
      "Runtimes",
    ]);
  });
});
