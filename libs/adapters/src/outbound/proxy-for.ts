import { NotMeasured } from "@scorecast/core";
import { namesHost } from "./may-dial.ts";

export type Env = Record<string, string | undefined>;

const loopback = ["localhost", "127.0.0.0/8", "::1"];

/** The proxy that the usual variables give for an address. This machine is always called directly. */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const read = (name: string) => (env[name.toLowerCase()] || env[name])?.trim();
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const given = read(variable);
  if (!given) return undefined;

  const { hostname, port } = hostOf(url);
  // A name in the list also stands for all names under it.
  const domains = hostname.split(".").map((_, at, labels) => labels.slice(at).join("."));
  const exempts = (entry: string) =>
    entry === "*" ||
    domains.some((domain) =>
      namesHost(entry.replace(/^\*?\./, ""), { hostname: domain, port, address: hostname }),
    );
  if ([...loopback, ...(read("NO_PROXY")?.split(/[\s,]+/) ?? [])].some(exempts)) return undefined;

  const proxy = URL.parse(given.includes("://") ? given : `http://${given}`);
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") return proxy;
  // The value is not repeated, since it may hold a password.
  throw new NotMeasured(
    "PROVIDER_ERROR",
    `${variable} must be an address such as http://proxy.example.com:3128.`,
  );
}

export function hostOf(url: URL): { hostname: string; port: number } {
  return {
    hostname: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port) || (url.protocol === "https:" ? 443 : 80),
  };
}
