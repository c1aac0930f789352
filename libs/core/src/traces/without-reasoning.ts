import type { Observation } from "../harness/observation.ts";
import { parseJsonText } from "../json.ts";

/** The names under which models write their reasoning, in angle or square brackets. */
export const reasoningTags = "think|thinking|thought|reasoning|scratchpad|seed:think";

const landmark = new RegExp(`\`\`\`|[<[](/?)(${reasoningTags})[>\\]]`, "gi");

/** Some models open and close their reasoning with tokens of their own, which a server may pass on. */
const ownTokens: [opens: RegExp, closes: RegExp][] = [
  [
    /^\s*(?:<\|start\|>assistant)?<\|channel\|>analysis/,
    /<\|channel\|>final[^\n]{0,40}?<\|message\|>/,
  ],
  [/^analysis(?=[A-Z])/, /assistantfinal/],
  [/^\s*<\|channel>thought/, /<channel\|>/],
  [/^\s*◁think▷/, /◁\/think▷/],
  [/^\s*<\|begin_of_thought\|>/, /<\|end_of_thought\|>\s*(?:<\|begin_of_solution\|>)?/],
  [/^\s*<\|START_THINKING\|>/, /<\|END_THINKING\|>\s*(?:<\|START_RESPONSE\|>)?/],
];

export function afterOwnTokens(text: string): string {
  const [, closes] = ownTokens.find(([opens]) => opens.test(text)) ?? [];
  if (!closes) return text;
  const end = closes.exec(text);
  // With no end it was cut off, unless it merely starts with a word such as "analysisId".
  if (!end) return text.startsWith("analysis") ? text : "";
  const said = text.slice(end.index + end[0].length).trim();
  return said.replace(/<\|(?:return|end|end_of_solution|END_RESPONSE)\|>$/, "").trim();
}

/** What a model said, less its reasoning blocks. Text with none comes back as it is. */
export function textWithoutReasoning(reply: string): string {
  const text = afterOwnTokens(reply);
  let said = "";
  let from = 0;
  let fenced = false;
  let shown: number | undefined;
  landmark.lastIndex = 0;
  for (let match = landmark.exec(text); match; match = landmark.exec(text)) {
    const { index, 0: mark, 1: closes, 2: tag } = match;
    const before = text.slice(Math.max(from, index - 40), index);
    if (!tag) {
      fenced = !fenced;
    } else if (closes) {
      // Some chat templates open the block in the prompt, so that the reply only closes it.
      const endsLine = /^[ \t]*\r?\n/.test(text.slice(landmark.lastIndex, landmark.lastIndex + 40));
      const quoted = !endsLine && /[ `"']$/.test(before);
      if (fenced || quoted) continue;
      if (shown === undefined) {
        if (from === 0 && /think/i.test(tag)) from = landmark.lastIndex;
      } else if (endsLine || landmark.lastIndex === text.length) {
        // No sentence goes on after it, so it was a block after all.
        said += text.slice(from, shown);
        from = landmark.lastIndex;
      }
      shown = undefined;
    } else if (fenced || !/(^|[\n>.!?:。！？])[ \t]*$/.test(before)) {
      // In mid-sentence or in a code block, a tag is being shown, not opened.
      if (!fenced) shown = index;
    } else {
      shown = undefined;
      const closing = new RegExp(`[<[]/${tag}[>\\]]`, "gi");
      closing.lastIndex = index;
      const closed = closing.test(text);
      const head = said + text.slice(from, index);
      // A reply that was cut off while it reasoned has no answer. Elsewhere a lone tag is text.
      if (!closed && (head.trim() !== "" || mark.startsWith("["))) break;
      said = head;
      from = landmark.lastIndex = closed ? closing.lastIndex : text.length;
    }
  }
  // In a JSON document, a tag can only be part of a string.
  if (from === 0 || parseJsonText(text) !== undefined) return text;
  return (said + text.slice(from)).trim();
}

const known = new WeakMap<Observation, Observation>();

/** What graders and judges see. One observation always gives the same object. */
export function withoutReasoning(observation: Observation): Observation {
  const seen = known.get(observation) ?? {
    ...observation,
    output: textWithoutReasoning(observation.output),
    turns: observation.turns?.map((turn) => ({
      ...turn,
      output: textWithoutReasoning(turn.output),
    })),
    trace: observation.trace.map((event) =>
      event.type === "message" && event.role === "assistant"
        ? { ...event, content: textWithoutReasoning(event.content) }
        : event,
    ),
  };
  known.set(observation, seen);
  return seen;
}
