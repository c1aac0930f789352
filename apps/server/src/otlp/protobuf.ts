import { limits } from "@scorecast/core";
import protobuf from "protobufjs/light.js";
import { tooManyValues } from "../memory-turns.ts";

type Fields = Record<string, [id: number, type: string, rule?: "repeated"]>;

const anyValue: Fields = {
  stringValue: [1, "string"],
  boolValue: [2, "bool"],
  intValue: [3, "int64"],
  doubleValue: [4, "double"],
  arrayValue: [5, "ArrayValue"],
  kvlistValue: [6, "KeyValueList"],
  bytesValue: [7, "bytes"],
};

/** Of OTLP's messages, only the fields that are read or written here. A decoder skips the rest. */
const messages: Record<string, Fields> = {
  Request: { resourceSpans: [1, "ResourceSpans", "repeated"] },
  ResourceSpans: { resource: [1, "Resource"], scopeSpans: [2, "ScopeSpans", "repeated"] },
  Resource: { attributes: [1, "KeyValue", "repeated"] },
  ScopeSpans: { spans: [2, "Span", "repeated"] },
  Span: {
    traceId: [1, "bytes"],
    spanId: [2, "bytes"],
    parentSpanId: [4, "bytes"],
    name: [5, "string"],
    startTimeUnixNano: [7, "fixed64"],
    endTimeUnixNano: [8, "fixed64"],
    attributes: [9, "KeyValue", "repeated"],
    events: [11, "Event", "repeated"],
    status: [15, "SpanStatus"],
  },
  Event: {
    timeUnixNano: [1, "fixed64"],
    name: [2, "string"],
    attributes: [3, "KeyValue", "repeated"],
  },
  SpanStatus: { message: [2, "string"], code: [3, "int32"] },
  KeyValue: { key: [1, "string"], value: [2, "AnyValue"] },
  AnyValue: anyValue,
  ArrayValue: { values: [1, "AnyValue", "repeated"] },
  KeyValueList: { values: [1, "KeyValue", "repeated"] },
  Response: { partialSuccess: [1, "PartialSuccess"] },
  PartialSuccess: { rejectedSpans: [1, "int64"], errorMessage: [2, "string"] },
  Status: { code: [1, "int32"], message: [2, "string"] },
};

const root = new protobuf.Root();
for (const [name, fields] of Object.entries(messages)) {
  const message = new protobuf.Type(name);
  for (const [field, [id, type, rule]] of Object.entries(fields))
    message.add(new protobuf.Field(field, id, type, rule));
  // As members of a choice, 0, false and "" count as set.
  if (fields === anyValue) message.add(new protobuf.OneOf("value", Object.keys(fields)));
  root.add(message);
}
root.resolveAll();

export function decodeRequest(bytes: Uint8Array): unknown {
  const reader = protobuf.Reader.create(bytes);
  const read = reader.uint32;
  // Every value is read as a tag and a length, and two bytes can make an object.
  let left = 2 * limits.requestValues;
  reader.uint32 = () => {
    if (--left < 0) throw tooManyValues();
    return read.call(reader);
  };
  return root.lookupType("Request").decode(reader);
}

export function encodeAnswer(type: "Response" | "Status", answer: object): Uint8Array {
  const message = root.lookupType(type);
  return message.encode(message.fromObject(answer)).finish();
}
