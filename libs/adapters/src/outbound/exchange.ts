import { NotMeasured } from "@scorecast/core";
import type { Dispatcher } from "undici";
import { ReplyBody } from "./reply-body.ts";
import type { Route } from "./routes.ts";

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

const defaultMaxBytes = 16 * 1024 * 1024;

/** One request and its whole reply. undici's handlers cost far less than its streams. */
export class Exchange {
  #controller: Dispatcher.DispatchController | undefined;
  #aborted = false;

  constructor(
    private readonly url: URL,
    private readonly request: OutboundRequest,
  ) {}

  abort(): void {
    this.#aborted = true;
    this.#controller?.abort(new Error("Aborted"));
  }

  async send(route: Route): Promise<OutboundResponse> {
    const reply = new ReplyBody();
    try {
      return await this.#receive(route, reply);
    } finally {
      reply.close();
    }
  }

  async #receive({ dispatcher, origin }: Route, reply: ReplyBody): Promise<OutboundResponse> {
    const { url } = this;
    const { method, headers, body, maxBytes = defaultMaxBytes } = this.request;
    const options = {
      origin,
      path: url.pathname + url.search,
      method: method ?? (body === undefined ? "GET" : "POST"),
      // The certificate is checked against this header's name too.
      headers: origin === url.origin ? headers : { ...headers, host: url.host },
      body,
      headersTimeout: 0,
      bodyTimeout: 0,
    };
    const response: OutboundResponse = { status: 0, headers: {}, text: "" };

    await new Promise((resolve, reject) =>
      dispatcher.dispatch(options, {
        onRequestStart: (controller) => {
          this.#controller = controller;
          if (this.#aborted) this.abort();
        },
        onResponseStart(_, status, given) {
          response.status = status;
          response.headers = given;
        },
        onResponseData(controller, chunk) {
          try {
            if (reply.size + chunk.length > maxBytes) throw tooLarge(url, maxBytes);
            reply.add(chunk);
          } catch (error) {
            controller.abort(error as Error);
          }
        },
        onResponseEnd: resolve,
        onResponseError: (_, error) => reject(error),
      }),
    );
    response.text = decode(reply.read(), String(response.headers["content-type"]), url);
    return response;
  }
}

function tooLarge(url: URL, maxBytes: number): NotMeasured {
  const limit = maxBytes.toLocaleString("en-US");
  return new NotMeasured("PROVIDER_ERROR", `${url.origin} sent more than ${limit} bytes.`);
}

function decode(bytes: Buffer, contentType: string, url: URL): string {
  const charset = /;\s*charset="?([^\s";,]+)/i.exec(contentType)?.[1];
  try {
    const decoder = new TextDecoder(charset);
    // Only as a stream, which is slower, does Node 20 tell windows-1252 from Latin-1.
    return decoder.decode(bytes, { stream: decoder.encoding === "windows-1252" });
  } catch {
    const reason = `${url.origin} answered in the unknown charset "${charset}". Have it send UTF-8.`;
    throw new NotMeasured("PROVIDER_ERROR", reason);
  }
}
