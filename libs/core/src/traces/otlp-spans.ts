import { digitsOf } from "../exact-json.ts";
import { isRecord, type Json, type JsonObject } from "../json.ts";
import { limits } from "../limits.ts";
import { InvalidSpec } from "../problems.ts";
import { asText } from "./attributes.ts";
import type { Span } from "./span-tree.ts";

type Message = Record<string, unknown>;

/** Whether this is an OTLP trace export, or a list of them. */
export function isOtlp(value: unknown): boolean {
  const isBatch = (item: unknown) =>
    isRecord(item) && Boolean(item.scopeSpans ?? item.instrumentationLibrarySpans ?? item.resource);
  const isRequest = (item: unknown) =>
    isRecord(item) &&
    (Array.isArray(item.resourceSpans) ||
      (Array.isArray(item.batches) && item.batches.every(isBatch)));
  return Array.isArray(value) ? value.length > 0 && value.every(isRequest) : isRequest(value);
}

/** The spans of an export: OTLP/JSON, decoded protobuf or Tempo's `batches`, or a list of those. */
export function otlpSpans(request: unknown, path = ""): Span[] {
  if (!Array.isArray(request)) return requestSpans(request, path);
  return request.flatMap((item, index) => requestSpans(item, `${path}[${index}]`));
}

function requestSpans(request: unknown, path: string): Span[] {
  // An export with no spans is written as {}.
  if (!isRecord(request) || !(isOtlp(request) || Object.keys(request).length === 0)) {
    throw InvalidSpec.at(path, 'Expected an OTLP trace export: an object with "resourceSpans".');
  }
  return mapField(request, request.batches ? "batches" : "resourceSpans", path, (batch, at) => {
    const resource = isRecord(batch.resource) ? batch.resource : {};
    const { "service.name": name, ...others } = keyValues(resource, "attributes", `${at}.resource`);
    const kept = keptResource(others);
    const service = typeof name === "string" ? name : null;
    const scopes = batch.scopeSpans ? "scopeSpans" : "instrumentationLibrarySpans";
    return mapField(batch, scopes, at, (scope, scopeAt) =>
      mapField(scope, "spans", scopeAt, (span, spanAt) => ({
        ...readSpan(span, spanAt, service),
        ...kept,
      })),
    );
  }).flat(2);
}

/** Every span gets a copy, so only what is short enough to filter by is kept, and 8 KiB of that. */
function keptResource(attributes: JsonObject): Pick<Span, "resource"> {
  let room = 8192;
  const kept = Object.entries(attributes).filter(([key, value]) => {
    const size = key.length + asText(value).length;
    if (size > 2 * limits.attributeLength) return false;
    room -= size + 6;
    return room >= 0;
  });
  return kept.length > 0 ? { resource: Object.fromEntries(kept) } : {};
}

function mapField<T>(
  owner: Message,
  field: string,
  path: string,
  read: (item: Message, path: string) => T,
): T[] {
  const at = path ? `${path}.${field}` : field;
  const items = owner[field] ?? [];
  if (!Array.isArray(items)) throw InvalidSpec.at(at, "Expected a list.");
  return items.map((item: unknown, index) => {
    if (!isRecord(item)) throw InvalidSpec.at(`${at}[${index}]`, "Expected an object.");
    return read(item, `${at}[${index}]`);
  });
}

const text = (value: unknown) => (typeof value === "string" ? value : "");

function readSpan(span: Message, path: string, service: string | null): Span {
  const status = isRecord(span.status) ? span.status : {};
  const hasCode = (number: number, name: string) =>
    status.code === number || status.code === `STATUS_CODE_${name}`;
  const { parentSpanId } = span;
  const hasParent = parentSpanId && !(isBytes(parentSpanId) && parentSpanId.length === 0);
  const parent = hasParent ? hexId(parentSpanId, 8, `${path}.parentSpanId`) : "";
  return {
    traceId: hexId(span.traceId, 16, `${path}.traceId`),
    spanId: hexId(span.spanId, 8, `${path}.spanId`),
    parentSpanId: /^0*$/.test(parent) ? null : parent,
    name: text(span.name),
    startNs: nanoseconds(span.startTimeUnixNano, `${path}.startTimeUnixNano`),
    endNs: nanoseconds(span.endTimeUnixNano, `${path}.endTimeUnixNano`),
    attributes: keyValues(span, "attributes", path),
    events: mapField(span, "events", path, (event, at) => ({
      name: text(event.name),
      timeNs: nanoseconds(event.timeUnixNano, `${at}.timeUnixNano`),
      attributes: keyValues(event, "attributes", at),
    })),
    status: {
      code: hasCode(2, "ERROR") ? "ERROR" : hasCode(1, "OK") ? "OK" : "UNSET",
      message: text(status.message),
    },
    service,
  };
}

