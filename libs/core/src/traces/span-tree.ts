import { canonicalJson, type JsonObject } from "../json.ts";
import { groupBy } from "../lists.ts";

interface SpanEvent {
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
  /** The other attributes of what sent it, such as `service.version`. */
  resource?: JsonObject;
}

export const compareTimes = (a: string, b: string) => Number(BigInt(a) - BigInt(b));

const keyOf = (traceId: string, spanId: string | null) => `${traceId}/${spanId}`;

/** The spans once each, in order of start. It is the same for any order of arrival. */
export class SpanTree {
  readonly spans: Span[];
  private readonly byId = new Map<string, Span>();

  constructor(received: readonly Span[]) {
    for (const span of received) {
      const key = keyOf(span.traceId, span.spanId);
      const other = this.byId.get(key);
      if (!other || supersedes(span, other)) this.byId.set(key, span);
    }
    this.spans = [...this.byId.values()].sort(
      (a, b) =>
        compareTimes(a.startNs, b.startNs) ||
        compareTimes(b.endNs, a.endNs) ||
        (keyOf(a.traceId, a.spanId) < keyOf(b.traceId, b.spanId) ? -1 : 1),
    );
  }

  parentOf(span: Span): Span | undefined {
    const parent = this.byId.get(keyOf(span.traceId, span.parentSpanId));
    return parent === span ? undefined : parent;
  }

  /** Those of `spans` with no other of them below. */
  innermost(spans: readonly Span[]): Span[] {
    const above = new Set<Span>();
    for (const span of spans) {
      for (let up = this.parentOf(span); up && !above.has(up); up = this.parentOf(up))
        above.add(up);
    }
    return spans.filter((span) => !above.has(span));
  }

  /** Every span that lies below one of `spans`. */
  below(spans: readonly Span[]): Set<Span> {
    const children = groupBy(this.spans, (span) => this.parentOf(span));
    const found = new Set(spans.flatMap((span) => children.get(span) ?? []));
    for (const span of found) for (const child of children.get(span) ?? []) found.add(child);
    return found;
  }
}

/** Of two copies of a span, the later or else the fuller one. */
function supersedes(span: Span, other: Span): boolean {
  const [text, otherText] = [canonicalJson(span), canonicalJson(other)];
  const lead = compareTimes(span.endNs, other.endNs) || text.length - otherText.length;
  return lead === 0 ? text > otherText : lead > 0;
}
