import {
  estimateTokens,
  type ModelRequest,
  RunMustPause,
  type SecretReader,
  type Transport,
} from "@scorecast/core";
import type { Outbound } from "../outbound/create-outbound.ts";
import { withRetries } from "../outbound/with-retries.ts";
import { resolveEndpoint } from "./endpoint.ts";
import { FlightLimit } from "./flight-limit.ts";
import { pricingOf } from "./prices.ts";
import type { BilledUsage, Model } from "./protocol.ts";
import { protocols } from "./protocols.ts";
import { parseBody, providerFailure } from "./provider-failure.ts";
import { redact } from "./redact.ts";

const defaultTimeoutSec = 120;

/** Throws `NotMeasured` when the model cannot be called at all, such as for want of a key. */
export async function createModelTransport(
  model: Model,
  { secrets, outbound }: { secrets: SecretReader; outbound: Outbound },
): Promise<Transport> {
  const protocol = protocols[model.provider];
  const endpoint = await resolveEndpoint(model, secrets);
  const pricing = await pricingOf(model);
  const { url, headers } = endpoint;
  const keys = [...endpoint.sent.values()];
  const limit = flightLimitOf(outbound, `${url.href} ${model.model}`);
  const timeoutMs = (model.timeoutSec ?? defaultTimeoutSec) * 1000;

  return async (request, control) => {
    const { signal } = control;
    const body = wellFormedJson(protocol.body(model, request));
    const send = async () => {
      control.admit();
      const response = await outbound.request({ url, headers, body, signal, timeoutMs });
      // An empty account arrives as a 429 too, and no retry mends that.
      const failure = response.status >= 400 && providerFailure(response, model, endpoint);
      if (failure instanceof RunMustPause) throw failure;
      return response;
    };
    const response = await limit.call(() => withRetries(() => limit.attempt(send, signal), signal));

    const answer = response.status < 300 ? parseBody(response.text) : undefined;
    const completion = answer && protocol.read(answer);
    if (!completion) throw providerFailure(response, model, endpoint);
    const { text, toolCalls, stop, usage } = completion;
    const costUsd = usage && pricing ? pricing.cost(usage) : null;
    const estimateUsd = usage ? undefined : pricing?.cost(estimateUsage(request, text));
    control.spend(costUsd, { usage, estimateUsd: estimateUsd ?? undefined });
    return {
      text: redact(text, keys),
      toolCalls: toolCalls?.length
        ? toolCalls.map((call) => ({ ...call, arguments: redact(call.arguments, keys) }))
        : undefined,
      stop,
      usage: usage && { inputTokens: usage.inputTokens, outputTokens: usage.outputTokens },
      costUsd,
    };
  };
}

/** Providers reject JSON that holds half of a surrogate pair. A replacer is slow, so it runs only then. */
function wellFormedJson(body: object): string {
  const json = JSON.stringify(body);
  if (!json.includes("\\ud")) return json;
  return JSON.stringify(body, (_key, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

const flightLimits = new WeakMap<Outbound, Map<string, FlightLimit>>();

/** Judges and harnesses that call one model share its rate limit, so they share this too. */
function flightLimitOf(outbound: Outbound, key: string): FlightLimit {
  const limits = flightLimits.get(outbound) ?? new Map<string, FlightLimit>();
  const limit = limits.get(key) ?? new FlightLimit();
  flightLimits.set(outbound, limits.set(key, limit));
  return limit;
}

function estimateUsage({ messages, images }: ModelRequest, reply: string): BilledUsage {
  const prompt = messages.map(({ content }) => content).join("");
  return {
    inputTokens: estimateTokens(prompt, images?.length),
    outputTokens: estimateTokens(reply),
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    reasoningTokens: 0,
  };
}
