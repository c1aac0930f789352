import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { agentSpans, exportOf, newTraceId, said } from "./spans.ts";
import {
  api,
  finished,
  importTraces,
  post,
  provider,
  register,
  send,
  sent,
  server,
  setUp,
  stored,
  tearDown,
} from "./trace-server.ts";

beforeAll(setUp);
afterAll(tearDown);

describe("the OpenTelemetry SDK", () => {
  test.each([
    ["JSON", "none", JsonExporter],
    ["JSON", "gzip", JsonExporter],
    ["protobuf", "none", ProtobufExporter],
    ["protobuf", "gzip", ProtobufExporter],
  ])(
    "sends a trace as %s (compression: %s), which is then judged",
    async (form, compression, Exporter) => {
      const exporter = new Exporter({
        url: `${api.url}/v1/traces`,
        headers: { authorization: `Bearer ${api.key}` },
        compression,
      });
      const sdk = new BasicTracerProvider({
        resource: resourceFromAttributes({ "service.name": "shop" }),
        spanProcessors: [new SimpleSpanProcessor(exporter)],
      });
      const tracer = sdk.getTracer("test");
      const [task, answer] = [`Où est ma commande ? ${form} ${compression}`, "Demain 📦"];
      const root = tracer.startSpan("turn");
      const under = (name, attributes) =>
        tracer.startSpan(name, { attributes }, trace.setSpan(ROOT_CONTEXT, root));
      under("execute_tool track", {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.call.arguments": ["A-1", ""],
      })
        .setStatus({ code: SpanStatusCode.ERROR, message: "No such order" })
        .end();
      under("chat", {
        "gen_ai.operation.name": "chat",
        "gen_ai.usage.input_tokens": 41,
        "gen_ai.usage.output_tokens": 0,
        "gen_ai.usage.cost": 0.25,
        "gen_ai.output.messages": said("assistant", answer),
      })
        .addEvent("gen_ai.user.message", { content: task })
        .end();
      root.end();
      await sdk.forceFlush();
      await sdk.shutdown();

      const { traceId } = root.spanContext();
      const found = await stored(traceId);
      expect(found).toMatchObject({
        name: "turn",
        service: "shop",
        task,
        output: answer,
        inputTokens: 41,
        toolCalls: 1,
        spanCount: 3,
      });
      expect(found.trace).toEqual(
        expect.arrayContaining([
          expect.objectContaining({ type: "tool_call", name: "track", arguments: ["A-1", ""] }),
          expect.objectContaining({ type: "tool_result", content: "No such order", isError: true }),
          expect.objectContaining({ type: "llm_call", outputTokens: 0, costUsd: 0.25 }),
        ]),
      );

      provider.reset();
      const { scorecard } = await importTraces({
        traceIds: [traceId],
        dataset: "sdk",
        graders: [{ id: "cost" }],
        judges: ["helpful"],
      });
      expect(await finished(scorecard)).toEqual([
        {
          caseId: traceId,
          output: answer,
          verdict: "PASS",
          scores: [
            { metric: "cost", value: 0.25 },
            { metric: "judge:helpful", value: 1 },
          ],
        },
      ]);
      expect(provider.requests).toHaveLength(1);
      for (const text of [task, answer, "No such order"])
        expect(provider.requests[0].prompt).toContain(text);
    },
  );

  test("reads a refusal in protobuf as a google.rpc.Status", async () => {
    const response = await post(Buffer.from([0x0a, 0x7f, 1]), {
      "content-type": "application/x-protobuf",
    });
    expect([response.status, response.headers.get("content-type")]).toEqual([
      400,
      "application/x-protobuf",
    ]);
    const body = Buffer.from(await response.arrayBuffer());
    expect([...body.subarray(0, 4)]).toEqual([0x08, 3, 0x12, body.length - 4]);
    expect(body.toString()).toContain("no ExportTraceServiceRequest");
  });
});

