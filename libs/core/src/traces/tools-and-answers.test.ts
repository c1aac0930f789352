import { expect, test } from "vitest";
import { buildObservation } from "../harness/build-observation.ts";
import { otlpSpans, traceToObservation } from "./index.ts";
import { finalAnswer, renderTrace } from "./render-trace.ts";

/** One span after another, each with these attributes. */
const exportOf = (...spans) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: spans.map((values, index) => ({
            traceId: "ab".repeat(16),
            spanId: String(index + 1).repeat(16),
            startTimeUnixNano: 10 * index + 1,
            endTimeUnixNano: 10 * index + 9,
            attributes: Object.entries(values).map(([key, value]) => ({
              key,
              value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
            })),
          })),
        },
      ],
    },
  ],
});
const read = (...spans) => traceToObservation(otlpSpans(exportOf(...spans)));
const callsIn = ({ observation }) =>
  renderTrace(observation.trace.filter(({ type }) => type === "tool_call"));
const call = (name, args = {}) => ({ type: "tool_call", name, arguments: args });
const reply = (...parts) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.output.messages": [{ role: "assistant", parts }],
});

test("a call that is made twice counts twice, and one from an earlier turn does not count", () => {
  const history = { "gen_ai.input.messages": [{ role: "assistant", parts: [call("refund")] }] };
  expect(callsIn(read({ ...history, ...reply(call("find")) }, reply(call("find"))))).toBe(
    "[tool_call] find({})\n[tool_call] find({})",
  );
});

test("a tool's span is the model's call, under another name too, and other calls still count", () => {
  const tool = { "traceloop.span.kind": "tool", "traceloop.entity.name": "find_order" };
  const given = { "traceloop.entity.input": { args: [], kwargs: { id: 7 } } };
  const trace = read(reply(call("find", { id: 7 }), call("search")), { ...tool, ...given });
  expect(callsIn(trace)).toBe('[tool_call] search({})\n[tool_call] find_order({"id":7})');
});

test("arguments that a span has by position get their names from the model's call", () => {
  const tool = { "traceloop.span.kind": "tool", "traceloop.entity.name": "find" };
  const given = { "traceloop.entity.input": { args: [7], kwargs: {} } };
  expect(callsIn(read(reply(call("find", { id: 7 })), { ...tool, ...given }))).toBe(
    '[tool_call] find({"id":7})',
  );
});

test.each([
  [{ args: [], kwargs: { text: "Q" } }, '"A"'],
  [
    { inputs: { question: "Q" }, kwargs: { name: "chain" } },
    { outputs: { answer: "A" }, kwargs: {} },
  ],
])("OpenLLMetry's workflow %# gives its task and answer", (input, output) => {
  const span = {
    "traceloop.span.kind": "workflow",
    "traceloop.entity.input": input,
    "traceloop.entity.output": output,
  };
  expect(read(span)).toMatchObject({ task: "Q", observation: { output: "A" } });
});

test("reasoning is not the answer", () => {
  const parts = [
    { type: "reasoning", text: "Paris?" },
    { type: "text", content: "Lyon" },
  ];
  expect(read(reply(...parts)).observation.output).toBe("Lyon");
});

test.each([
  [exportOf({ "http.route": "/chat" })],
  [exportOf({ "openinference.span.kind": "LLM", "output.value": "__REDACTED__" })],
  [exportOf({ "traceloop.span.kind": "workflow", "traceloop.entity.output": "null" })],
  [exportOf(reply(call("find")))],
  [{ resourceSpans: [] }],
  [[{ role: "user", content: "Q" }]],
])("trace %# holds no answer, unless an output comes with it", (trace) => {
  expect(buildObservation({ trace })).toMatchObject({ output: "", noAnswer: true });
  expect(buildObservation({ trace, output: "" }).noAnswer).toBeUndefined();
});

test("an earlier turn's answer does not stand in for a reply that said nothing", () => {
  const say = (role, content) => ({ type: "message", role, content });
  const trace = [
    say("assistant", "4"),
    say("user", "3 + 3"),
    { type: "llm_call" },
    say("assistant", ""),
  ];
  expect(finalAnswer({ output: "", trace })).toBe("");
});

const [input, text] = [{ q: 1 }, "Done"];
test.each([
  [
    "the AI SDK",
    [
      {
        role: "assistant",
        content: [
          { type: "reasoning", text: "Hm" },
          { type: "tool-call", toolName: "find", toolCallId: "1", input },
        ],
      },
      {
        role: "tool",
        content: [
          { type: "tool-result", toolCallId: "1", output: { type: "text", value: "found" } },
        ],
      },
      { role: "assistant", content: text },
    ],
  ],
  [
    "OpenTelemetry",
    [
      {
        role: "assistant",
        parts: [
          call("find", input),
          { type: "tool_call_response", response: "found" },
          { type: "text", content: text },
        ],
      },
    ],
  ],
  [
    "the AI SDK's chat",
    [
      {
        role: "assistant",
        parts: [
          { type: "step-start" },
          { type: "tool-find", toolCallId: "1", input, output: "found" },
          { type: "text", text },
        ],
      },
    ],
  ],
  [
    "Gemini",
    [
      { role: "model", parts: [{ functionCall: { name: "find", args: input } }] },
      { role: "user", parts: [{ functionResponse: { response: "found" } }] },
      { role: "model", parts: [{ text }] },
    ],
  ],
  [
    "Bedrock",
    [
      { role: "assistant", content: [{ toolUse: { name: "find", input } }] },
      { role: "user", content: [{ toolResult: { content: [{ text: "found" }] } }] },
      { role: "assistant", content: [{ text }] },
    ],
  ],
])("the messages of %s give the call, its result and the answer", (_, trace) => {
  expect(renderTrace(buildObservation({ trace }).trace).replace("find: ", "")).toBe(
    '[tool_call] find({"q":1})\n[tool_result] found\n[assistant] Done',
  );
});

const said = (content) => reply({ type: "text", content });
const find = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find" };
const inFirst = "1".repeat(16);

test.each([
  [
    "a quick tool between two calls",
    [
      [said("Wait."), 5, 10.3],
      [find, 10, 10.2],
      [said("Found."), 10, 15.5],
    ],
    "llm_call Wait. tool_call tool_result llm_call Found.",
  ],
  [
    "a tool at the start of a call",
    [
      [said("Found."), 10, 30.5],
      [find, 10, 10.4, inFirst],
    ],
    "llm_call tool_call tool_result Found.",
  ],
  [
    "a tool at the end of a call",
    [
      [said("Found."), 10, 30.8],
      [find, 30, 30.3, inFirst],
    ],
    "llm_call tool_call tool_result Found.",
  ],
  [
    "two calls that end together",
    [
      [said("Late."), 10, 30.8],
      [said("Early."), 12, 30.3],
    ],
    "llm_call llm_call Early. Late.",
  ],
])("starts that were cut to a millisecond keep the order of %s", (_, given, order) => {
  const spans = otlpSpans(exportOf(...given.map(([values]) => values))).map((span, n) => {
    const [, start, end, parentSpanId = null] = given[n];
    return { ...span, parentSpanId, startNs: `${start * 1e6}`, endNs: `${Math.round(end * 1e6)}` };
  });
  const { trace } = traceToObservation(spans).observation;
  expect(trace.map(({ type, content }) => (type === "message" ? content : type)).join(" ")).toBe(
    order,
  );
});
