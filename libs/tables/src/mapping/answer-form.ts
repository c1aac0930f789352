import type { RawRow } from "../formats/format.ts";
import { isScalar, toText } from "../written.ts";
import { chatOf, closingAnswer, isMessageList, toMessages } from "./chat.ts";
import { indexIn } from "./choices.ts";
import { filledAt, labelOf } from "./column.ts";
import type { Mapping } from "./map-columns.ts";
import { textListOf } from "./shapes.ts";

/** Where a table gives its expected answers other than as text in a column. */
export interface AnswerForm {
  kind: "index" | "last message";
  /** How the mapping shows it, once a row is known to have it. */
  shown?: string;
  warning?: string;
}

export function answerForm(roles: Mapping["roles"], sample: RawRow[]): AnswerForm | undefined {
  return roles.expected ? byIndex(roles, sample) : byLastMessage(roles, sample);
}

function byIndex(
  { expected, choices }: Mapping["roles"],
  sample: RawRow[],
): AnswerForm | undefined {
  if (!expected || !choices) return undefined;
  const rows = sample.flatMap((row) => {
    const [answer, options] = [filledAt(row, expected), filledAt(row, choices)];
    if (answer === undefined || options === undefined) return [];
    const texts =
      textListOf(options) ??
      toText(options)
        .split(",")
        .map((text) => text.trim());
    // In JSON, the number 1 is not the choice "1".
    const sameType = !Array.isArray(options) || typeof options[0] === typeof answer;
    const isIndex = isScalar(answer) && indexIn(texts, toText(answer)) !== undefined;
    return [{ isIndex, isChoice: sameType && texts.includes(toText(answer)) }];
  });
  if (!rows.every(({ isIndex }) => isIndex) || rows.every(({ isChoice }) => isChoice))
    return undefined;
  return { kind: "index", shown: `${labelOf(expected)} (an index of the choices, from 0)` };
}

function byLastMessage({ task, messages, output }: Mapping["roles"], sample: RawRow[]): AnswerForm {
  const rows = sample.flatMap((row) => {
    const input = filledAt(row, task);
    if (input !== undefined && !isMessageList(input)) return [];
    const answer = closingAnswer(
      toMessages(chatOf(input ?? filledAt(row, messages)) ?? [], () => {}),
    );
    const column = input ? task : messages;
    return answer && column ? [{ column, isOutput: answer === filledAt(row, output) }] : [];
  });
  const [first] = rows;
  if (!first) return { kind: "last message" };
  return {
    kind: "last message",
    shown: `${labelOf(first.column)} (the last assistant message)`,
    ...(rows.every(({ isOutput }) => isOutput) && {
      warning:
        "Each output is the same as the last assistant message, which is taken as the expected answer. " +
        'If the messages only record that output, say so with "fields", as in fields: { expected: null }.',
    }),
  };
}
