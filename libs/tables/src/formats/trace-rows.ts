import {
  InvalidSpec,
  type Json,
  limits,
  missingContent,
  otlpSpans,
  type Span,
  SpanTree,
  spansByTrace,
  traceCase,
  traceToObservation,
} from "@scorecast/core";
import { mebibytes, refuse } from "../refuse.ts";
import type { TableOptions } from "../table.ts";
import { toJson } from "../written.ts";
import type { RawRow } from "./format.ts";
import type { openRows } from "./open-rows.ts";

type OpenRows = Awaited<ReturnType<typeof openRows>>;

/** The span attributes that fill a role, unless `fields` names others. */
const usualAttributes = {
  id: "scorecast.case_id",
  trial: "scorecast.trial",
  expected: "scorecast.expected",
};

/** A trace's spans may lie anywhere in the file, so all are held at once. */
const fileBytes = 8 * limits.traceBytes;

/** Turns rows that are OTLP exports into a row for each trace, in order of start. */
export async function traceRows(
  name: string,
  opened: OpenRows,
  { as, fields = {} }: TableOptions,
): Promise<OpenRows> {
  const traces = [...spansByTrace(await readSpans(name, opened.batches))].map(([id, spans]) => ({
    id,
    spans: new SpanTree(spans).spans,
    trace: traceToObservation(spans),
  }));
  if (traces.length === 0) refuse(name, "This trace file has no spans. Export the traces again.");
  traces.sort(
    (a, b) => a.trace.startedAt.localeCompare(b.trace.startedAt) || a.id.localeCompare(b.id),
  );

  const named = Object.values(fields).flatMap((value) => value ?? []);
  const rows = traces.map(({ id, spans, trace }): RawRow => {
    const place = `${name}, trace ${id}`;
    const gap = missingContent(trace);
    if (gap) opened.warn(place, gap);
    const attribute = (key: string) =>
      spans.find(({ attributes }) => Object.hasOwn(attributes, key))?.attributes[key];
    const { task, metadata } = traceCase(id, trace);
    const { output, noAnswer, context, retrieved, trace: events, durationMs } = trace.observation;
    const values: [string, Json | object | undefined][] = [
      ...Object.entries({
        id: attribute(usualAttributes.id) ?? id,
        ...(as !== "outputs" && { task, expected: attribute(usualAttributes.expected), metadata }),
        ...(as !== "cases" && { output, trace: events }),
        trial: attribute(usualAttributes.trial),
        context,
      }),
      ...named.map((key): [string, Json | undefined] => [key, attribute(key)]),
    ];
    return {
      place,
      traced: { durationMs, noAnswer, retrieved },
      values: Object.fromEntries(values.filter(([, value]) => value !== undefined)),
    };
  });

  const columns = [...new Set(rows.flatMap(({ values }) => Object.keys(values)))];
  async function* batches() {
    yield rows;
  }
  return { ...opened, columns, sample: rows, batches: batches() };
}

async function readSpans(name: string, batches: AsyncIterable<RawRow[]>): Promise<Span[]> {
  const spans: Span[] = [];
  let size = 0;
  for await (const rows of batches) {
    for (const span of rows.flatMap(spansOf)) {
      spans.push(span);
      size += JSON.stringify(span).length;
    }
    if (size > fileBytes)
      refuse(name, `A trace file may hold ${mebibytes(fileBytes)} of spans. Split it.`);
  }
  return spans;
}

function spansOf({ place, values }: RawRow): Span[] {
  try {
    return otlpSpans(toJson(values));
  } catch (error) {
    if (error instanceof InvalidSpec) refuse(place, error.message);
    throw error;
  }
}
