import { hash } from "node:crypto";
import type { ServerResponse } from "node:http";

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

export function sendPage(
  response: ServerResponse,
  status: number,
  html: string,
  policy = contentPolicy(html),
): void {
  response.writeHead(status, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": policy,
    "cache-control": "no-cache",
  });
  response.end(html);
}
