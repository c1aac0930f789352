import { setMaxListeners } from "node:events";
import { NotMeasured } from "@scorecast/core";
import { Exchange, type OutboundRequest, type OutboundResponse } from "./exchange.ts";
import { type Env, proxyFor } from "./proxy-for.ts";
import type { createRoutes } from "./routes.ts";

/** Every call that leaves the process. It follows no redirects: a 3xx comes back as it is. */
export interface Outbound {
  /** Throws the signal's reason, or `NotMeasured`: `TIMEOUT`, or `PROVIDER_ERROR`. */
  request(request: OutboundRequest): Promise<OutboundResponse>;
  close(): Promise<void>;
}

/** The connection failed or broke, so another attempt may succeed. */
export class ConnectionBroken extends NotMeasured {}

export interface OutboundOptions {
  /** Refuses private addresses, but for those of `allowHosts`. */
  guard: boolean;
  allowHosts: string[];
  /** Read for `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
  env?: Env;
}

export function createOutbound({ guard, allowHosts, env = {} }: OutboundOptions): Outbound {
  let loading: Promise<ReturnType<typeof createRoutes>> | undefined;

  return {
    async request(request) {
      const { signal, timeoutMs } = request;
      const url = httpUrl(request.url);
      const proxy = proxyFor(url, env);
      // undici loads at the first call, because a run over recorded outputs may make none.
      loading ??= import("./routes.ts").then((m) => m.createRoutes(guard ? allowHosts : null));
      const routes = await loading;
      signal?.throwIfAborted();

      return new Promise((resolve, reject) => {
        const call = new Exchange(url, request);
        // Rejects here and now, since undici notices an abort only once it has connected.
        const stop = (reason: unknown) => {
          tidy();
          reject(reason);
          call.abort();
        };
        const onAbort = () => stop(signal?.reason);
        const timer = setTimeout(() => stop(timedOut(url, timeoutMs)), timeoutMs);
        const tidy = () => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", onAbort);
        };
        if (signal) {
          setMaxListeners(0, signal);
          signal.addEventListener("abort", onAbort);
        }
        routes
          .to(url, proxy)
          .then((route) => call.send(route))
          .then(resolve, (error: unknown) => reject(explain(error, url, proxy)))
          .finally(tidy);
      });
    },
    async close() {
      await (await loading)?.close();
    },
  };
}

function httpUrl(given: string | URL): URL {
  const url = typeof given === "string" ? URL.parse(given) : given;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new NotMeasured("PROVIDER_ERROR", "The address must start with http:// or https://.");
}

function timedOut(url: URL, timeoutMs: number): NotMeasured {
  return new NotMeasured(
    "TIMEOUT",
    `${url.origin} did not answer within ${timeoutMs / 1000} s. Raise "timeoutSec" if it needs longer.`,
  );
}

function explain(error: unknown, url: URL, proxy: URL | undefined): NotMeasured {
  if (error instanceof NotMeasured) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  const reason = proxy
    ? `The call to ${url.origin} through the proxy ${proxy.host} failed: ${message || code}. Check the proxy, or list the host in NO_PROXY.`
    : `The call to ${url.origin} failed: ${message || code}. Check the address, and that the server is running.`;
  const lasting = /INVALID_ARG|NOT_SUPPORTED|DESTROYED|CERT|SSL|TLS/.test(code);
  return new (lasting ? NotMeasured : ConnectionBroken)("PROVIDER_ERROR", reason);
}
