import {
  isRecord,
  parseJsonText,
  renderHarnessTemplate,
  renderJsonTemplate,
  valueAtPath,
} from "@scorecast/core";
import {
  type Attempt,
  HarnessFault,
  type HarnessOf,
  type HarnessResponse,
  readSecret,
} from "./attempt.ts";
import { callService, renderUrl } from "./call-service.ts";

/** Line breaks and other characters that a header cannot hold are percent-encoded. */
const headerSafe = (text: string) => text.toWellFormed().replace(/[^ -~]+/gu, encodeURIComponent);

export async function callHttpHarness(
  harness: HarnessOf<"http">,
  attempt: Attempt,
): Promise<HarnessResponse> {
  const { values } = attempt;
  const { input, egressUrl } = values;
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
    harness.body === undefined ? { ...input, egressUrl } : renderJsonTemplate(harness.body, values);

  const started = performance.now();
  const text = await callService({ url, headers, body: JSON.stringify(body) }, attempt);
  const response = { text, durationMs: performance.now() - started };
  if (harness.target !== undefined) {
    const target = renderUrl(harness.target, attempt);
    // The headers' secrets were read for the service's origin, and go to no other.
    const request = { url: target, headers: target.origin === url.origin ? headers : {} };
    return { ...response, fetched: await callService(request, attempt) };
  }
  if (harness.answerPath === undefined || harness.delivery === "egress") return response;
  return { ...response, answer: answerAt(harness.answerPath, response) };
}

function answerAt(path: string, response: HarnessResponse): string {
  const reply = parseJsonText(response.text);
  const answer = valueAtPath(reply, path.replace(/^\$\./, ""));
  if (answer != null) return typeof answer === "string" ? answer : JSON.stringify(answer);
  const keys = isRecord(reply)
    ? ` Its keys are: ${Object.keys(reply).slice(0, 20).join(", ")}.`
    : "";
  const problem = reply === undefined ? "is not JSON, so it has" : "has";
  throw new HarnessFault(
    `The reply ${problem} nothing at "${path}".${keys} Check "answerPath".`,
    response,
  );
}
