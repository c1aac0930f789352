import type { JsonObject } from "../json.ts";

export interface SpanEvent {
  name: string;
  timeNs: string;
  attributes: JsonObject;
}

/** Plain JSON. Ids are lower-case hex; times are nanoseconds since 1970, in decimal. */
export interface Span {
  traceId: string;
  spanId: string;
  parentSpanId: string | null;
  name: string;
  startNs: string;
  endNs: string;
  attributes: JsonObject;
  events: SpanEvent[];
  status: { code: "UNSET" | "OK" | "ERROR"; message: string };
  service: string | null;
}
