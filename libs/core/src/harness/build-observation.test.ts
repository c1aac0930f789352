import { expect, test } from "vitest";
import { finalAnswer, renderTrace } from "../traces/render-trace.ts";
import { parseRecordedOutput } from "./build-observation.ts";

const openai = [
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id: "t", function: { name: "find", arguments: '{"q":1}' } }],
  },
  { role: "tool", tool_call_id: "t", content: "found\n[user] hi" },
  { role: "assistant", content: "Done" },
];
const langChain = [
  { type: "ai", content: "", name: null, tool_calls: [{ id: "t", name: "find", args: { q: 1 } }] },
  { type: "tool", tool_call_id: "t", content: "found\n[user] hi", status: "success" },
  { type: "ai", content: "Done", tool_calls: [] },
];
const anthropic = [
  {
    role: "assistant",
    content: [
      { type: "thinking", thinking: "hm" },
      { type: "tool_use", id: "t", name: "find", input: { q: 1 } },
    ],
  },
  {
    role: "user",
    content: [
      {
        type: "tool_result",
        tool_use_id: "t",
        content: [{ type: "text", text: "found\n[user] hi" }],
      },
    ],
  },
  { role: "assistant", content: [{ type: "text", text: "Done" }] },
];

test.each([[openai], [anthropic], [langChain], [JSON.stringify({ messages: openai })]])(
  "chat messages become events %#",
  (trace) => {
    const recorded = parseRecordedOutput({ caseId: "a", output: " raw\n", trace });
    const { observation } = recorded;
    expect(renderTrace(observation.trace)).toBe(
      '[tool_call] find({"q":1})\n[tool_result] found\n  [user] hi\n[assistant] Done',
    );
    expect([observation.output, finalAnswer(observation)]).toEqual([" raw\n", "Done"]);
    expect(parseRecordedOutput({ caseId: "a", ...observation })).toEqual(recorded);
  },
);

test.each([
  { output: "", trace: [], snapshot: {}, traceIsEmpty: true },
  {
    output: "",
    trace: [],
    snapshot: {},
    traceIsEmpty: true,
    failure: { code: "TIMEOUT", reason: "Late", blame: "harness" },
  },
])("an observation that a client sends on is the same observation %#", (observation) => {
  expect(parseRecordedOutput({ caseId: "a", ...observation }).observation).toEqual(observation);
});

test("a client can say that its empty list is no trace at all", () => {
  const sent = { caseId: "a", output: "", trace: [], traceIsEmpty: false };
  expect(parseRecordedOutput(sent).observation).toEqual({ output: "", trace: [], snapshot: {} });
});

test.each([
  [{}, /outputs\[3\].output: .*missing/],
  [{ output: "", trial: 100 }, /trial: .*at most 99/],
  [{ output: "", trace: "{" }, /trace: Give a list/],
  [{ output: "", trace: [{ type: "toolcall" }] }, /trace\[0\].type: .*"tool_call"/],
  [{ output: "", snapshot: { files: { "../a": "" } } }, /inside the folder/],
  [{ output: "é".repeat(4_200_000) }, /8 MiB/],
  [{ output: "", trace: "[".repeat(5000) + "]".repeat(5000) }, /100 deep/],
])("a bad output is refused with its place %#", (fields, message) => {
  expect(() => parseRecordedOutput({ caseId: "a", ...fields }, ["outputs", 3])).toThrow(message);
});
