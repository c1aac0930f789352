import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { InvalidSpec, limits, otlpSpans, Problem } from "@scorecast/core";
import { type Actor, type Engine, receiveSpans, requireRole } from "@scorecast/engine";
import { isTransient } from "@scorecast/store";
import {
  LimitExceeded,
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

  function decode(bytes: Buffer): unknown {
    if (!protobuf) return parseJson(bytes, "");
    try {
      return protobuf.decodeRequest(bytes);
    } catch {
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
      otlpSpans(decode(await readExport(request))),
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
  return promisify(gunzip)(body, { maxOutputLength: limits.traceBytes }).catch((error) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw InvalidSpec.at(
      "",
      "The body is not gzip, or is cut short. Zip it, or drop Content-Encoding.",
    );
  });
}
