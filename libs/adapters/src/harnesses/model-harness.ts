import {
  type ModelReply,
  type ModelRequest,
  modelMessages,
  NotMeasured,
  type Observation,
  type Pinned,
  parseExactJson,
  type ReplyCache,
  type TraceEvent,
  type Transport,
  toolOf,
} from "@scorecast/core";
import { createModelTransport } from "../models/create-model-transport.ts";
import { modelIdentity } from "../models/endpoint.ts";
import { type Attempt, type HarnessDeps, HarnessFault, type HarnessOf } from "./attempt.ts";

const earlyStops = {
  refused: "The model refused.",
  truncated: "The reply was cut off at the token cap.",
};

/** The transport admits, retries and meters its calls by itself. */
export function modelHarness(
  harness: HarnessOf<"model">,
  pinned: Pinned<"model"> | undefined,
  deps: HarnessDeps,
) {
  const transports = new Map<number | undefined, Promise<Transport>>();
  const tools = harness.tools?.map(toolOf);
  const reuse = pinned && deps.outputCache && reuseReplies(deps.outputCache, pinned, deps);

  return async ({ values, control }: Attempt, timeoutSec?: number): Promise<Observation> => {
    const model = pinned?.content;
    if (!model)
      throw new NotMeasured("MODEL_NOT_CONFIGURED", 'Give the harness, or the run, a "model".');
    const transport =
      transports.get(timeoutSec) ??
      createModelTransport(
        { ...model, timeoutSec: timeoutSec ?? model.timeoutSec },
        { ...deps, timeoutIsFinal: timeoutSec !== undefined },
      );
    transports.set(timeoutSec, transport);

    const messages = modelMessages(harness, values);

    const send = await transport;
    // Timed from the last admitted attempt: waiting out a rate limit is not the model's latency.
    let started = performance.now();
    const admit = () => {
      control.admit();
      started = performance.now();
    };
    const timed = { ...control, admit };
    const request = { messages, tools };
    const ask = () =>
      send(request, timed).catch((error: unknown) => {
        // Only a limit that the harness or the case set makes slowness a failure of its own.
        const late = error instanceof NotMeasured && error.code === "TIMEOUT" && timeoutSec;
        throw late ? new HarnessFault(error.reason, undefined, "TIMEOUT") : error;
      });
    const reply: ReusedReply = await (reuse?.(
      { request, trial: values.input.trial, timeoutSec },
      ask,
    ) ?? ask());
    const { text, toolCalls = [], stop, usage, costUsd, reused } = reply;
    const spent = {
      durationMs: reused ? undefined : Math.round(performance.now() - started),
      costUsd: costUsd ?? undefined,
    };

    const trace: TraceEvent[] = [
      ...messages.map(({ role, content }) => ({ type: "message" as const, role, content })),
      { type: "llm_call", model: model.model, ...usage, ...spent },
      { type: "message", role: "assistant", content: text },
    ];
    for (const call of toolCalls) {
      const given = parseExactJson(call.arguments) ?? call.arguments;
      trace.push({ type: "tool_call", ...call, arguments: given });
    }
    if (stop !== "end") trace.push({ type: "error", message: earlyStops[stop], stop });
    return { output: text, trace, snapshot: {}, reused, ...spent };
  };
}

/** All that makes a model harness's call the same as an earlier one. */
interface HarnessCall {
  request: ModelRequest;
  /** Each trial is a sample of its own. */
  trial: number;
  /** A reply that came within one limit might have missed another. */
  timeoutSec: number | undefined;
}

type ReusedReply = ModelReply & { reused?: true };

/** Answers a call from the cache, or else by `send`, and then caches that reply. */
function reuseReplies(cache: ReplyCache, model: Pinned<"model">, { secrets }: HarnessDeps) {
  let identity: Promise<string> | undefined;
  return async (call: HarnessCall, send: () => Promise<ModelReply>): Promise<ReusedReply> => {
    identity ??= modelIdentity(model.content, secrets);
    // The price is part of it, as the reply is kept with its cost.
    const key = JSON.stringify(["harness", await identity, model.content.price, call]);
    const kept = await cache.get(key);
    if (kept !== undefined) return { ...(JSON.parse(kept) as ModelReply), reused: true };
    const reply = await send();
    cache.put(key, JSON.stringify(reply));
    return reply;
  };
}
