import { scriptOf } from "../cases/turns.ts";
import type { Observation, PlayedTurn, Snapshot, TraceEvent } from "../harness/observation.ts";
import type { Case, Message } from "../specs/case.ts";
import { retrievedIds } from "./passages.ts";
import { finalAnswer } from "./render-trace.ts";
import { textWithoutReasoning } from "./without-reasoning.ts";

/** A conversation in which nothing has been said. */
export function noTurns(): Observation {
  return { output: "", trace: [], snapshot: {}, turns: [] };
}

/** The conversation with one more turn. Its output and snapshot are those of the latest reply. */
export function addTurn(before: Observation, user: string, reply: Observation): Observation {
  const earlier = before.turns ?? [];
  const { snapshot, failure, trace: given, ...own } = reply;
  const turns = [...earlier, { ...own, user, traceFrom: before.trace.length }];
  const trace = [...before.trace, ...withoutHistory(given, finalAnswer(before))];
  const passages = turns.flatMap(({ context }) => context ?? []);
  return {
    output: reply.output,
    noAnswer: reply.noAnswer,
    context: turns.some(({ context }) => context)
      ? [...new Map(passages.map((passage) => [JSON.stringify(passage), passage])).values()]
      : undefined,
    retrieved: retrievedIds(reply),
    trace,
    traceIsEmpty: trace.length === 0 && turns.some(({ traceIsEmpty }) => traceIsEmpty),
    snapshot: failure ? before.snapshot : joinSnapshots(before.snapshot, snapshot),
    durationMs: total(turns, "durationMs"),
    costUsd: total(turns, "costUsd"),
    reused: before.reused ?? reply.reused,
    failure: failure && { ...failure, reason: `Turn ${turns.length}: ${failure.reason}` },
    turns,
  };
}

/** An agent may give the whole chat as each turn's trace, which would count its tool calls again. */
function withoutHistory(trace: TraceEvent[], lastReply: string): TraceEvent[] {
  const said = [lastReply, historyText(lastReply)];
  const end = trace.findLastIndex((event, index) => {
    const next = trace[index + 1];
    const isLastReply =
      event.type === "message" && event.role === "assistant" && said.includes(event.content);
    return isLastReply && next?.type === "message" && next.role === "user";
  });
  return trace.slice(end + 1);
}

/** Each turn reports only the files that it changed itself. */
export function joinSnapshots(before: Snapshot, latest: Snapshot): Snapshot {
  if (!before.files) return latest;
  const unchanged = Object.entries(before.executable ?? {}).filter(
    ([path]) => !Object.hasOwn(latest.files ?? {}, path),
  );
  const executable = { ...Object.fromEntries(unchanged), ...latest.executable };
  return { ...latest, files: { ...before.files, ...latest.files }, executable };
}

/** Known only if it is known for every turn. */
function total(turns: PlayedTurn[], key: "durationMs" | "costUsd"): number | undefined {
  if (turns.some((turn) => turn[key] === undefined)) return undefined;
  return turns.reduce((sum, turn) => sum + (turn[key] ?? 0), 0);
}

/** Each turn as an observation of its own. Only the last has the snapshot. */
export function repliesOf({ turns = [], trace, snapshot }: Observation) {
  return turns.map(({ user, traceFrom, ...own }, index) => {
    const next = turns[index + 1];
    const reply: Observation = {
      ...own,
      trace: trace.slice(traceFrom, next?.traceFrom),
      snapshot: next ? {} : snapshot,
    };
    return { user, reply };
  });
}

/** A reply as the other side hears it. Providers refuse a message with no text. */
function historyText(reply: string): string {
  return textWithoutReasoning(reply).trim() || "(no reply)";
}

/** The turns so far, as chat messages. */
export function historyOf(conversation: Observation): Message[] {
  return repliesOf(conversation).flatMap(({ user, reply }) => [
    { role: "user", content: user },
    { role: "assistant", content: historyText(finalAnswer(reply)) },
  ]);
}

/** The turns of a chat that was recorded as a trace: each starts at a message of the user's. */
export function turnsInTrace(trace: readonly TraceEvent[], item: Case): PlayedTurn[] {
  const starts = trace.flatMap((event, traceFrom) =>
    event.type === "message" && event.role === "user" ? { user: event.content, traceFrom } : [],
  );
  // The chat before the case's first turn may have been recorded too.
  const opening = (item.turns && item.messages?.filter(({ role }) => role === "user")) ?? [];
  if (opening.every(({ content }, at) => content === starts[at]?.user))
    starts.splice(0, opening.length);
  return starts.flatMap((start, index) => {
    const own = trace.slice(start.traceFrom, starts[index + 1]?.traceFrom);
    // A chat often ends with the user's goodbye, which nobody answers.
    return own.length > 1 ? { ...start, output: finalAnswer({ output: "", trace: own }) } : [];
  });
}

export interface ChatTurn {
  user: string;
  output: string;
  expected: string | undefined;
  tools: string[];
}

/** A case as people and judges read it. Empty for what is no conversation. */
export function chatOf(item: Case, observation: Observation): ChatTurn[] {
  const turns = observation.turns ?? (item.turns && turnsInTrace(observation.trace, item));
  const script = scriptOf(item);
  return repliesOf({ ...observation, turns }).map(({ user, reply }, index) => ({
    user,
    output: finalAnswer(reply),
    expected: script[index]?.expected,
    tools: reply.trace.flatMap((event) => (event.type === "tool_call" ? event.name : [])),
  }));
}
