import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { startModelServer } from "../../tools/model-server/index.ts";
import { type Api, apiOf } from "../support/api.ts";
import { createInstallation } from "../support/installation.ts";
import { axeFaults, launchBrowser, newPage, overflowOf } from "./browser.ts";

export const markup = '<img src=x onerror="alert(1)"><script>alert(2)</script>';

/** A shared server, a scripted provider and a browser. Each test takes a workspace of its own. */
export async function startTeamServer() {
  const [models, installation, browser] = await Promise.all([
    startModelServer(),
    createInstallation(),
    launchBrowser(),
  ]);
  const server = await installation.serve(["--shared"]);
  let workspaces = 0;
  return {
    models,
    browser,
    operator: server.api,
    async newWorkspace() {
      const { workspaceCreate } = await server.api.query(
        "mutation ($id: String!) { workspaceCreate(id: $id) { ... on WorkspaceCreated { adminKey } } }",
        { id: `team-${++workspaces}` },
      );
      return apiOf(server.url, workspaceCreate.adminKey);
    },
    async open(api: Api, address: string, options?: BrowserContextOptions) {
      const opened = await newPage(browser, api, options);
      await opened.page.goto(address);
      return opened;
    },
    async close() {
      await browser.close();
      await Promise.all([models.close(), installation.close()]);
    },
  };
}

export async function newKey(admin: Api, name: string, role: string) {
  const { keyCreate } = await admin.query(
    "mutation ($name: String!, $role: WorkspaceRole!) { keyCreate(name: $name, role: $role) { ... on KeyCreated { secret } } }",
    { name, role },
  );
  return apiOf(admin.url, keyCreate.secret);
}

export async function moveTag(api: Api, kind: string, ref: string, tag: string) {
  const { versionTagMove } = await api.query(
    "mutation ($input: VersionTagMoveInput!) { versionTagMove(input: $input) { ... on ScorecastProblem { message } } }",
    { input: { kind, ref, tag } },
  );
  if (versionTagMove.message) throw new Error(versionTagMove.message);
}

/** What a ref resolves to on the server, or null. */
export async function stored(api: Api, kind: string, ref: string) {
  const { registryVersion } = await api.query(
    "query ($kind: RegistryKind!, $ref: String!) { registryVersion(kind: $kind, ref: $ref) { version spec } }",
    { kind, ref },
  );
  return registryVersion;
}

type Within = Page | Locator;
export const field = (within: Within, label: string) => within.getByLabel(label, { exact: true });
export const link = (within: Within, name: string) =>
  within.getByRole("link", { name, exact: true }).first();
export const heading = (page: Page, name: string) =>
  page.getByRole("heading", { name, exact: true });
export const versionItem = (page: Page, name: string) =>
  page.getByRole("listitem", { name, exact: true });

export const csvFile = (name: string, text: string) => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from(text),
});

/** What is wrong with the page as it stands, in both themes, on a laptop and on a phone. */
export async function pageFaults(page: Page): Promise<string[]> {
  await page.getByRole("status", { name: "Loading" }).first().waitFor({ state: "hidden" });
  await page.setViewportSize({ width: 390, height: 800 });
  const narrow = await overflowOf(page);
  await page.setViewportSize({ width: 1280, height: 800 });
  const wide = await overflowOf(page);
  const faults = await axeFaults(page);
  if (narrow > 0 || wide > 0) faults.push(`Too wide by ${narrow} at 390 and ${wide} at 1,280`);
  if ((await page.locator("body img[src=x]").count()) > 0) faults.push("Text became markup");
  return faults;
}