describe("receiving", () => {
  test("spans that come late, twice or at once give the same trace", async () => {
    const whole = await stored(await sent("Q", "A"));
    expect(whole).toMatchObject({
      startedAt: "2023-11-14T22:13:20.000Z",
      durationMs: 1500,
      inputTokens: 30,
      spanCount: 3,
    });
    const [late, together] = [newTraceId(), newTraceId()];
    const [root, tool, chat] = agentSpans(late, "Q", "A");
    await send([chat]);
    expect(await stored(late)).toMatchObject({ name: "chat", spanCount: 1, toolCalls: 0 });
    for (const spans of [[chat, chat], [root], [tool, root]]) await send(spans);
    await Promise.all(
      agentSpans(together, "Q", "A").flatMap((span) => [send([span]), send([span])]),
    );
    expect([await stored(late), await stored(together)]).toEqual([whole, whole]);
  });

  test("a long text comes back whole, and odd characters do no harm", async () => {
    const answer = `${"x".repeat(1999)}😀 end`;
    expect(await stored(await sent("nul \0 and half \ud83d", answer))).toMatchObject({
      task: "nul \ufffd and half \ufffd",
      output: answer,
    });
  });

  test.each([
    ["broken JSON", "{", {}, 400, "not JSON"],
    ["logs", '{"resourceLogs":[]}', {}, 400, "resourceSpans"],
    ["another media type", "{}", { "content-type": "text/plain" }, 415, "application/x-protobuf"],
    ["another compression", "{}", { "content-encoding": "zstd" }, 415, "gzip"],
    [
      "gzip that is cut short",
      gzipSync("{}").subarray(0, 12),
      { "content-encoding": "gzip" },
      400,
      "cut short",
    ],
    [
      "too much after unzipping",
      gzipSync(" ".repeat(2 ** 25 + 1)),
      { "content-encoding": "gzip" },
      413,
      "32 MiB",
    ],
  ])("%s is refused", async (_name, body, headers, status, words) => {
    const response = await post(body, headers);
    expect([response.status, await response.json()]).toEqual([
      status,
      { code: expect.any(Number), message: expect.stringContaining(words) },
    ]);
  });

  test("one bad span refuses its export, by its place", async () => {
    const id = newTraceId();
    const [root, tool] = agentSpans(id, "Q", "A");
    expect((await send([root, { ...tool, spanId: "no" }])).message).toContain("spans[1].spanId");
    expect(await stored(id)).toBeNull();
  });

  test("spans past a trace's limit are reported as rejected, and the others kept", async () => {
    const [big, other] = [newTraceId(), newTraceId()];
    const bare = (number) => ({ traceId: big, spanId: number.toString(16).padStart(16, "0") });
    expect(await send(Array.from({ length: 10_000 }, (_, index) => bare(index + 1)))).toEqual({});
    expect(await send([bare(1), bare(10_001), ...agentSpans(other, "Q", "A")])).toEqual({
      partialSuccess: { rejectedSpans: "1", errorMessage: expect.stringContaining("10,000 spans") },
    });
    expect([(await stored(big)).spanCount, (await stored(other)).spanCount]).toEqual([10_000, 3]);
  });

  test("it takes a member's key, and a workspace sees only its own", async () => {
    expect((await fetch(`${api.url}/v1/traces`, { method: "POST" })).status).toBe(401);
    expect((await post("{}", {}, await server.newKey("VIEWER"))).status).toBe(403);
    await server.api.query('mutation { workspaceCreate(id: "other") { __typename } }');
    const other = await server.newKey("MEMBER", "other");
    const id = await sent("Ours", "A");
    expect(await stored(id, other)).toBeNull();
    expect(await importTraces({ traceIds: [id], dataset: "d" }, other)).toMatchObject({
      __typename: "EntryNotFound",
    });
    await post(JSON.stringify(exportOf(agentSpans(id, "Theirs", "A"))), {}, other);
    expect(await other.query("mutation ($id: ID!) { tracesDelete(ids: [$id]) }", { id })).toEqual({
      tracesDelete: 1,
    });
    expect([await stored(id, other), (await stored(id)).task]).toEqual([null, "Ours"]);
  });

  test("the list is searched, and pages from the newest", async () => {
    const ids = [];
    for (const second of [1, 3, 2]) ids.push(await sent("100% wool?", "Yes", { second }));
    await sent("100 wool?", "No");
    const page = async (after) =>
      (
        await api.query(
          'query ($after: String) { traces(search: "0% WOOL", first: 2, after: $after) { nodes { id } pageInfo { endCursor } } }',
          { after },
        )
      ).traces;
    const first = await page();
    const second = await page(first.pageInfo.endCursor);
    expect([...first.nodes, ...second.nodes].map(({ id }) => id)).toEqual([ids[1], ids[2], ids[0]]);
  });
});

