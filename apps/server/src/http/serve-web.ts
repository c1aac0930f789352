import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { EntryNotFound } from "@scorecast/core";
import sirv from "sirv";

/** A page may run its own inline scripts and this server's files, and talk to this server alone. */
export function contentPolicy(html: string): string {
  const hashes = [...html.matchAll(/<script\b[^>]*>([\s\S]*?)<\/script>/g)].flatMap(([, code]) =>
    code ? [`'sha256-${hash("sha256", code, "base64")}'`] : [],
  );
  return [
    "default-src 'self'",
    ["script-src 'self'", ...hashes].join(" "),
    // The editor and the menus position themselves with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** The web app's static export: `/scorecard` is `scorecard.html`. */
export async function serveWeb(
  webDir: string,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const read = (page: string) =>
    readFile(join(webDir, `${page}.html`), "utf8").catch(() => undefined);
  function sendPage(status: number, html: string): void {
    response.writeHead(status, {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": contentPolicy(html),
      "cache-control": "no-cache",
    });
    response.end(html);
  }

  const name = path === "/" ? "index" : /^((?:\/[\w-]+)+)(?:\.html|\/)?$/.exec(path)?.[1];
  const page = name && (await read(name));
  if (page) return sendPage(200, page);
  if (!name && (await sendAsset(webDir, request, response))) return;
  const notFound = await read("404");
  if (notFound) return sendPage(404, notFound);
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
