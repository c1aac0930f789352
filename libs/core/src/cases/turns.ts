import { z } from "zod";
import { limits } from "../limits.ts";
import { caseField } from "./case-field.ts";

const turn = z.union([
  z.string().min(1),
  z.strictObject({ content: z.string().min(1), expected: z.string().optional() }),
]);
type Turn = z.infer<typeof turn>;

/** The user's messages, in order. */
export const turns = caseField(z.array(turn).min(1).max(limits.turns), {
  toHarness: (given) => scriptOf({ turns: given }).map(({ content }) => content),
  column: {
    wanted: 'a JSON list of the user\'s messages, each text or {"content", "expected"}',
    meaning: "The user's messages in a conversation, as a list.",
  },
});

export const eachTurn = z.boolean().optional().describe("Scores every turn of a conversation.");

export function scriptOf(item: { turns?: Turn[] | undefined }): Exclude<Turn, string>[] {
  return (item.turns ?? []).map((each) => (typeof each === "string" ? { content: each } : each));
}

/** All that a case expects, as one text. A case's own `expected` is about its last reply. */
export function expectedText(item: { expected?: string | undefined; turns?: Turn[] | undefined }) {
  const lines = scriptOf(item).flatMap(({ expected }, index) =>
    expected ? `Turn ${index + 1}: ${expected}` : [],
  );
  if (lines.length === 0) return item.expected;
  return [...lines, ...(item.expected ? [`Last turn: ${item.expected}`] : [])].join("\n");
}
