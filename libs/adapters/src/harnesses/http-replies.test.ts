import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, expect, test } from "vitest";
import { createOutbound } from "../outbound/create-outbound.ts";
import { testMachine } from "../sandbox/fixtures.ts";
import { createHarness } from "./create-harness.ts";

let reply = { type: "", body: "" };
const service = createServer((_, response) =>
  response.setHeader("content-type", reply.type).end(reply.body),
);
await once(service.listen(0, "127.0.0.1"), "listening");
const outbound = createOutbound({ guard: false, allowHosts: [] });
afterAll(() => Promise.all([outbound.close(), service.close()]));

const machine = testMachine({ mode: "personal", env: {} });
const control = { signal: new AbortController().signal, admit() {}, spend() {} };

async function observe(type, body, paths = {}) {
  reply = { type, body };
  const content = { kind: "http", url: `http://127.0.0.1:${service.address().port}`, ...paths };
  const run = await createHarness({ content }, { machine, outbound });
  const item = { id: "1", task: "Which city?" };
  const workbench = machine.workbench({ case: item, signal: control.signal });
  return run({ case: item, trial: 0, workbench }, control).finally(() => workbench.dispose());
}
const events = (...data) =>
  data
    .map((each) => `data: ${typeof each === "string" ? each : JSON.stringify(each)}\n\n`)
    .join("");
const stream = (body, paths) => observe("text/event-stream; charset=utf-8", body, paths);
const pieces = ["In", " Lyon"];

test.each([
  ["text", `: hello\r\ndata: In\r\n\r\nevent: ping\r\ndata: 1\r\n\r\ndata:  Lyon`],
  ["named text", "event: token\ndata: In Lyon\n\nevent: done\ndata: ok\n\n"],
  ["JSON strings", events('"In"', '" Lyon"')],
  [
    "OpenAI",
    events(
      ...pieces.map((content) => ({ choices: [{ delta: { content } }] })),
      { choices: [], error: null },
      "[DONE]",
    ),
  ],
  [
    "Anthropic",
    events(
      { type: "content_block_delta", delta: { thinking: "Hm" } },
      ...pieces.map((text) => ({ type: "content_block_delta", delta: { text } })),
    ),
  ],
  [
    "the AI SDK",
    events(
      { type: "reasoning-delta", delta: "Hm" },
      ...pieces.map((delta) => ({ type: "text-delta", delta })),
    ),
  ],
])("an event stream of %s gives its answer", async (_, body) => {
  expect(await stream(body)).toMatchObject({ output: "In Lyon" });
});

test("other events are read by the paths, and without one they are not graded", async () => {
  const body = events({ sources: [{ id: 7, text: "A" }] }, ...pieces.map((token) => ({ token })));
  expect(await stream(body, { answerPath: "token", contextPath: "sources" })).toMatchObject({
    output: "In Lyon",
    context: [{ id: "7", text: "A" }],
  });
  expect((await stream(body)).failure).toMatchObject({
    blame: "outside",
    reason: expect.stringContaining("answerPath"),
  });
  expect((await stream(body, { answerPath: "text" })).failure).toMatchObject({
    blame: "harness",
    reason: expect.stringContaining("keys are: token"),
  });
});

test("a stream is known by its form too", async () => {
  expect(await observe("text/plain", events(...pieces))).toMatchObject({ output: "In Lyon" });
  expect((await observe("text/plain", "data: 3 rows\n\nAll fine.")).output).toMatch(/^data: 3/);
});

test.each([
  [["In", "In Ly", "In Lyon"], "In Lyon"],
  [["In", " Lyon", "In Lyon"], "In Lyon"],
  [["ha", "ha", "ha"], "hahaha"],
  [["1", "10"], "110"],
])("the pieces %j are the answer %j", async (texts, output) => {
  const body = events(...texts.map((text) => ({ text })));
  expect(await stream(body, { answerPath: "text" })).toMatchObject({ output });
});

test("a response that failed after some text is a failure", async () => {
  const body = events(
    { type: "response.output_text.delta", delta: "In" },
    { type: "response.failed" },
  );
  expect((await stream(body)).failure).toMatchObject({ blame: "harness" });
});

test("half an answer and then an error is a failure", async () => {
  const { failure } = await stream("data: In\n\nevent: error\ndata: Out of memory\n\n");
  expect(failure).toMatchObject({ blame: "harness", reason: expect.stringContaining("memory") });
});

test.each([
  ["text/plain; charset=ISO-8859-1", Buffer.from("Köln", "latin1"), "Köln"],
  ['text/plain;charset="windows-1252"', Buffer.of(0x80, 0x35), "€5"],
  ["text/plain; charset=utf-16le", Buffer.from("Köln", "utf16le"), "Köln"],
  ["text/plain; charset=Shift_JIS", Buffer.of(0x93, 0x8c, 0x8b, 0x9e), "東京"],
  ["text/plain", "Köln", "Köln"],
])("%s is decoded as it says", async (type, body, output) => {
  expect(await observe(type, body)).toMatchObject({ output });
});

test("an unknown charset is named, and leaves the case undecided", async () => {
  const { failure } = await observe("text/plain; charset=runes", "x");
  expect(failure).toMatchObject({ blame: "outside", reason: expect.stringContaining("runes") });
});

test("a JSON reply gives its passages and its trace, and may lack either", async () => {
  const paths = { answerPath: "text", contextPath: "found.hits", tracePath: "steps" };
  const hits = '[{"doc_id": 9007199254740993, "content": "A", "score": 0.5}, "B"]';
  const steps = '[{"type": "tool_call", "name": "search"}]';
  const body = `{"text": "Lyon", "found": {"hits": ${hits}}, "steps": ${steps}}`;
  expect(await observe("application/json", body, paths)).toMatchObject({
    output: "Lyon",
    context: [{ id: "9007199254740993", text: "A" }, "B"],
    trace: [{ type: "tool_call", name: "search" }],
  });
  const bare = await observe("application/json", '{"text": "Lyon"}', paths);
  expect([bare.output, bare.context, bare.traceIsEmpty]).toEqual(["Lyon", undefined, false]);
});

test("the tool calls of an OpenAI stream are put together from their pieces", async () => {
  const delta = (fields) => ({ choices: [{ delta: fields }] });
  const part = (index, fields) =>
    delta({ content: null, tool_calls: [{ index, function: fields }] });
  const paths = { tracePath: "choices.0.delta.tool_calls" };
  const body = events(
    part(0, { name: "refund", arguments: "" }),
    part(0, { arguments: '{"order"' }),
    part(1, { name: "notify" }),
    part(0, { arguments: ": 17}" }),
  );
  expect(await stream(body, paths)).toMatchObject({
    output: "",
    trace: [
      { type: "tool_call", name: "refund", arguments: { order: 17 } },
      { type: "tool_call", name: "notify", arguments: {} },
    ],
  });
  const said = await stream(events(delta({ content: "No." })), paths);
  expect(said).toMatchObject({ output: "No.", trace: [], traceIsEmpty: true });
});
