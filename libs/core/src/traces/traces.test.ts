import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { InvalidSpec } from "../problems.ts";
import { otlpSpans, traceToObservation } from "./index.ts";

const attributes = (values) =>
  Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const request = (span) => ({
  resourceSpans: [
    { scopeSpans: [{ spans: [{ traceId: "ab".repeat(16), spanId: "cd".repeat(8), ...span }] }] },
  ],
});
const parts = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);

test("decoded protobuf reads like JSON", () => {
  const decoded = {
    spanId: new Uint8Array(8).fill(0xcd),
    parentSpanId: [],
    startTimeUnixNano: { low: -1, high: 1 },
  };
  expect(otlpSpans(request(decoded))).toEqual(
    otlpSpans(request({ startTimeUnixNano: "8589934591" })),
  );
});

test.each([null, { spans: [] }, request({ spanId: "x" }), request({ endTimeUnixNano: "soon" })])(
  "bad export %# is refused",
  (value) => expect(() => otlpSpans(value)).toThrow(InvalidSpec),
);

test.each([
  {
    attributes: attributes({
      "gen_ai.input.messages": parts("user", "Q"),
      "gen_ai.output.messages": parts("assistant", "A"),
    }),
  },
  { attributes: attributes({ "gen_ai.prompt": "Q", "gen_ai.completion": "A" }) },
  { attributes: attributes({ "input.value": "Q", "output.value": '{"answer":"A"}' }) },
  {
    events: [
      { name: "gen_ai.user.message", attributes: attributes({ content: "Q" }) },
      { name: "gen_ai.choice", attributes: attributes({ message: '{"content":"A"}' }) },
    ],
  },
])("convention %# gives the task and the output", (span) => {
  expect(traceToObservation(otlpSpans(request(span)))).toMatchObject({
    task: "Q",
    observation: { output: "A" },
  });
});

const langChainClass = (name, content) => ({
  lc: 1,
  type: "constructor",
  id: ["langchain_core", "messages", name],
  kwargs: { content },
});
const underData = (type, content) => ({ type, data: { content, type } });

test.each([
  [[["user", "Q"]], [underData("human", "Q"), underData("tool", "T"), underData("ai", "A")]],
  [[underData("human", "Q")], [{ type: "ai", content: [{ type: "text", text: "A" }] }]],
  [[langChainClass("HumanMessage", "Q")], [langChainClass("AIMessageChunk", "A")]],
])("LangChain's messages %# give their text, in a graph's state or alone", (input, output) => {
  for (const wrap of [(messages) => ({ messages }), (messages) => messages.at(-1)]) {
    const values = {
      "input.value": JSON.stringify({ messages: input }),
      "output.value": JSON.stringify(wrap(output)),
    };
    expect(
      traceToObservation(otlpSpans(request({ attributes: attributes(values) }))),
    ).toMatchObject({
      task: "Q",
      observation: { output: "A" },
    });
  }
});

test("an answer in JSON of the application's own stays whole", () => {
  const output = '{"type":"invoice","content":"Two chairs","data":{"total":90}}';
  const spans = otlpSpans(request({ attributes: attributes({ "output.value": output }) }));
  expect(traceToObservation(spans).observation.output).toBe(output);
});

test("a span without times neither starts its trace in 1970 nor makes it take no time", () => {
  const times = {
    startTimeUnixNano: "1700000000000000000",
    endTimeUnixNano: "1700000001500000000",
  };
  const untimed = otlpSpans(request({ spanId: "ef".repeat(8) }));
  expect(traceToObservation([...untimed, ...otlpSpans(request(times))])).toMatchObject({
    startedAt: "2023-11-14T22:13:20.000Z",
    observation: { durationMs: 1500 },
  });
  for (const span of [{}, { ...times, startTimeUnixNano: 0 }, { ...times, endTimeUnixNano: 0 }])
    expect(traceToObservation(otlpSpans(request(span))).observation.durationMs).toBeUndefined();
});

describe.skipIf(lacksReferenceData())("reference traces", () => {
  const read = (file) => JSON.parse(readFileSync(referenceData("otlp", file), "utf8"));
  test.each([
    ["agent-prism/rag_earnings_agent", "what was meta's revenue", "$40.1 billion"],
    ["agent-prism/smol_deep_research_agent", "AI trends in 2025", "AI"],
    ["agentevals/tempo_export_with_batches", "list all helm releases", "two Helm releases"],
  ])("%s gives its totals, in either form, reversed and doubled", (name, task, output) => {
    const expected = read("expected.json").files[`${name}.json`];
    const spans = otlpSpans(read(`${name}.json`));
    const trace = traceToObservation(spans);
    expect(spans).toHaveLength(expected.spans);
    expect([trace.inputTokens, trace.outputTokens, trace.toolCalls]).toEqual([
      expected.tokens.input,
      expected.tokens.output,
      expected.tool_calls,
    ]);
    expect(trace.observation.trace.filter(({ type }) => type === "llm_call")).toHaveLength(
      expected.model_calls,
    );
    expect(trace.task).toContain(task);
    expect(trace.observation.output).toContain(output);
    expect(traceToObservation([...spans, ...spans].reverse())).toEqual(trace);
    // The Tempo file has times as JSON numbers, which lose their last digits, so events are left out.
    const { observation, ...totals } = trace;
    expect(traceToObservation(otlpSpans(read(`${name}.otlp.json`)))).toMatchObject({
      ...totals,
      observation: { output: observation.output },
    });
  });
});
