import {
  buildObservation,
  isRecord,
  jsonAsText,
  type Observation,
  parseExactJson,
  sentinelLine,
} from "@scorecast/core";
import { HarnessFault, type HarnessOf, type HarnessResponse } from "./attempt.ts";

/** A harness under test must keep to its delivery. A judge may also send its verdict bare. */
export type Role = "case" | "judge";

const isObservation = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && ["output", "trace", "snapshot"].some((key) => Object.hasOwn(value, key));

/** Turns a response into an observation. `pushed` is what arrived by egress. */
export function readDelivery(
  { delivery = "reference" }: HarnessOf<"command" | "http">,
  response: HarnessResponse,
  pushed: unknown,
  role: Role,
): Observation {
  const text = response.answer ?? response.text;
  const delivered = (value: unknown, fallback: string) => {
    if (role === "case") return buildObservation(value, ["observation"], fallback);
    // What a judge delivers is its verdict, or an observation that holds one.
    const wrapped = isRecord(value) && (isRecord(value.verdict) || isObservation(value));
    const fields = wrapped ? value : { output: value };
    const verdict = isRecord(fields.verdict) ? fields.verdict : undefined;
    const bare =
      "score" in fields || "criteria" in fields ? { ...fields, trace: undefined } : undefined;
    const observation = buildObservation(fields, ["observation"], fallback);
    const stated =
      verdict ?? bare ?? (delivery === "sentinel" || !wrapped ? fields.output : undefined);
    if (stated == null || stated === "") return observation;
    const output = jsonAsText(stated);
    return { ...observation, output, trace: [] };
  };

  if (delivery === "egress") return delivered(pushed, text);
  if (response.fetched !== undefined) {
    const value = parseExactJson(response.fetched);
    return isObservation(value)
      ? delivered(value, text)
      : buildObservation({ output: response.fetched });
  }
  if (delivery === "sentinel" || role === "judge") {
    const { before, after } = splitAtSentinel(text) ?? {};
    // A log line may follow JSON that is on one line.
    const firstLine = delivery === "sentinel" ? after?.split("\n", 1)[0] : undefined;
    const value = parseExactJson(after ?? "") ?? parseExactJson(firstLine ?? "");
    if (value !== undefined) return delivered(value, before ?? "");
    if (delivery === "sentinel" && after !== undefined)
      throw new HarnessFault(`What follows the line ${sentinelLine} is not JSON.`, response);
    if (role === "case") {
      const reason = `The response has no line ${sentinelLine}. Print it and then the observation as JSON, or remove "delivery".`;
      throw new HarnessFault(reason, response);
    }
  }
  const { context, trace } = response.evidence ?? {};
  // With a trace and no `answerPath`, the answer is the trace's, and not the whole reply.
  const output = trace && response.answer === undefined ? undefined : text;
  return buildObservation({ output, context: isRecord(context) ? [context] : context, trace });
}

function splitAtSentinel(text: string): { before: string; after: string } | undefined {
  const last = [...text.matchAll(/(?:^|\r?\n)::scorecast-observation::[ \t]*(?=\r?\n|$)/g)].at(-1);
  if (!last) return undefined;
  return {
    before: text.slice(0, last.index),
    after: text.slice(last.index + last[0].length).trim(),
  };
}
