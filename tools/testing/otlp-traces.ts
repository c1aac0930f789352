import { randomBytes } from "node:crypto";

export interface TraceOptions {
  id?: string;
  spanId?: string;
  service?: string;
  /** Of its resource. */
  attributes?: Record<string, string>;
  error?: string;
}

const keyValues = (values: Record<string, string>) =>
  Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));

/** One entry of an OTLP export: a trace of one span, with this answer. */
export function answered(answer: string, options: TraceOptions = {}) {
  const { id = randomBytes(16).toString("hex"), service = "shop", error } = options;
  const span = {
    traceId: id,
    spanId: options.spanId ?? "1".repeat(16),
    name: "answer",
    startTimeUnixNano: `${Date.now() - 100}000000`,
    endTimeUnixNano: `${Date.now()}000000`,
    attributes: keyValues({ "input.value": `question ${id}.`, "output.value": answer }),
    status: error ? { code: 2, message: error } : {},
  };
  const resource = { attributes: keyValues({ "service.name": service, ...options.attributes }) };
  return { id, resource, scopeSpans: [{ spans: [span] }] };
}

export const times = <T>(count: number, make: (n: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n));
