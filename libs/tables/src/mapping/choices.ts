import type { CaseSpec } from "@scorecast/core";

const letterOf = (index: number) =>
  index < 26 ? String.fromCharCode(65 + index) : `${index - 25}`;

/** The place, from 0, that an answer like "1" or "1.0" names among the choices. */
export function indexIn(choices: string[], answer: string): number | undefined {
  const index = /^\s*\d+(\.0+)?\s*$/.test(answer) ? Number(answer) : Number.NaN;
  return index < Math.min(choices.length, 26) ? index : undefined;
}

/** The options join the input as "A) …", and an answer that is a letter is graded as a choice. */
export function addChoices(
  spec: CaseSpec,
  choices: string[],
  byIndex: boolean,
  report: (message: string) => void,
): void {
  const options = choices.map((choice, index) => `${letterOf(index)}) ${choice}`).join("\n");
  const last = spec.messages?.at(-1);
  if (spec.task !== undefined) spec.task += `\n\n${options}`;
  else if (last) last.content += `\n\n${options}`;
  if (spec.expected === undefined) return;
  const index = byIndex ? indexIn(choices, spec.expected) : undefined;
  if (index !== undefined) spec.expected = letterOf(index);
  const { expected } = spec;
  const isLetter = choices.some((_, index) => letterOf(index) === expected.trim().toUpperCase());
  if (isLetter && /\D/.test(expected))
    spec.graders ??= [{ id: "answer-match", config: { mode: "choice" } }];
  else if (!choices.includes(expected))
    report(`The expected answer is neither one of the choices nor the letter of one.`);
}
