import {
  type ContentOf,
  isRecord,
  NotMeasured,
  parseExactJson,
  RunMustPause,
} from "@scorecast/core";
import { longestWaitMs, retryAfterMs } from "../outbound/back-off.ts";
import type { OutboundResponse } from "../outbound/exchange.ts";
import type { Setback } from "../traffic/model-queue.ts";
import type { Endpoint } from "./endpoint.ts";
import { redact } from "./redact.ts";

const outOfFunds =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance is too low|specified (workspace )?API usage limits|budget_exceeded|spend_limit_reached/i;
/** Such a request would be refused at any pace. */
const overTheWholeLimit = /^Request too large/;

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
  const parsed = parseExactJson(text);
  // Gemini wraps an error in a list.
  const body = Array.isArray(parsed) ? parsed[0] : parsed;
  return isRecord(body) ? body : undefined;
}

/**
 * What a response that holds no whole reply means for its call: an error, with a `setback` if another
 * attempt may mend it. Throws `RunMustPause` if no call of the run can succeed.
 */
export function providerFailure(
  response: OutboundResponse,
  model: ContentOf<"model">,
  { url, sent }: Endpoint,
  brokeOff?: string,
): { error: NotMeasured; setback?: Setback } {
  const { headers, text } = response;
  const secrets = [...sent.values()];
  const raw = redact(text, secrets).slice(0, 20_000);
  const body = parseBody(text);
  const message = brokeOff ? `it stopped in mid-answer (${brokeOff})` : messageOf(body, text);
  const said = redact(message, secrets).slice(0, 500);
  const what = `${url.origin} answered ${response.status} for ${model.model}: ${said}`.replace(
    /[.\s]?$/,
    ".",
  );

  // Not the whole body: some servers echo the request in it, and a case may speak of quotas.
  const { code, type, details, metadata } = isRecord(body?.error) ? body.error : {};
  const signs = JSON.stringify([code, type, details, said]);
  // A gateway that has already sent its 200 puts the real status in the body.
  const inner = /^[45]\d\d$/.test(String(code)) ? Number(code) : brokeOff && 502;
  const status = (response.status < 300 && inner) || response.status;

  if (code === "content_filter" || (isRecord(metadata) && "flagged_input" in metadata))
    return { error: new NotMeasured("REFUSED", what, raw) };
  if (status === 402 || outOfFunds.test(signs))
    throw new RunMustPause(
      `${what} The quota is gone. Add credit or raise the limit, then resume.`,
    );
  if (status === 401 || status === 403 || signs.includes('"API_KEY_INVALID"')) {
    const remedy =
      sent.size > 0
        ? `Check the key in the secret ${[...sent.keys()].join(" and ")}, then resume.`
        : 'No key was sent: a model with its own "baseUrl" gets one only if it names its "secret".';
    throw new RunMustPause(`${what} ${remedy}`);
  }

  const error = new NotMeasured("PROVIDER_ERROR", `${what} ${remedyFor(status, said)}`, raw);
  const kind = setbackOf(status);
  if (!kind || overTheWholeLimit.test(said)) return { error };
  const waitMs = retryAfterMs(headers);
  if (waitMs !== undefined && waitMs > longestWaitMs)
    throw new RunMustPause(`${what} Resume in ${Math.ceil(waitMs / 60_000)} minutes, as it asks.`);
  return { error, setback: { kind, reason: what, waitMs } };
}

function setbackOf(status: number): Setback["kind"] | undefined {
  if (status === 429) return "limited";
  if (status === 503 || status === 529) return "busy";
  return status === 408 || status === 409 || status >= 500 ? "broken" : undefined;
}

function messageOf(body: Record<string, unknown> | undefined, text: string): string {
  if (!body) return /^\s*</.test(text) ? "an HTML page" : text.trim() || "an empty body";
  const message = isRecord(body.error) ? body.error.message : (body.error ?? body.message);
  return typeof message === "string" ? message : text;
}

function remedyFor(status: number, said: string): string {
  if (status === 400 || status === 422)
    return remedies.find(([sign]) => sign.test(said))?.[1] ?? "Check the model's settings.";
  if (status < 300)
    return 'That is no reply of a model. Check the model\'s "baseUrl" and "provider".';
  if (status < 400) return 'Redirects are not followed: put the final address in "baseUrl".';
  if (overTheWholeLimit.test(said)) return 'Shorten the case, or lower the model\'s "maxTokens".';
  if (status === 407) return "Check the user name and password in HTTP_PROXY.";
  if (status === 404) return 'Check the model\'s name and its "baseUrl".';
  return "Retry the scorecard later.";
}