function isBytes(value: unknown): value is Uint8Array | number[] {
  return value instanceof Uint8Array || (Array.isArray(value) && value.every(Number.isInteger));
}

function hex(bytes: Uint8Array | number[]): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function hexId(value: unknown, size: number, path: string): string {
  let id = isBytes(value) ? hex(value) : text(value);
  const base64 = size === 8 ? /^[\w+/-]{11}=?$/ : /^[\w+/-]{22}(==)?$/;
  if (typeof value === "string" && base64.test(id)) {
    const bytes = atob(id.replaceAll("-", "+").replaceAll("_", "/"));
    id = hex(Array.from(bytes, (byte) => byte.charCodeAt(0)));
  }
  if (id.length === 2 * size && /^[0-9a-f]+$/i.test(id)) return id.toLowerCase();
  throw InvalidSpec.at(path, `Expected an id of ${size} bytes, in hex or base64.`);
}

/** A 64-bit integer comes as text, as a number, or as protobufjs's two halves. */
function integer(given: unknown, path: string): bigint {
  const value = digitsOf(given) ?? given;
  if (typeof value === "bigint") return value;
  if (typeof value === "number" && Number.isInteger(value)) return BigInt(value);
  if (typeof value === "string" && /^-?\d{1,20}$/.test(value)) return BigInt(value);
  if (isRecord(value) && typeof value.low === "number" && typeof value.high === "number") {
    const high = value.unsigned ? value.high >>> 0 : value.high | 0;
    return (BigInt(high) << 32n) + BigInt(value.low >>> 0);
  }
  throw InvalidSpec.at(path, "Expected a whole number.");
}

function nanoseconds(value: unknown, path: string): string {
  const time = integer(value ?? 0, path);
  if (time >= 0n && time < 2n ** 63n) return String(time);
  throw InvalidSpec.at(path, "Expected a time in nanoseconds since 1970.");
}

function keyValues(owner: Message, field: string, path: string, depth = 0): JsonObject {
  return Object.fromEntries(
    mapField(owner, field, path, ({ key, value }, at) => [text(key), anyValue(value, at, depth)]),
  );
}

function anyValue(value: unknown, path: string, depth: number): Json {
  if (depth > limits.jsonDepth) {
    throw InvalidSpec.at(path, `An attribute may nest at most ${limits.jsonDepth} levels deep.`);
  }
  if (value === null || value === undefined) return null;
  if (!isRecord(value))
    throw InvalidSpec.at(path, 'Expected a value such as {"stringValue": "…"}.');
  // Own fields only: protobufjs keeps a default for every other choice on the prototype.
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue, bytesValue } = {
    ...value,
  };
  if (typeof stringValue === "string") return stringValue;
  if (typeof boolValue === "boolean") return boolValue;
  if (intValue !== undefined && intValue !== null) {
    const whole = integer(intValue, path);
    return Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole);
  }
  if (typeof doubleValue === "number" || typeof doubleValue === "string") {
    return Number.isFinite(Number(doubleValue)) ? Number(doubleValue) : String(doubleValue);
  }
  if (isRecord(arrayValue)) {
    return mapField(arrayValue, "values", path, (item, at) => anyValue(item, at, depth + 1));
  }
  if (isRecord(kvlistValue)) return keyValues(kvlistValue, "values", path, depth + 1);
  if (!isBytes(bytesValue)) return typeof bytesValue === "string" ? bytesValue : null;
  return btoa(Array.from(bytesValue, (byte) => String.fromCharCode(byte & 255)).join(""));
}
