import { Readable } from "node:stream";
import { parseRecordedOutput } from "@scorecast/core";
import { readTable } from "@scorecast/tables";
import { expect, test } from "vitest";
import { agentSpans, exportOf } from "./spans.ts";

const [a, b] = ["a".repeat(32), "b".repeat(32)];
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

async function read(text, options, name = "traces.jsonl") {
  const table = await readTable({ name, stream: Readable.from([Buffer.from(text)]) }, options);
  return Readable.from(table.rows).toArray();
}

test("a collector's file gives a row for each trace, wherever its spans lie", async () => {
  const spans = [...agentSpans(a, "Later", "A", { second: 5 }), ...agentSpans(b, "Earlier", "B")];
  const scattered = lines(...[5, 0, 3, 2, 1, 4, 0].map((index) => exportOf([spans[index]])));
  const rows = await read(scattered, { as: "both" });
  expect(
    rows.map((row) => [row.case.id, row.case.task, row.output.output, row.output.durationMs]),
  ).toEqual([
    [b, "Earlier", "B", 1500],
    [a, "Later", "A", 1500],
  ]);
  expect(await read(JSON.stringify(exportOf(spans), null, 2), { as: "both" })).toEqual(rows);
  expect((await read(scattered, { as: "cases" })).map((row) => row.case)).toEqual(
    rows.map((row) => row.case),
  );
});

test("span attributes name the case, the trial and the expected answer", async () => {
  const attributes = {
    "scorecast.case_id": "0042",
    "scorecast.trial": 1,
    "scorecast.expected": "E",
    "app.ticket": "T-7",
  };
  const file = lines(exportOf(agentSpans(a, "Q", "A", { attributes })));
  expect(await read(file, { as: "both" })).toMatchObject([
    { case: { id: "0042", expected: "E" }, output: { caseId: "0042", trial: 1 } },
  ]);
  expect(await read(file, { as: "outputs", fields: { case: "app.ticket" } })).toMatchObject([
    { output: { caseId: "T-7", output: "A" } },
  ]);
  await expect(read(file, { as: "outputs", fields: { case: "app.order" } })).rejects.toThrow(
    '"app.order"',
  );
});

test("the traces of a case's trials give that case once", async () => {
  const trials = [a, b].flatMap((id, trial) => {
    const attributes = { "scorecast.case_id": "one", "scorecast.trial": trial };
    return agentSpans(id, "Q", `A${trial}`, { second: trial, attributes });
  });
  for (const as of ["cases", "both"]) {
    const rows = await read(lines(exportOf(trials)), { as });
    expect(rows.flatMap((row) => row.case?.id ?? [])).toEqual(["one"]);
  }
});

test("a row's trace may be OTLP, and stands in for a missing output column", async () => {
  const trace = exportOf(agentSpans(a, "Q", "A"));
  const cell = `"${JSON.stringify(trace).replaceAll('"', '""')}"`;
  const files = {
    "out.jsonl": lines({ case: "one", trace }),
    "out.csv": `case,trace\none,${cell}\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    const [{ output }] = await read(text, { as: "outputs" }, name);
    const { observation } = parseRecordedOutput(output);
    expect(observation).toMatchObject({ output: "A", durationMs: 1500 });
    expect(observation.trace.map(({ type }) => type)).toEqual([
      "tool_call",
      "tool_result",
      "message",
      "llm_call",
      "message",
    ]);
  }
});

test("a bad span is refused by its line, and a table with batches of its own is no trace file", async () => {
  const file = lines(exportOf(agentSpans(a, "Q", "A")), exportOf([{ traceId: "?" }]));
  await expect(read(file, { as: "both" })).rejects.toThrow(
    "traces.jsonl, line 2: resourceSpans[0].scopeSpans[0].spans[0].traceId",
  );
  expect(await read(lines({ batches: [{ task: "Q" }] }), { as: "cases" })).toMatchObject([
    { case: { task: "Q" } },
  ]);
});
