import { checkHarness, exactJson, harnessSchema, parseSpec } from "@scorecast/core";
import { afterAll, expect, test } from "vitest";
import { startModelServer } from "../../../../tools/model-server/index.ts";
import { createOutbound } from "../outbound/create-outbound.ts";
import { testMachine } from "../sandbox/fixtures.ts";
import { createHarness } from "./create-harness.ts";

const models = await startModelServer();
const outbound = createOutbound({ guard: false, allowHosts: [] });
afterAll(() => Promise.all([outbound.close(), models.close()]));

const machine = testMachine({ mode: "personal", env: {} });
const secrets = { read: async () => undefined, setting: async () => undefined };
const control = { signal: new AbortController().signal, admit() {}, spend() {} };
const harnessWith = (tools) => parseSpec(harnessSchema, { id: "agent", kind: "model", tools });

async function observe(provider, tools) {
  const baseUrl = provider === "openai" ? models.openaiBaseUrl : models.url;
  const model = { content: { id: "mini", provider, model: "mini", baseUrl } };
  const run = await createHarness(
    { content: harnessWith(tools), model },
    { machine, outbound, secrets },
  );
  const item = { id: "1", task: "Refund order 17." };
  const workbench = machine.workbench({ case: item, signal: control.signal });
  return run({ case: item, trial: 0, workbench }, control).finally(() => workbench.dispose());
}

const parameters = { type: "object", properties: { order: { type: "integer" } } };
const tools = [
  { name: "refund", description: "Pays an order back.", parameters },
  { type: "function", function: { name: "find", parameters } },
  { name: "cancel", input_schema: parameters },
  { name: "hang_up" },
];
const callsIn = ({ trace }) => trace.filter(({ type }) => type === "tool_call");

test.each(["openai", "anthropic"])("%s is sent the tools, and its calls are kept", async (name) => {
  const toolCalls = [
    { name: "find", arguments: { order: 17 } },
    { name: "hang_up", arguments: {} },
  ];
  models.reset(() => ({ toolCalls }));
  const observation = await observe(name, tools);
  expect(models.rejected).toEqual([]);
  expect(models.requests[0].body.tools).toHaveLength(4);
  expect(observation.failure).toBeUndefined();
  expect(observation.output).toBe("");
  expect(callsIn(observation)).toMatchObject(toolCalls);
});

test("arguments that are not JSON stay as text, and the older function_call counts", async () => {
  const message = {
    content: "On it.",
    function_call: { name: "refund", arguments: '{"order": 1' },
  };
  models.reset(() => ({ body: { choices: [{ finish_reason: "function_call", message }] } }));
  const observation = await observe("openai", []);
  expect(models.requests[0].body).not.toHaveProperty("tools");
  expect(observation.output).toBe("On it.");
  expect(callsIn(observation)).toMatchObject([{ name: "refund", arguments: '{"order": 1' }]);
});

test.each(["openai", "anthropic"])("a call from %s keeps every digit of an id", async (name) => {
  const input = '{"order":9007199254740993}';
  const call = { function: { name: "find", arguments: input } };
  const html =
    name === "openai"
      ? JSON.stringify({ choices: [{ message: { tool_calls: [call] } }] })
      : `{"content":[{"type":"tool_use","name":"find","input":${input}}]}`;
  models.reset(() => ({ html }));
  expect(exactJson(callsIn(await observe(name, tools))[0].arguments)).toBe(input);
});

test.each([
  [[{ description: "No name" }], /"name"/],
  [[{ name: "a" }, { name: "a" }], /Two tools/],
  [[{ name: "a", params: {} }], /Unknown key "params"/],
  [[{ name: "a", parameters: { order: "integer" } }], /JSON Schema/],
  [[{ type: "web_search" }], /"params"/],
])("the tools %j are refused", (given, message) => {
  expect(checkHarness(harnessWith(tools))).toEqual([]);
  expect(checkHarness(harnessWith(given))).toEqual([
    { path: `tools[${given.length - 1}]`, message: expect.stringMatching(message) },
  ]);
});
