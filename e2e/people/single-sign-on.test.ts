import { readFile } from "node:fs/promises";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { serverDatabase } from "../../tools/testing/databases.ts";
import { apiOf } from "../support/api.ts";
import { lacksBrowser } from "../web/browser.ts";
import { field, heading, link, markup, pageFaults } from "../web/registry-fixtures.ts";
import { apply, button, doubling, textOf } from "../web/scorecard-fixtures.ts";
import { logIn, startTeamSite } from "./team-site.ts";

describe.skipIf(lacksBrowser() || serverDatabase.skip)("single sign-on", () => {
  let site: Awaited<ReturnType<typeof startTeamSite>>;
  beforeAll(async () => {
    site = await startTeamSite();
    await site.workspace("guarded", { "gus@example.com": "ADMIN" });
  });
  afterEach(async () => {
    site.provider.tamper = undefined;
    await Promise.all(site.browser.contexts().map((context) => context.close()));
  });
  afterAll(() => site?.close());

  const sessionsOf = async (page) =>
    (await page.context().cookies(site.url)).filter(({ value }) => value.startsWith("scs_"));
  async function expectRefusal(page, reason) {
    await heading(page, "You were not signed in").waitFor();
    expect(await page.getByRole("alert").innerText()).toMatch(reason);
    expect(await sessionsOf(page)).toEqual([]);
  }

  test("a member signs in, makes a key, switches workspace, and loses both key and session when removed", async () => {
    const admin = await site.workspace("north", { "Ann@Example.com": "MEMBER" });
    await site.workspace("south", { readers: "VIEWER" });
    site.provider.accounts.ann = { groups: ["readers"] };
    const page = await site.signIn("ann", "/settings?from=link");
    await heading(page, "Your keys").waitFor();
    expect(page.url()).toBe(`${site.url}/settings?from=link`);
    expect(await sessionsOf(page)).toMatchObject([
      { secure: true, httpOnly: true, sameSite: "Strict" },
    ]);

    const dialog = page.getByRole("dialog");
    await button(page, "New key").click();
    expect(await field(dialog, "Role").locator("option").allInnerTexts()).toEqual([
      "Viewer",
      "Member",
    ]);
    await field(dialog, "Name").fill("laptop");
    await button(dialog, "Create key").click();
    const key = apiOf(site.server.url, await dialog.locator("code").first().innerText());
    expect((await key.query("{ viewer { name role workspaces } }")).viewer).toEqual({
      name: "ann@example.com",
      role: "MEMBER",
      workspaces: ["north"],
    });
    await button(dialog, "Done").click();

    for (const [from, to, role] of [
      ["north", "south", "viewer"],
      ["south", "north", "member"],
    ]) {
      await button(page, from).click();
      await page.getByRole("menuitem", { name: `Switch to ${to}` }).click();
      await textOf(page.getByRole("main").locator("dl").first()).toMatch(
        new RegExp(`${to}.*${role}`, "s"),
      );
    }

    // Only the list's subscription, through the proxy, can tell this page.
    const socket = page.waitForEvent("websocket");
    await link(page, "Scorecards").click();
    await (await socket).waitForEvent("framereceived");
    const removed = await site.cli(admin.key, "member", "remove", "ann@example.com");
    expect(removed).toMatchObject({ code: 0, stderr: "" });
    await heading(page, "Sign in to Scorecast").waitFor();
    expect((await key.fetch("/api/judges")).status).toBe(401);
    expect(await pageFaults(page)).toEqual([]);

    const log = JSON.parse((await site.cli(admin.key, "audit", "--json", "--limit", "3")).stdout);
    expect(log).toMatchObject([
      { actor: "admin", action: "key.revoked", details: { owner: "ann@example.com" } },
      { actor: "admin", action: "member.removed", target: "ann@example.com" },
      { actor: "ann@example.com", action: "key.created", at: expect.stringMatching(/Z$/) },
    ]);
  });

  test("an admin manages members on the page, and reads and exports who did it", async () => {
    await site.workspace("west", { "wes@example.com": "ADMIN" });
    const page = await site.signIn("wes", "/settings");
    const dialog = page.getByRole("dialog");
    await button(page, "New member").click();
    await field(dialog, "E-mail address").fill("bo@example.com, cy@example.com");
    await button(dialog, "Add member").click();
    await textOf(dialog.getByRole("alert")).toContain("one e-mail address");
    await field(dialog, "Who").selectOption("GROUP");
    await field(dialog, "Group").fill(markup);
    await button(dialog, "Add member").click();
    await button(page, `Change ${markup}`).waitFor();

    await button(page, "Revoke admin").click();
    await button(dialog, "Revoke key").click();
    await page.getByText("Revoked", { exact: true }).waitFor();
    await button(page, "Remove wes@example.com").click();
    await dialog.getByText('This is the last admin of "west"').waitFor();
    await button(dialog, "Back").click();
    expect(await pageFaults(page)).toEqual([]);

    await link(page, "Audit log").click();
    await field(page, "Search the log").fill("wes@");
    await textOf(page.locator("tbody")).not.toContain("workspace.created");
    await textOf(page.locator("tbody tr").nth(1)).toMatch(
      /wes@example.com.*member.added.*group <img.*role member/s,
    );
    expect(await pageFaults(page)).toEqual([]);
    await button(page, "Export all").click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "CSV" }).click();
    const lines = (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
    expect(lines).toHaveLength(6);
    expect(lines[1]).toMatch(/^\d{4}-.*Z,wes@example.com,person:[\w-]+,,key.revoked,admin \(/);
  });

  test("a member is warned before deleting a baseline, on the page and by the command line", async () => {
    const admin = await site.workspace("east", { "eve@example.com": "MEMBER" });
    await apply(admin.client, { datasets: [{ id: "sums", cases: doubling(1).cases }] });
    const run = {
      dataset: "sums",
      outputs: doubling(1).outputs,
      graders: [{ id: "answer-match" }],
    };
    for (const more of [{ name: "main" }, { name: "branch", gate: { baseline: "main" } }]) {
      const { id } = await admin.client.start({ ...run, ...more });
      await admin.client.wait(id);
    }
    const page = await site.signIn("eve", "/scorecard?id=main");
    await button(page, "Export and more").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await textOf(page.getByRole("dialog")).toContain('This is the baseline "main"');
    expect(await site.cli(admin.key, "delete", "main")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Warning: This is the baseline "main"'),
    });
  });

  test("someone who is no member is refused, and can come back as someone who is", async () => {
    const page = await site.signIn("stranger");
    await expectRefusal(page, /stranger@example.com is not a member/);
    await link(page, "Use another account").click();
    await logIn(page, "gus");
    await button(page, "guarded").waitFor();
  });

  test("an unverified address is refused, and shown as text", async () => {
    site.provider.accounts.poser = { email: "gus@example.com", email_verified: false };
    await expectRefusal(await site.signIn("poser"), /not verified the address gus@example.com/);
    site.provider.accounts.poser = { email: markup, email_verified: undefined };
    await expectRefusal(await site.signIn("poser"), markup);
  });

  test.each([
    [{ nonce: "another" }, /"nonce"/],
    [{ aud: "another" }, /"aud"/],
    [{ iss: "another" }, /"iss"/],
    [{ exp: 1 }, /"exp"/],
  ])("an ID token with %j is refused", async (claims, reason) => {
    site.provider.tamper = claims;
    await expectRefusal(await site.signIn("gus"), reason);
  });

  test("a wrong state is refused", async () => {
    const page = await site.open("/api/sso/start");
    const context = page.context();
    const [attempt] = await context.cookies(site.url);
    // The browser now remembers another attempt than the one that the provider answers.
    await context.clearCookies({ name: attempt.name });
    await context.addCookies([{ ...attempt, name: `${attempt.name}x` }]);
    await logIn(page, "gus");
    await expectRefusal(page, /not started in this browser/);
  });

  test("a code works once, even for someone who has kept the attempt's cookie", async () => {
    const page = await site.open("/api/sso/start");
    const attempt = await page.context().cookies(site.url);
    const callback = page.waitForRequest(/\/api\/sso\/callback/);
    await logIn(page, "gus");
    await button(page, "guarded").waitFor();

    const other = await site.open((await callback).url());
    await expectRefusal(other, /not started in this browser/);
    await other.context().addCookies(attempt);
    await other.reload();
    await expectRefusal(other, /invalid_grant/);
  });

  test("a return address on another site is refused", async () => {
    const page = await site.open("/healthz");
    const { host } = new URL(site.provider.issuer);
    for (const returnTo of [
      `https://${host}/`,
      `//${host}`,
      `/\\${host}`,
      `/\t/${host}`,
      "javascript:void 0",
    ]) {
      await page.goto(`/api/sso/start?${new URLSearchParams({ returnTo })}`);
      await expectRefusal(page, /another site/);
    }
    // A path that starts with two slashes stays a path.
    await page.goto(`/api/sso/start?returnTo=/.//${host}`);
    await logIn(page, "gus");
    await page.waitForURL(`${site.url}//${host}`);
  });
});
