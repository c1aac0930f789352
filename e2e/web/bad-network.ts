import { EventEmitter, once } from "node:events";
import type { BrowserContext, Page, Route } from "playwright-core";

/**
 * Call before the first page loads. Chromium turns interception on and off a moment after it says
 * so, and a request in that moment slips through or hangs. This route keeps it on throughout.
 */
export const keepIntercepting = (context: BrowserContext) =>
  context.route("**/never-asked-for", (route) => route.abort());

/** Hands `handle` the requests whose body holds `text`, until the answer is called. */
async function intercept(page: Page, text: string, handle: (route: Route) => Promise<void>) {
  let over = false;
  await page.route(/\/(graphql|api\/)/, (route) =>
    !over && (route.request().postData() ?? "").includes(text) ? handle(route) : route.fallback(),
  );
  return () => {
    over = true;
  };
}

/** These requests, or all, do not reach the server. Answers with what ends that. */
export const dropRequests = (page: Page, text = "") =>
  intercept(page, text, (route) => route.abort());

/** The server acts on these requests, but its replies are lost. Answers with what ends that. */
export const dropReplies = (page: Page, text: string) =>
  intercept(page, text, async (route) => {
    await route.fetch();
    await route.abort();
  });

/** Holds these requests until `release`. `asked` settles with the first. */
export async function holdRequests(page: Page, text: string) {
  const events = new EventEmitter();
  const [asked, released] = [once(events, "asked"), once(events, "released")];
  await intercept(page, text, async (route) => {
    events.emit("asked");
    await released;
    // The page may have given the request up meanwhile.
    await route.fallback().catch(() => {});
  });
  return { asked, release: () => events.emit("released") };
}
