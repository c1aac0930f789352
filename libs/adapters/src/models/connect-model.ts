import {
  type Billed,
  type BilledUsage,
  type CallControl,
  type ContentOf,
  exactJson,
  NotMeasured,
  type SecretReader,
} from "@scorecast/core";
import { ConnectionBroken, type Outbound } from "../outbound/create-outbound.ts";
import { callUntilAnswered, type Outcome, queueFinder } from "../traffic/call-until-answered.ts";
import { resolveEndpoint } from "./endpoint.ts";
import { pricingOf } from "./prices.ts";
import { parseBody, providerFailure } from "./provider-failure.ts";

export interface ModelDeps {
  secrets: SecretReader;
  outbound: Outbound;
  /** A time-out is the model's own failure, and gets no second attempt. */
  timeoutIsFinal?: boolean;
}

/** One request, and how to read its reply. */
export interface Exchange<Reply extends Billed> {
  body: object;
  /** Undefined when the body is no such reply. */
  read(body: Record<string, unknown>): Reply | undefined;
  /** For a budget to count when the provider reports no tokens. */
  estimate(reply: Reply): BilledUsage;
}

const defaultTimeoutSec = 120;

/**
 * What all calls to a model share: its address and keys, pacing, retries and metering.
 * Throws `NotMeasured` when the model cannot be called at all, such as for want of a key.
 */
export async function connectModel(model: ContentOf<"model">, path: string, deps: ModelDeps) {
  const { secrets, outbound, timeoutIsFinal } = deps;
  const endpoint = await resolveEndpoint(model, path, secrets);
  const pricing = await pricingOf(model);
  const { url, headers } = endpoint;
  const keys = [...endpoint.sent.values()];
  const queue = queueFinder(outbound, url, model.model, keys);
  const timeoutMs = (model.timeoutSec ?? defaultTimeoutSec) * 1000;

  function meter<Reply extends Billed>(reply: Reply, sent: Exchange<Reply>, control: CallControl) {
    const { usage, statedUsd } = reply;
    const priced = usage && pricing ? pricing.cost(usage) : null;
    const costUsd = (model.price ? (priced ?? statedUsd) : (statedUsd ?? priced)) ?? null;
    const estimateUsd = usage ? undefined : pricing?.cost(sent.estimate(reply));
    control.spend(costUsd, { usage, estimateUsd: estimateUsd ?? undefined });
    return { ...reply, costUsd };
  }

  async function attempt<Reply extends Billed>(
    exchange: Exchange<Reply>,
    control: CallControl,
  ): Promise<Outcome<(Reply & { costUsd: number | null }) | NotMeasured>> {
    const body = wellFormedJson(exchange.body);
    const response = await outbound
      .request({ url, headers, body, signal: control.signal, timeoutMs })
      .catch((error: unknown) => {
        const late = error instanceof NotMeasured && error.code === "TIMEOUT" && !timeoutIsFinal;
        if (late || error instanceof ConnectionBroken) return error;
        throw error;
      });
    if (response instanceof NotMeasured) {
      const kind = response.code === "TIMEOUT" ? "late" : "broken";
      return { setback: { kind, reason: response.reason }, error: response };
    }

    const parsed = response.status < 300 ? parseBody(response.text) : undefined;
    const read = parsed && exchange.read(parsed);
    const reply = read && meter(read, exchange, control);
    if (reply && !reply.brokeOff) return { answer: reply };
    const { error, setback } = providerFailure(response, model, endpoint, reply?.brokeOff);
    return setback ? { setback, error } : { answer: error };
  }

  /** `trivial` is a request that a working provider always answers, to tell whether it is down. */
  async function call<Reply extends Billed>(
    exchange: Exchange<Reply>,
    trivial: () => Exchange<Reply>,
    control: CallControl,
  ) {
    const answer = await callUntilAnswered(queue(), {
      control,
      requestsPerMinute: model.requestsPerMinute,
      send: () => attempt(exchange, control),
      sendTrivial: () => attempt(trivial(), control),
    });
    if (answer instanceof NotMeasured) throw answer;
    return answer;
  }

  return { url, keys, call };
}

/** Providers reject JSON that holds half of a surrogate pair. A replacer is slow, so it runs only then. */
function wellFormedJson(body: object): string {
  const json = exactJson(body);
  if (!json.includes("\\ud")) return json;
  const mended = JSON.stringify(body, (_key, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  return exactJson(JSON.parse(mended));
}
