import type { RawRow } from "../formats/format.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { isScalar } from "../written.ts";
import { chatOf } from "./chat.ts";
import { type Column, filledAt, plainName } from "./column.ts";
import { answersOf } from "./expected.ts";

const anything = () => true;

/**
 * The names that Ragas, DeepEval, ShareGPT and SQuAD use, in order of preference. They came after
 * 0.1.0, so they only fill a role that no other column has, and are never refused as rivals.
 */
const laterNames = {
  task: { names: ["userinput"], fits: isScalar },
  messages: { names: ["conversations", "conversation"], fits: (value: unknown) => !!chatOf(value) },
  expected: {
    names: ["expectedoutput", "answers"],
    fits: (value: unknown, name: string) =>
      plainName(name) !== "answers" || answersOf(parseEmbedded(value)) !== undefined,
  },
  context: { names: ["retrievedcontexts", "retrievalcontext"], fits: anything },
  output: { names: ["actualoutput"], fits: anything },
};

export const allLaterNames = Object.values(laterNames).flatMap(({ names }) => names);

/** `free` gives the columns of those names that have no role yet. */
export function laterColumn(
  role: keyof typeof laterNames,
  free: (names: string[]) => string[],
  sample: RawRow[],
): Column | undefined {
  const { names, fits } = laterNames[role];
  return names
    .flatMap((name) => free([name]))
    .map((name) => ({ name, path: [], tentative: true }))
    .find((column) => {
      const filled = sample.map((row) => filledAt(row, column)).filter((v) => v !== undefined);
      return filled.length > 0 && filled.every((value) => fits(value, column.name));
    });
}
