import { isRecord, jsonAsText, parseExactJson, valueAtPath } from "@scorecast/core";
import { HarnessFault, type HarnessOf, type HarnessResponse } from "./attempt.ts";

export type ReplyPaths = Pick<HarnessOf<"http">, "answerPath" | "contextPath" | "tracePath">;

export function atPath(reply: unknown, path: string | undefined): unknown {
  return path === undefined ? path : (valueAtPath(reply, path.replace(/^\$\./, "")) ?? undefined);
}

/**
 * The parts of a service's JSON reply that the harness names. Without its answer, a reply fails the
 * case. Without passages or a trace it is only short of evidence, so what needs that is skipped.
 */
export function readReply(paths: ReplyPaths, response: HarnessResponse): HarnessResponse {
  const { answerPath, contextPath, tracePath } = paths;
  if ((answerPath ?? contextPath ?? tracePath) === undefined) return response;
  const reply = parseExactJson(response.text);
  const evidence = { context: atPath(reply, contextPath), trace: atPath(reply, tracePath) };
  if (answerPath === undefined) return { ...response, evidence };
  const answer = atPath(reply, answerPath);
  if (answer === undefined) throw noAnswerAt(answerPath, reply, response);
  return { ...response, answer: jsonAsText(answer), evidence };
}

export function noAnswerAt(path: string, reply: unknown, response: HarnessResponse): HarnessFault {
  const keys = isRecord(reply)
    ? ` Its keys are: ${Object.keys(reply).slice(0, 20).join(", ")}.`
    : "";
  const problem = reply === undefined ? "is not JSON, so it has" : "has";
  return new HarnessFault(
    `The reply ${problem} nothing at "${path}".${keys} Check "answerPath".`,
    response,
  );
}
