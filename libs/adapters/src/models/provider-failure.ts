import { isRecord, NotMeasured, RunMustPause } from "@scorecast/core";
import type { OutboundResponse } from "../outbound/create-outbound.ts";
import { longestWaitMs, retryAfterMs } from "../outbound/with-retries.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Model } from "./protocol.ts";
import { redact } from "./redact.ts";

const outOfFunds =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance is too low|specified (workspace )?API usage limits/i;

/** What a rejected request mentions, and the setting that mends it. */
const remedies: [RegExp, string][] = [
  [
    /response_format|json_schema|output_config|output format|structured output/i,
    'Set the model\'s "outputMode" to "json_object" or "text".',
  ],
  [
    /max_(completion_)?tokens/i,
    'Check the model\'s "maxTokens", and whether its "maxTokensField" should be "max_tokens" or "max_completion_tokens".',
  ],
  [/temperature|top_p/i, 'Change or remove it in the model\'s "params".'],
];

export function parseBody(text: string): Record<string, unknown> | undefined {
  try {
    const body: unknown = JSON.parse(text);
    return isRecord(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** What a response that holds no completion means: for the whole run, or for this call alone. */
export function providerFailure(
  { status, headers, text }: OutboundResponse,
  model: Model,
  { url, sent }: Endpoint,
): RunMustPause | NotMeasured {
  const secrets = [...sent.values()];
  const raw = redact(text, secrets).slice(0, 20_000);
  const body = parseBody(text);
  const said = redact(messageOf(body, text), secrets).slice(0, 500);
  const what = `${url.origin} answered ${status} for ${model.model}: ${said}`.replace(
    /[.\s]?$/,
    ".",
  );

  // Not the whole body: some servers echo the request in it, and a case may speak of quotas.
  const { code, type } = isRecord(body?.error) ? body.error : {};
  if (status === 402 || outOfFunds.test(JSON.stringify([code, type, said])))
    return new RunMustPause(`${what} The quota is gone. Add credit, then resume.`);
  if (status === 401 || status === 403) {
    const remedy =
      sent.size > 0
        ? `Check the key in the secret ${[...sent.keys()].join(" and ")}, then resume.`
        : 'No key was sent: a model with its own "baseUrl" gets one only if it names its "secret".';
    return new RunMustPause(`${what} ${remedy}`);
  }
  const waitMs = retryAfterMs(headers) ?? 0;
  if (status === 429 && waitMs > longestWaitMs)
    return new RunMustPause(`${what} Resume in ${Math.ceil(waitMs / 60_000)} minutes, as it asks.`);
  if (code === "content_filter") return new NotMeasured("REFUSED", what, raw);
  return new NotMeasured("PROVIDER_ERROR", `${what} ${remedyFor(status, said)}`, raw);
}

function messageOf(body: Record<string, unknown> | undefined, text: string): string {
  if (!body) return /^\s*</.test(text) ? "an HTML page" : text.trim() || "an empty body";
  const message = isRecord(body.error) ? body.error.message : (body.error ?? body.message);
  return typeof message === "string" ? message : text;
}

function remedyFor(status: number, said: string): string {
  if (status === 400 || status === 422)
    return remedies.find(([sign]) => sign.test(said))?.[1] ?? "Check the model's settings.";
  if (status < 300) return 'That is no completion. Check the model\'s "baseUrl" and "provider".';
  if (status < 400) return 'Redirects are not followed: put the final address in "baseUrl".';
  if (status === 404) return 'Check the model\'s name and its "baseUrl".';
  return "Retry the scorecard later.";
}
