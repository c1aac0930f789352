import { EventEmitter, setMaxListeners } from "node:events";
import { NotMeasured } from "@scorecast/core";
import { type Env, proxyFor } from "./proxy-for.ts";
import type { createRoutes, Route } from "./routes.ts";

export interface OutboundRequest {
  url: string | URL;
  /** By default POST with a body, else GET. */
  method?: "GET" | "POST" | undefined;
  headers?: Record<string, string> | undefined;
  body?: string | undefined;
  signal?: AbortSignal | undefined;
  /** For the whole exchange, from dialling to the last byte. */
  timeoutMs: number;
  maxBytes?: number | undefined;
}

export interface OutboundResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

/** Every call that leaves the process. It follows no redirects: a 3xx comes back as it is. */
export interface Outbound {
  /** Throws the signal's reason, or `NotMeasured`: `TIMEOUT`, or `PROVIDER_ERROR`. */
  request(request: OutboundRequest): Promise<OutboundResponse>;
  close(): Promise<void>;
}

/** The connection failed or broke, so another attempt may succeed. */
export class ConnectionBroken extends NotMeasured {}

const defaultMaxBytes = 16 * 1024 * 1024;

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

      // undici takes an emitter for a signal, which costs far less than an AbortController.
      const aborter = Object.assign(new EventEmitter(), { aborted: false });
      return new Promise((resolve, reject) => {
        // Rejects here and now, since undici notices an abort only once it has connected.
        const stop = (reason: unknown) => {
          tidy();
          reject(reason);
          aborter.aborted = true;
          aborter.emit("abort");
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
          .then((route) => exchange(route, url, request, aborter))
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

async function exchange(
  { dispatcher, origin }: Route,
  url: URL,
  { method, headers, body, maxBytes = defaultMaxBytes }: OutboundRequest,
  signal: EventEmitter,
): Promise<OutboundResponse> {
  const response = await dispatcher.request({
    origin,
    path: url.pathname + url.search,
    method: method ?? (body === undefined ? "GET" : "POST"),
    // The certificate is checked against this header's name too.
    headers: origin === url.origin ? headers : { ...headers, host: url.host },
    body,
    signal,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response.body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) {
      const limit = maxBytes.toLocaleString("en-US");
      throw new NotMeasured("PROVIDER_ERROR", `${url.origin} sent more than ${limit} bytes.`);
    }
    chunks.push(chunk);
  }
  const text = decode(Buffer.concat(chunks), String(response.headers["content-type"]), url);
  return { status: response.statusCode, headers: response.headers, text };
}

function decode(bytes: Buffer, contentType: string, url: URL): string {
  const charset = /;\s*charset="?([^\s";,]+)/i.exec(contentType)?.[1];
  try {
    const decoder = new TextDecoder(charset);
    // Only as a stream does Node 20 tell windows-1252 from Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    const reason = `${url.origin} answered in the unknown charset "${charset}". Have it send UTF-8.`;
    throw new NotMeasured("PROVIDER_ERROR", reason);
  }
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
