import {
  exactJson,
  harnessJson,
  limits,
  NotMeasured,
  outputTail,
  renderHarnessTemplate,
  renderJsonTemplate,
} from "@scorecast/core";
import { retryAfterMs } from "../outbound/back-off.ts";
import { ConnectionBroken } from "../outbound/create-outbound.ts";
import type { OutboundRequest } from "../outbound/exchange.ts";
import {
  type Attempt,
  HarnessFault,
  type HarnessOf,
  type HarnessResponse,
  PassingFault,
  readSecret,
} from "./attempt.ts";
import { readEventStream } from "./read-event-stream.ts";
import { readReply } from "./read-reply.ts";

/** Line breaks and other characters that a header cannot hold are percent-encoded. */
const headerSafe = (text: string) => text.toWellFormed().replace(/[^ -~]+/gu, encodeURIComponent);

export async function callHttpHarness(
  harness: HarnessOf<"http">,
  attempt: Attempt,
): Promise<HarnessResponse> {
  const { values } = attempt;
  const { egressUrl } = values;
  const url = renderUrl(harness.url, attempt);
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (egressUrl) headers["x-scorecast-egress-url"] = egressUrl;
  for (const [name, value] of Object.entries(harness.headers ?? {})) {
    headers[name.toLowerCase()] =
      typeof value === "string"
        ? renderHarnessTemplate(value, values, headerSafe)
        : (await readSecret(attempt, value.secret, url.origin)).trim();
  }
  const body =
    harness.body === undefined ? harnessJson(values) : renderJsonTemplate(harness.body, values);

  const started = performance.now();
  const { text, isEventStream } = await callService(
    { url, headers, body: exactJson(body) },
    attempt,
  );
  const response = { text, durationMs: performance.now() - started };
  if (harness.target !== undefined) {
    const target = renderUrl(harness.target, attempt);
    // The headers' secrets were read for the service's origin, and go to no other.
    const request = { url: target, headers: target.origin === url.origin ? headers : {} };
    return { ...response, fetched: (await callService(request, attempt)).text };
  }
  if (harness.delivery === "egress") return response;
  return (isEventStream ? readEventStream : readReply)(harness, response);
}

export function renderUrl(template: string, { values }: Attempt): URL {
  const encode = (text: string) => encodeURIComponent(text.toWellFormed());
  return new URL(renderHarnessTemplate(template, values, encode));
}

/** Calls the user's service, and says whose fault a failure is. */
export async function callService(
  request: Pick<OutboundRequest, "headers" | "body"> & { url: URL },
  { deps, control, timeoutSec }: Attempt,
): Promise<{ text: string; isEventStream: boolean }> {
  const { status, headers, text } = await deps.outbound
    .request({
      ...request,
      signal: control.signal,
      timeoutMs: timeoutSec * 1000,
      maxBytes: limits.observationBytes,
    })
    .catch((error: unknown) => {
      throw error instanceof NotMeasured ? blamed(error) : error;
    });
  // Web frameworks send a stream as plain text, or with no type, unless they are told otherwise.
  const isEventStream =
    /^text\/event-stream/i.test(String(headers["content-type"])) ||
    /^(?:event: ?.*\r?\n)?data: ?.*\r?\n\r?\n(?:data:|event:|$)/.test(text.slice(0, 100_000));
  if (status < 300) return { text, isEventStream };
  const reason = `${request.url.origin} answered with HTTP ${status}.`;
  const said = `\n${outputTail(text)}`.trimEnd();
  if (status === 429 || status === 503)
    throw new PassingFault(reason + said, retryAfterMs(headers));
  if (status === 401 || status === 403)
    throw new NotMeasured("HARNESS_FAILED", `${reason} Check the harness's headers.${said}`);
  if (status < 400)
    throw new NotMeasured(
      "HARNESS_FAILED",
      `${reason} Redirects are not followed: use the final URL.`,
    );
  throw new HarnessFault(reason + said);
}

/** A service that was never reached has not failed the case. One that dropped the call has. */
function blamed(error: NotMeasured): NotMeasured {
  const { code, reason } = error;
  if (code === "TIMEOUT") return new HarnessFault(reason, undefined, code);
  if (!(error instanceof ConnectionBroken))
    return /sent more than/.test(reason)
      ? new HarnessFault(reason)
      : new NotMeasured("HARNESS_FAILED", reason);
  const unreached = /failed: (connect|getaddrinfo|ECONNREFUSED)/i.test(reason);
  return unreached ? new PassingFault(reason) : new HarnessFault(reason);
}