describe("importing", () => {
  test("keeps a dataset's cases as they are, and scores only the picked traces", async () => {
    const [known, fresh] = [await sent("Two and two?", "4"), await sent("Three and three?", "6")];
    const cases = [
      { id: "old", task: "One and one?", expected: "2" },
      { id: known, task: "Two and two?", expected: "5" },
    ];
    await register({ datasets: [{ id: "sums", description: "Adding up", cases }] });
    const graders = [{ id: "answer-match" }, { id: "steps" }, { id: "latency" }];
    const { dataset, scorecard } = await importTraces({
      traceIds: [fresh, known, fresh],
      dataset: "sums",
      graders,
    });
    expect(dataset).toEqual({
      version: "1.1.0",
      description: "Adding up",
      cases: {
        nodes: [{ id: fresh, task: "Three and three?", expected: null }, cases[1], cases[0]],
      },
    });
    expect(
      (await finished(scorecard)).map(({ verdict, scores }) => [
        verdict,
        ...scores.map(({ value }) => value),
      ]),
    ).toEqual([
      ["UNDECIDED", null, 1, 1.5],
      ["FAIL", 0, 1, 1.5],
    ]);
  });

  test("a trace that was taken out of a dataset and is added again is in its latest version", async () => {
    const [back, stays] = [await sent("Back", "A"), await sent("Stays", "A")];
    const versionOf = async (...traceIds) =>
      (await importTraces({ traceIds, dataset: "again" })).dataset.version;
    expect([await versionOf(stays), await versionOf(back)]).toEqual(["1.0.0", "1.1.0"]);
    const { datasetVersion } = await api.query(
      '{ datasetVersion(ref: "again@1.0.0") { cases { nodes { spec } } } }',
    );
    const cases = datasetVersion.cases.nodes.map(({ spec }) => spec);
    await register({ datasets: [{ id: "again", version: "2.0.0", cases }] });
    expect([await versionOf(back), await versionOf(back)]).toEqual(["2.1.0", "2.1.0"]);
  });

  test("two at once both end up in the latest version", async () => {
    const ids = [await sent("First", "A"), await sent("Second", "A")];
    const results = await Promise.all(
      ids.map((id) => importTraces({ traceIds: [id], dataset: "both" })),
    );
    expect(
      results
        .map(({ dataset, scorecard }) => [dataset.version, dataset.cases.nodes.length, scorecard])
        .sort(),
    ).toEqual([
      ["1.0.0", 1, null],
      ["1.1.0", 2, null],
    ]);
  });

  test("a plan that is refused leaves no dataset, and a trace without content is pointed out", async () => {
    const id = newTraceId();
    await send([{ traceId: id, spanId: "1".repeat(16), name: "GET /chat" }]);
    expect(
      await importTraces({ traceIds: [id], dataset: "bare", graders: [{ id: "nope" }] }),
    ).toMatchObject({ __typename: "InvalidSpec" });
    await sent("Other", "A");
    const { dataset, warnings } = await importTraces({ traceIds: [id], dataset: "bare" });
    expect([dataset.version, dataset.cases.nodes[0].task]).toEqual(["1.0.0", "GET /chat"]);
    expect(warnings).toEqual([expect.stringContaining("records no answer")]);
  });
});

describe.skipIf(lacksReferenceData())("the reference traces", () => {
  test.each([
    "agent-prism/rag_earnings_agent",
    "agent-prism/smol_deep_research_agent",
    "agentevals/tempo_export_with_batches",
  ])("%s gives its stated totals, sent and as a file", async (name) => {
    const read = (file) => readFileSync(referenceData("otlp", file));
    const { spans, tokens, tool_calls } = JSON.parse(read("expected.json")).files[`${name}.json`];
    expect((await post(read(`${name}.otlp.json`))).status).toBe(200);

    const upload = await api.fetch("/api/uploads?filename=t.json&as=both&preview=true", {
      method: "POST",
      body: read(`${name}.json`),
    });
    const [row, ...others] = (await upload.json()).sample;
    expect(others).toEqual([]);
    expect(await stored(row.case.id)).toMatchObject({
      spanCount: spans,
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      toolCalls: tool_calls,
      task: row.case.task,
      output: row.output.output,
    });
    expect(row.output.trace.reduce((sum, { inputTokens = 0 }) => sum + inputTokens, 0)).toBe(
      tokens.input,
    );
  });
});
