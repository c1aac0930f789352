// An agent on the Vercel AI SDK. Its arguments are the SDK's way of tracing, and the question.
import { createOpenAI } from "@ai-sdk/openai";
import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { z } from "zod";

const [way, question] = process.argv.slice(2);
const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter())];
const provider = new BasicTracerProvider({ spanProcessors });
trace.setGlobalTracerProvider(provider);
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

const ai = await import(way === "6" ? "ai-6" : "ai");
if (way !== "6") {
  const { OpenTelemetry, LegacyOpenTelemetry } = await import("@ai-sdk/otel");
  ai.registerTelemetry(way === "7" ? new OpenTelemetry() : new LegacyOpenTelemetry());
}

const weather = ai.tool({
  description: "Gives the weather in a city.",
  inputSchema: z.object({ city: z.string() }),
  execute: async () => ({ sky: "sunny" }),
});
await ai.generateText({
  model: createOpenAI().chat("small"),
  system: "Be brief.",
  prompt: question,
  tools: { weather },
  stopWhen: ai.stepCountIs(3),
  experimental_telemetry: { isEnabled: true },
});
await provider.shutdown();
