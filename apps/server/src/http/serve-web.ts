import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { EntryNotFound } from "@scorecast/core";
import sirv from "sirv";
import { contentPolicy, sendPage } from "./page.ts";

/** The web app's static export: `/scorecard` is `scorecard.html`. */
export async function serveWeb(
  webDir: string,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const read = (page: string) =>
    readFile(join(webDir, `${page}.html`), "utf8").catch(() => undefined);
  const name = path === "/" ? "index" : /^((?:\/[\w-]+)+)(?:\.html|\/)?$/.exec(path)?.[1];
  const page = name && (await read(name));
  if (page) return sendPage(response, 200, page);
  if (!name && (await sendAsset(webDir, request, response))) return;
  const notFound = await read("404");
  if (notFound) return sendPage(response, 404, notFound);
  throw new EntryNotFound("The web app is not built. Run: npm run build");
}

function sendAsset(webDir: string, request: IncomingMessage, response: ServerResponse): boolean {
  let found = true;
  // `dev` looks each file up when it is asked for, so a rebuild needs no restart.
  const files = sirv(webDir, {
    dev: true,
    etag: true,
    extensions: [],
    setHeaders(to, path) {
      to.setHeader("content-security-policy", contentPolicy(""));
      // These are named by their content.
      if (path.startsWith("/_next/static/"))
        to.setHeader("cache-control", "max-age=31536000, immutable");
    },
  });
  files(request, response, () => {
    found = false;
  });
  return found;
}
