import { expect } from "vitest";
import { type ModelServer, startModelServer } from "../../tools/model-server/index.ts";
import type { Api } from "../support/api.ts";
import { startServer } from "../support/start-server.ts";
import { agentSpans, exportOf, newTraceId } from "./spans.ts";

export let server: Awaited<ReturnType<typeof startServer>>;
export let api: Api;
export let provider: ModelServer;

export async function setUp() {
  provider = await startModelServer();
  server = await startServer({ SCORECAST_ALLOW_HOSTS: "127.0.0.1" });
  api = await server.newKey("MEMBER");
  await register({
    models: [{ id: "small", provider: "openai", model: "small", baseUrl: provider.openaiBaseUrl }],
    judges: [{ id: "helpful", kind: "model", model: "small", rubric: "The answer helps." }],
  });
}
export const tearDown = () => Promise.all([server.close(), provider.close()]);

export const register = (bundle) =>
  api.query("mutation ($bundle: JSON!) { bundleApply(bundle: $bundle) { __typename } }", {
    bundle,
  });
export const post = (body, headers = {}, as = api) =>
  as.fetch("/v1/traces", {
    method: "POST",
    body,
    headers: { "content-type": "application/json", ...headers },
  });
export const send = async (spans) => (await post(JSON.stringify(exportOf(spans)))).json();
export const stored = async (id, as = api) =>
  (
    await as.query(
      "query ($id: ID!) { storedTrace(id: $id) { name service startedAt durationMs task output inputTokens outputTokens toolCalls spanCount trace } }",
      { id },
    )
  ).storedTrace;
export const importTraces = async (input, as = api) =>
  (
    await as.query(
      `mutation ($input: TracesImportInput!) { tracesImport(input: $input) {
         __typename
         ... on ScorecastProblem { message }
         ... on TracesImported {
           warnings scorecard { id }
           dataset { version description ... on DatasetVersion { cases { nodes { id: caseId task expected } } } } } } }`,
      { input },
    )
  ).tracesImport;

export async function finished({ id }) {
  const read = async () =>
    (
      await api.query(
        "query ($id: ID!) { scorecard(id: $id) { status results { nodes { caseId output verdict scores { metric value } } } } }",
        { id },
      )
    ).scorecard;
  await expect.poll(async () => (await read()).status, { timeout: 60_000 }).toBe("COMPLETED");
  return (await read()).results.nodes;
}

export async function sent(task, answer, options) {
  const id = newTraceId();
  expect(await send(agentSpans(id, task, answer, options))).toEqual({});
  return id;
}
