import { limits, NotMeasured, outputTail, renderHarnessTemplate } from "@scorecast/core";
import { retryAfterMs } from "../outbound/back-off.ts";
import { ConnectionBroken, type OutboundRequest } from "../outbound/create-outbound.ts";
import { type Attempt, HarnessFault, PassingFault } from "./attempt.ts";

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
