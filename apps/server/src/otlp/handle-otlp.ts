import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { InvalidSpec, limits, otlpSpans, Problem } from "@scorecast/core";
import { type Actor, type Engine, receiveSpans, requireRole } from "@scorecast/engine";
import { isTransient } from "@scorecast/store";
import {
  claimOf,
  LimitExceeded,
  memoryTurns,
  smallBytes,
  waitToHandle,
  waitToHandleJson,
} from "../memory-turns.ts";
import {
  MethodNotAllowed,
  parseJson,
  readBody,
  refusalOf,
  send,
  statusOf,
} from "../rest/respond.ts";

class UnsupportedMediaType extends Problem {
  readonly kind = "UnsupportedMediaType";
}

const jsonType = "application/json";
const protobufType = "application/x-protobuf";

/** OTLP refuses with a `google.rpc.Status`, whose code is gRPC's. */
const rpcCodes: Record<number, number> = { 403: 7, 413: 8, 500: 13, 503: 14 };
const invalidArgument = 3;

const tooLarge = () =>
  new LimitExceeded(
    `The export is over the limit of ${limits.traceBytes / 2 ** 20} MiB, unzipped. Lower the exporter's batch size (OTEL_BSP_MAX_EXPORT_BATCH_SIZE).`,
  );

/** OTLP over HTTP. The answer is in the encoding of the request. */
export async function handleOtlp(
  engine: Engine,
  actor: Actor,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const mediaType = request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
  const protobuf = mediaType === protobufType ? await import("./protobuf.ts") : undefined;
  const answer = (status: number, type: "Response" | "Status", body: object) =>
    protobuf
      ? send(response, status, protobufType, protobuf.encodeAnswer(type, body))
      : send(response, status, jsonType, JSON.stringify(body));

  async function decode(bytes: Buffer): Promise<unknown> {
    if (!protobuf) {
      await waitToHandleJson(claimOf(request), bytes);
      return parseJson(bytes, "");
    }
    // Its values cannot be counted before it is decoded, so it is weighed as if it were dense.
    await waitToHandle(
      claimOf(request),
      bytes.length,
      Math.min(bytes.length / 2, limits.requestValues),
    );
    try {
      return protobuf.decodeRequest(bytes);
    } catch (error) {
      if (error instanceof LimitExceeded) throw error;
      throw InvalidSpec.at(
        "",
        `This is no ExportTraceServiceRequest in protobuf. Send JSON as ${jsonType}.`,
      );
    }
  }

  try {
    if (request.method !== "POST") throw new MethodNotAllowed(["POST"]);
    requireRole(actor, "member");
    if (!protobuf && mediaType !== jsonType) {
      throw new UnsupportedMediaType(`Set Content-Type to ${protobufType} or ${jsonType}.`);
    }
    const rejected = await receiveSpans(
      engine,
      actor,
      otlpSpans(await decode(await readExport(request))),
    );
    const partialSuccess = rejected[0] && {
      rejectedSpans: String(rejected.reduce((sum, { count }) => sum + count, 0)),
      errorMessage: rejected[0].reason,
    };
    answer(200, "Response", { partialSuccess });
  } catch (error) {
    if (request.socket.destroyed) return;
    const { kind, message } = refusalOf(engine, error);
    // An exporter tries again after a 503, and drops its spans after a 500.
    const status = isTransient(error) && kind === "Internal" ? 503 : statusOf(kind);
    if (error instanceof MethodNotAllowed) response.setHeader("allow", error.allowed);
    answer(status, "Status", { code: rpcCodes[status] ?? invalidArgument, message });
  }
}

async function readExport(request: IncomingMessage): Promise<Buffer> {
  const encoding = request.headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding !== "gzip" && encoding !== "identity") {
    throw new UnsupportedMediaType("Set the exporter's compression to gzip, or to none.");
  }
  const body = await readBody(request, limits.traceBytes, tooLarge);
  if (encoding === "identity") return body;
  const small = await unzip(body, smallBytes);
  if (small) return small;
  const { key, until } = claimOf(request);
  await memoryTurns.unzipping.take(key, 1, until);
  const large = await unzip(body, limits.traceBytes);
  if (large) return large;
  throw tooLarge();
}

/** Undefined if it holds more than `maxOutputLength`. */
function unzip(body: Buffer, maxOutputLength: number): Promise<Buffer | undefined> {
  return promisify(gunzip)(body, { maxOutputLength }).catch((error) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw InvalidSpec.at(
      "",
      "The body is not gzip, or is cut short. Zip it, or drop Content-Encoding.",
    );
  });
}
