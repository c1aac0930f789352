import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream";
import { InvalidSpec, limits, nestsDeeperThan, Problem } from "@scorecast/core";
import type { Engine } from "@scorecast/engine";
import {
  claimOf,
  LimitExceeded,
  memoryTurns,
  smallBytes,
  takeOnNetwork,
  waitToHandleJson,
} from "../memory-turns.ts";
import { reportUnexpected } from "../report-unexpected.ts";
import { withExactIntegers } from "./with-exact-integers.ts";

const MiB = 2 ** 20;

const statuses: Record<string, number> = {
  InvalidSpec: 400,
  Unauthenticated: 401,
  Forbidden: 403,
  EntryNotFound: 404,
  MethodNotAllowed: 405,
  VersionConflict: 409,
  TagConflict: 409,
  InvalidState: 409,
  LimitExceeded: 413,
  UnsupportedMediaType: 415,
  Internal: 500,
};

export const statusOf = (kind: string) => statuses[kind] ?? 400;

export class MethodNotAllowed extends Problem {
  readonly kind = "MethodNotAllowed";

  constructor(readonly allowed: string[]) {
    super(`This address takes ${allowed.join(" and ")}.`);
  }
}

/** The body as a stream that a reader may give up on without cutting the connection. */
export async function* bodyOf(request: IncomingMessage): AsyncIterable<Buffer> {
  // Not `yield*`: a failed pipeline throws into its source, and that would destroy the request.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) yield chunk;
}

export async function readJson(
  request: IncomingMessage,
  maxBytes: number = limits.requestBytes,
): Promise<unknown> {
  const tooLarge = () => {
    const limit = maxBytes < MiB ? `${maxBytes / 1024} KiB` : `${maxBytes / MiB} MiB`;
    return new LimitExceeded(
      `The request is over the limit of ${limit}. Send less, and tables to /api/uploads.`,
    );
  };
  const body = await readBody(request, maxBytes, tooLarge);
  await waitToHandleJson(claimOf(request), body);
  return parseJson(body, "");
}

export async function readBody(
  request: IncomingMessage,
  maxBytes: number,
  tooLarge: () => Problem,
): Promise<Buffer<ArrayBuffer>> {
  const announced = Number(request.headers["content-length"] ?? maxBytes);
  if (announced > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of bodyOf(request)) {
    const wasSmall = bytes <= smallBytes;
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge();
    if (wasSmall && bytes > smallBytes)
      await takeOnNetwork(request, memoryTurns.receiving, announced);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A file as a stream, of which only a few are read at once. */
export async function fileOf(request: IncomingMessage): Promise<AsyncIterable<Buffer>> {
  await takeOnNetwork(request, memoryTurns.uploading, 1);
  return bodyOf(request);
}

/** The parser's own message is left out, because it quotes the text, which may hold a key. */
export function parseJson(bytes: Uint8Array, path: string): unknown {
  let value: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    value = withExactIntegers(JSON.parse(text), text);
  } catch {
    throw InvalidSpec.at(path, "This is not JSON. Send valid JSON, in UTF-8.");
  }
  if (!nestsDeeperThan(value, limits.requestDepth)) return value;
  throw InvalidSpec.at(path, `JSON may be nested ${limits.jsonDepth} deep at most. Flatten it.`);
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  send(response, status, "application/json; charset=utf-8", JSON.stringify(body));
}

export function send(
  response: ServerResponse,
  status: number,
  mediaType: string,
  body: string | Uint8Array,
): void {
  response.writeHead(status, {
    "content-type": mediaType,
    "content-length": Buffer.byteLength(body),
  });
  const { req: request } = response;
  if (request.complete) return void response.end(body);
  // Ending may close the connection, and a client that is still sending would lose the answer.
  response.write(body);
  finished(request, () => response.end());
  request.on("data", () => {}).resume();
}

/** A problem with all that it carries. Anything else is logged, and the client told no more. */
export function refusalOf(engine: Engine, error: unknown): { kind: string; message: string } {
  if (error instanceof Problem) return { ...error, kind: error.kind, message: error.message };
  return { kind: "Internal", message: reportUnexpected(engine.config.log, error) };
}

export function sendError(engine: Engine, response: ServerResponse, error: unknown): void {
  // The client has left, which is no fault of ours.
  if (
    response.req.socket.destroyed &&
    /^(ECONNRESET|ERR_STREAM_PREMATURE_CLOSE)$/.test(codeOf(error))
  )
    return;
  const refusal = refusalOf(engine, error);
  // Part of a download has gone out: only a cut connection shows that it is not whole.
  if (response.headersSent) return void response.destroy();
  if (error instanceof MethodNotAllowed) response.setHeader("allow", error.allowed);
  if (refusal.kind === "Unauthenticated") response.setHeader("www-authenticate", "Bearer");
  sendRefusal(response, statusOf(refusal.kind), refusal);
}

/** GraphQL clients and gateways look for `errors`, so their route has the refusal in both forms. */
export function sendRefusal(
  response: ServerResponse,
  status: number,
  error: { kind: string; message: string },
): void {
  const { kind, message } = error;
  const toGraphQL = /^\/graphql(\?|$)/.test(response.req.url ?? "");
  const errors = toGraphQL ? [{ message, extensions: { code: kind, kind } }] : undefined;
  sendJson(response, status, { error, errors });
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
