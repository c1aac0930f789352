import type { Page } from "playwright-core";
import { serverDatabase } from "../../tools/testing/databases.ts";
import { apiOf } from "../support/api.ts";
import { createInstallation } from "../support/installation.ts";
import { launchBrowser } from "../web/browser.ts";
import { button } from "../web/scorecard-fixtures.ts";
import { startProvider } from "./provider.ts";
import { makeCertificate, startTlsProxy } from "./tls-proxy.ts";

/** Scorecast as a team runs it: on a Postgres server, behind TLS, with an OpenID provider. */
export async function startTeamSite() {
  const [installation, browser] = await Promise.all([
    createInstallation(serverDatabase),
    launchBrowser(),
  ]);
  const { file, tls } = makeCertificate(installation.folder.path);
  const [provider, proxy] = await Promise.all([startProvider(tls), startTlsProxy(tls)]);
  provider.serve(proxy.url);
  const server = await installation.serve([], {
    ...provider.env,
    SCORECAST_PUBLIC_URL: proxy.url,
    NODE_EXTRA_CA_CERTS: file,
    NO_PROXY: "localhost",
  });
  proxy.target = Number(new URL(server.url).port);

  async function open(address = "/") {
    const context = await browser.newContext({
      baseURL: proxy.url,
      ignoreHTTPSErrors: true,
      reducedMotion: "reduce",
    });
    const page = await context.newPage();
    await page.goto(address);
    return page;
  }

  return {
    url: proxy.url,
    provider,
    server,
    browser,
    open,
    /** The command line, with a key. */
    cli: (key: string, ...args: string[]) =>
      installation.run(args, { SCORECAST_URL: server.url, SCORECAST_API_KEY: key }),
    /** Members are addresses or groups, with their roles. Answers with the workspace's admin key. */
    async workspace(id: string, members: Record<string, string>) {
      const { workspaceCreate } = await server.api.query(
        `mutation { workspaceCreate(id: "${id}") { ... on WorkspaceCreated { adminKey } } }`,
      );
      const admin = apiOf(server.url, workspaceCreate.adminKey);
      for (const [name, role] of Object.entries(members)) {
        const kind = name.includes("@") ? "EMAIL" : "GROUP";
        await admin.query(
          `mutation { memberSet(kind: ${kind}, name: "${name}", role: ${role}) { __typename } }`,
        );
      }
      return admin;
    },
    async signIn(account: string, address?: string) {
      const page = await open(address ?? "/api/sso/start");
      if (address) await button(page, "Continue with single sign-on").click();
      await logIn(page, account);
      return page;
    },
    async close() {
      await browser.close();
      await installation.close();
      proxy.close();
      provider.close();
    },
  };
}

/** On the provider's own form. */
export async function logIn(page: Page, account: string): Promise<void> {
  await page.getByLabel("Account").fill(account);
  await button(page, "Log in").click();
}
