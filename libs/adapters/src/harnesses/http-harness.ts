import { exactJson, harnessJson, renderHarnessTemplate, renderJsonTemplate } from "@scorecast/core";
import { type Attempt, type HarnessOf, type HarnessResponse, readSecret } from "./attempt.ts";
import { callService, renderUrl } from "./call-service.ts";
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
