import type { TraceEvent } from "../harness/observation.ts";
import type { Json } from "../json.ts";
import { limits } from "../limits.ts";
import { errorOf } from "./span-facts.ts";
import { type Span, SpanTree } from "./span-tree.ts";
import type { ObservedTrace } from "./trace-to-observation.ts";

/** For each key its different values as text, that of the outermost span first. */
export type TraceAttributes = Record<string, string[]>;

/** What a trace is found by. */
export interface TraceFacets {
  /** Null if no span failed. */
  error: string | null;
  userId: string | null;
  sessionId: string | null;
  attributes: TraceAttributes;
  /** All its texts once each, in `searchForm`. */
  words: string;
}

const userKeys = [
  "user.id",
  "enduser.id",
  "traceloop.association.properties.user_id",
  "ai.telemetry.metadata.userId",
  "langfuse.user.id",
];
const sessionKeys = [
  "session.id",
  "gen_ai.conversation.id",
  "traceloop.association.properties.session_id",
  "ai.telemetry.metadata.sessionId",
  "langfuse.session.id",
];

/** Folded here, because what Postgres takes for a capital letter depends on its locale. */
export const searchForm = (text: string) => text.toLowerCase().normalize().replaceAll("ς", "σ");

export function traceFacets(received: readonly Span[], trace: ObservedTrace): TraceFacets {
  const tree = new SpanTree(received);
  const inner = (span: Span) => Number(tree.parentOf(span) !== undefined);
  const spans = [...tree.spans].sort((a, b) => inner(a) - inner(b));
  const attributes = attributesOf(spans);
  const firstOf = (keys: string[]) => keys.flatMap((key) => attributes[key] ?? []).find(Boolean);
  const errors = spans.flatMap((span) => errorOf(span) ?? []);
  // A span that says only that it failed leaves the word to one that says why.
  const telling = spans.find((span) => errorOf(span) && errorOf(span) !== `${span.name} failed`);

  const texts = [
    spans[0]?.traceId,
    trace.task,
    ...trace.observation.trace.flatMap(textsOf),
    ...trace.documents.flatMap(({ id, text }) => [id, text]),
    ...errors,
    ...spans.flatMap(({ name, events }) => [
      name,
      ...events.flatMap(({ attributes }) => [
        ...leaves(attributes["exception.type"]),
        ...leaves(attributes["exception.message"]),
      ]),
    ]),
    ...Object.values(attributes).flat(),
  ];
  return {
    error: (telling && errorOf(telling)) ?? errors[0] ?? null,
    userId: firstOf(userKeys) ?? null,
    sessionId: firstOf(sessionKeys) ?? null,
    attributes,
    words: searchForm([...new Set(texts)].join("\n")),
  };
}

function textsOf(event: TraceEvent): (string | undefined)[] {
  if (event.type === "tool_call") return [event.name, ...leaves(event.arguments)];
  if (event.type === "llm_call") return [event.model];
  return ["content" in event ? event.content : event.message];
}

/** The texts, numbers and truth values in it. */
function leaves(value: Json | undefined): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leaves) : [String(value)];
}

/** Such as `llm.input_messages.0.message.role`. An agent's trace has thousands. */
const listItem = /\.\d+\./;

function attributesOf(spans: readonly Span[]): TraceAttributes {
  const entries = spans.flatMap(({ attributes, resource = {}, service }) => [
    ...Object.entries(attributes),
    ...Object.entries({ ...resource, "service.name": service }),
  ]);
  const found = new Map<string, Set<string>>();
  let room: number = limits.attributeValues;
  for (const items of [false, true]) {
    for (const [key, value] of entries) {
      if (key.length > limits.attributeLength || listItem.test(key) !== items) continue;
      for (const text of leaves(value)) {
        const values = found.get(key) ?? new Set();
        if (text.length > limits.attributeLength || values.has(text.trim())) continue;
        // Past the limit a new key still gets one value, so that none hides behind a busy one.
        if (room <= 0 && (values.size > 0 || found.size >= limits.attributeValues)) break;
        found.set(key, values.add(text.trim()));
        room -= 1;
      }
    }
  }
  return Object.fromEntries([...found].map(([key, values]) => [key, [...values]]));
}
