import { isRecord, jsonAsText, NotMeasured, outputTail, parseExactJson } from "@scorecast/core";
import { createParser } from "eventsource-parser";
import { HarnessFault, type HarnessResponse } from "./attempt.ts";
import { atPath, noAnswerAt, type ReplyPaths } from "./read-reply.ts";

interface StreamEvent {
  name: string;
  data: string;
  json: unknown;
}

/** Where OpenAI's two APIs, Anthropic's and the AI SDK put each piece of an answer. */
const usualPieces: { type?: RegExp; path: string }[] = [
  { path: "choices.0.delta.content" },
  { path: "choices.0.text" },
  { type: /^content_block_delta$/, path: "delta.text" },
  { type: /^(response\.output_text\.delta|text-delta)$/, path: "delta" },
];

const streamedCalls = "choices.0.delta.tool_calls";

/** A reply of server-sent events. Its answer is the pieces that they carry, joined. */
export function readEventStream(paths: ReplyPaths, response: HarnessResponse): HarnessResponse {
  const events = eventsIn(response.text);
  const failure = events.find(
    ({ name, json }) =>
      name === "error" ||
      /^(error|response\.failed)$/.test(String(atPath(json, "type"))) ||
      atPath(json, "error"),
  );
  if (failure)
    throw new HarnessFault(`The stream reported an error.\n${outputTail(failure.data)}`, response);

  const valuesAt = (path: string | undefined) =>
    events.map(({ json }) => atPath(json, path)).filter((value) => value !== undefined);
  const listAt = (path: string | undefined) => {
    const values = valuesAt(path);
    return values.length > 0 ? values.flat() : undefined;
  };
  const { answerPath, contextPath, tracePath } = paths;
  const calls = joinedCalls(listAt(streamedCalls) ?? []);
  // A reply that only calls tools has no text.
  const textPath = answerPath ?? (calls.length > 0 ? "choices.0.delta.content" : undefined);
  const pieces = textPath === undefined ? piecesOf(events) : valuesAt(textPath);
  if (answerPath !== undefined && pieces.length + calls.length === 0)
    throw noAnswerAt(answerPath, events.findLast(({ json }) => isRecord(json))?.json, response);
  return {
    ...response,
    answer: joined(pieces.map(jsonAsText)),
    evidence: {
      context: listAt(contextPath),
      trace: tracePath === streamedCalls ? calls : listAt(tracePath),
    },
  };
}

/** OpenAI sends a call's name once, and then its arguments in pieces under the same index. */
function joinedCalls(parts: unknown[]) {
  const calls: { index: unknown; id: unknown; name: unknown; arguments: string }[] = [];
  for (const part of parts) {
    const [index, id, name] = ["index", "id", "function.name"].map((path) => atPath(part, path));
    if (name) calls.push({ index, id, name, arguments: "" });
    const call = calls.findLast((each) => each.index === index);
    if (call) call.arguments += jsonAsText(atPath(part, "function.arguments") ?? "");
  }
  return calls.map(({ index: _, ...call }) => ({
    type: "tool_call",
    ...call,
    arguments: call.arguments || {},
  }));
}

/** Some services send all the text so far in each event, or all of it once more in the last. */
function joined(pieces: string[]): string {
  const texts = pieces.filter(Boolean);
  const [last = "", earlier] = [texts.at(-1), texts.slice(0, -1)];
  const grows = last !== texts[0] && earlier.every((text, at) => texts[at + 1]?.startsWith(text));
  return earlier.length > 1 && (grows || earlier.join("") === last) ? last : texts.join("");
}

function eventsIn(text: string): StreamEvent[] {
  const events: StreamEvent[] = [];
  const parser = createParser({
    onEvent({ event: name = "message", data }) {
      if (data !== "[DONE]" && !/^(ping|heartbeat|keep-?alive)$/.test(name))
        events.push({ name, data, json: parseExactJson(data) });
    },
  });
  // Many services leave out the blank line after their last event.
  parser.feed(`${text}\n\n`);
  return events;
}

function piecesOf(events: StreamEvent[]): unknown[] {
  const usual = events.flatMap(({ json }) =>
    usualPieces
      .filter(({ type }) => type?.test(String(atPath(json, "type"))) ?? true)
      .map(({ path }) => atPath(json, path))
      .filter((piece) => typeof piece === "string"),
  );
  if (usual.length > 0) return usual;

  const said = events.filter(({ name }) => !/^(start|done|end|close)$/.test(name));
  const names = new Set(said.map(({ name }) => name));
  const object = said.find(({ json }) => isRecord(json) && Object.keys(json).length > 0);
  if (object || names.size > 1) {
    const sample = (object ?? said[0])?.data.slice(0, 200);
    throw new NotMeasured(
      "HARNESS_FAILED",
      `The reply is an event stream, and it is not clear which part is the answer. Send JSON events, and set "answerPath" to the place of the text in each. One event is: ${sample}`,
    );
  }
  const quoted = said.every(({ json }) => typeof json === "string");
  return said.map(({ data, json }) => (quoted ? json : data));
}
