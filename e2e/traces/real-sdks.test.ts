import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksPython, python } from "../../tools/testing/python.ts";
import { api, finished, importTraces, provider, setUp, stored, tearDown } from "./trace-server.ts";

beforeAll(async () => {
  await setUp();
  provider.reset(({ body }) =>
    body.messages.at(-1).role === "tool"
      ? "It is sunny."
      : { toolCalls: [{ name: "weather", arguments: { city: "Lyon" } }] },
  );
});
afterAll(tearDown);

/** Runs an agent that calls the model, a tool and the model again, and checks each of its traces. */
async function expectTraces(count, program, file, way) {
  const task = `Weather in Lyon? (${way})`;
  await promisify(execFile)(program, [join(import.meta.dirname, "apps", file), way, task], {
    env: {
      OPENAI_API_KEY: "any",
      OPENAI_BASE_URL: provider.openaiBaseUrl,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${api.url}/v1/traces`,
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: `authorization=Bearer%20${api.key}`,
      TRACELOOP_BASE_URL: api.url,
      TRACELOOP_METRICS_ENABLED: "false",
      TRACELOOP_TELEMETRY: "false",
    },
  });
  const { traces } = await api.query(
    "query ($task: String) { traces(search: $task) { nodes { id } } }",
    { task },
  );
  const traceIds = traces.nodes.map(({ id }) => id);
  expect(traceIds).toHaveLength(count);
  for (const id of traceIds) {
    const found = await stored(id);
    const output = "It is sunny.";
    expect(found).toMatchObject({ task, output, inputTokens: 200, outputTokens: 40 });
    expect(found.trace).toMatchObject([
      { role: "system", content: "Be brief." },
      { role: "user", content: task },
      { type: "llm_call", model: "small", inputTokens: 100, outputTokens: 20 },
      { type: "tool_call", name: "weather", arguments: { city: "Lyon" } },
      {
        type: "tool_result",
        name: "weather",
        content: expect.stringMatching(/^{"sky": ?"sunny"}$/),
      },
      { type: "llm_call", model: "small", inputTokens: 100, outputTokens: 20 },
      { role: "assistant", content: output },
    ]);
  }
  const graders = [
    { id: "tool-calls", config: { expected: ["weather"], mode: "exact" } },
    { id: "answer-match", config: { expect: "It is sunny." } },
  ];
  const { scorecard } = await importTraces({ traceIds, dataset: way, graders });
  expect(await finished(scorecard)).toMatchObject(traceIds.map(() => ({ verdict: "PASS" })));
}

test.each(["6", "7", "7-legacy"])("the Vercel AI SDK %s", (way) =>
  expectTraces(1, process.execPath, "ai-sdk.js", way),
);

describe.skipIf(lacksPython())("Python's OpenTelemetry SDK", () => {
  test.each(["openinference", "openllmetry"])("with %s, with and without a tool's span", (way) =>
    expectTraces(2, python, "agent.py", way),
  );
});
