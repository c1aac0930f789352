import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.ts";
import type { Dialect } from "./dialect.ts";
import { embeddings } from "./embeddings.ts";
import { openai } from "./openai.ts";
import type { ModelCall, Script, ScriptedReply } from "./script.ts";
import { verdictFor } from "./verdict-for.ts";

export type { ModelCall, Script, ScriptedReply };
export { verdictFor };

export interface ModelServerOptions {
  reply?: Script | undefined;
  /** When set, a call without this key gets a 401. */
  apiKey?: string | undefined;
  /** False keeps `requests` empty, for benchmarks. */
  record?: boolean | undefined;
}

export interface ModelServer {
  /** The `baseUrl` of an Anthropic model. */
  url: string;
  openaiBaseUrl: string;
  /** May be replaced between tests. */
  reply: Script | undefined;
  /** The calls that reached the script. */
  requests: ModelCall[];
  /** The requests that did not: a wrong key or path, or a body that the provider forbids. */
  rejected: { status: number; message: string }[];
  calls: number;
  inFlight: number;
  inFlightPeak: number;
  /** Forgets the calls so far, and takes a new script. */
  reset(reply?: Script): void;
  close(): Promise<void>;
}

const routes = new Map([
  ["/v1/chat/completions", openai],
  ["/v1/embeddings", embeddings],
  ["/v1/messages", anthropic],
]);

/** A scripted provider on a free loopback port. It speaks OpenAI's protocol and Anthropic's. */
export async function startModelServer(options: ModelServerOptions = {}): Promise<ModelServer> {
  const http = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    serve(request, response).catch((error: unknown) => {
      console.error("The model server's script failed:", error);
      send(response, 400, openai.error(400, `The script failed: ${error}`));
    });
  });
  await once(http.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;

  const server: ModelServer = {
    url,
    openaiBaseUrl: `${url}/v1`,
    reply: options.reply,
    requests: [],
    rejected: [],
    calls: 0,
    inFlight: 0,
    inFlightPeak: 0,
    reset(reply) {
      server.requests.length = server.rejected.length = server.calls = server.inFlightPeak = 0;
      server.reply = reply;
    },
    async close() {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await closed;
    },
  };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers, url: path = "" } = request;
    const dialect = routes.get(path.split("?")[0] ?? "");
    const reject = (status: number, message: string) => {
      server.rejected.push({ status, message });
      send(response, status, (dialect ?? openai).error(status, message));
    };
    if (!dialect || request.method !== "POST") return reject(404, `No ${request.method} ${path}`);
    if (options.apiKey !== undefined && dialect.key(headers) !== options.apiKey)
      return reject(401, `Incorrect API key provided: ${dialect.key(headers) ?? "none"}`);
    if (!headers["content-type"]?.startsWith("application/json"))
      return reject(400, "The content type must be application/json");

    let call: ModelCall;
    try {
      const body = (await json(request)) as ModelCall["body"];
      const asked = { ...dialect.read(body, headers), provider: dialect.provider };
      call = { ...asked, number: ++server.calls, path, headers, body, aborted: false };
    } catch (error) {
      return reject(400, (error as Error).message);
    }
    if (options.record !== false) server.requests.push(call);
    server.inFlightPeak = Math.max(server.inFlightPeak, ++server.inFlight);

    let dropped = false;
    response.once("close", () => {
      server.inFlight--;
      call.aborted = !response.writableEnded && !dropped;
    });
    const scripted = await server.reply?.(call);
    const reply = typeof scripted === "string" ? { text: scripted } : (scripted ?? {});
    if (reply.delayMs) await sleep(reply.delayMs);
    dropped = reply.drop === true;
    if (dropped) response.destroy();
    else if (!reply.hang && !call.aborted)
      send(response, reply.status ?? 200, bodyOf(reply, call, dialect), reply.headers);
  }

  return server;
}

function bodyOf(reply: ScriptedReply, call: ModelCall, dialect: Dialect): unknown {
  const { status = 200, error } = reply;
  const verbatim = reply.html ?? reply.body;
  if (verbatim !== undefined) return verbatim;
  if (status !== 200 || error)
    return dialect.error(status, error?.message ?? `${STATUS_CODES[status]}`, error?.code);
  const { text = reply.refusal || reply.toolCalls ? null : verdictFor(call) } = reply;
  const { usage = { inputTokens: 100, outputTokens: 20 } } = reply;
  return dialect.completion(call, { ...reply, text, usage });
}

function send(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  const page = typeof body === "string";
  response.writeHead(status, {
    "content-type": page ? "text/html" : "application/json",
    ...headers,
  });
  response.end(page ? body : JSON.stringify(body));
}
