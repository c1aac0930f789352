import { existsSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { lacks } from "../../tools/testing/needs.ts";
import { lacksChromium } from "../support/browser.ts";
import { keepIntercepting } from "./bad-network.ts";

/** For `describe.skipIf`. */
export function lacksBrowser(): boolean {
  const built = existsSync(join(import.meta.dirname, "../../dist/web/index.html"));
  return lacksChromium() || lacks("the built web app (npm run build)", built);
}

export { launchChromium as launchBrowser } from "../support/browser.ts";

/**
 * A page in a fresh profile, signed in if there is a key. `faults` collects uncaught errors,
 * breaches of the content security policy, and requests to any other host.
 */
export async function newPage(
  browser: Browser,
  server: { url: string; key?: string },
  options: BrowserContextOptions = {},
) {
  const context = await browser.newContext({
    baseURL: server.url,
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
    ...options,
  });
  await keepIntercepting(context);
  if (server.key) {
    await context.request.post("/api/session", {
      data: { key: server.key },
      headers: { origin: server.url },
      failOnStatusCode: true,
    });
  }
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith("http") && origin !== server.url)
      faults.push(`Loaded ${request.url()}`);
  });
  return { page, faults };
}

/** The serious and critical faults that axe finds, in the light theme and in the dark one. */
export async function axeFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const faults: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // Colours in mid-transition would be measured as they are at that instant.
    await page.evaluate("Promise.allSettled(document.getAnimations().map((a) => a.finished))");
    // A theme changes only colours.
    const runOnly = colorScheme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run(${JSON.stringify({ resultTypes: ["violations"], runOnly })})`,
    );
    for (const { id, impact, nodes } of violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      faults.push(...nodes.map(({ html }) => `${colorScheme}: ${id}: ${html.slice(0, 200)}`));
    }
  }
  return faults;
}

/** How many pixels the page is wider than its window. */
export const overflowOf = (page: Page) =>
  page.evaluate<number>(
    "document.documentElement.scrollWidth - document.documentElement.clientWidth",
  );
