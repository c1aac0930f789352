import { type CaseSpec, caseSpecSchema, scriptOf, taskOf } from "@scorecast/core";
import type { Mapping } from "./map-columns.ts";

/** In a conversation's row, a list of answers as long as the turns gives each turn its own. */
export function spreadReferences(spec: CaseSpec, report: (message: string) => void): void {
  const script = scriptOf(spec);
  const answers = [spec.expected ?? [], spec.alternatives ?? []].flat();
  if (script.length < 2 || answers.length < 2) return;
  if (answers.length !== script.length || script.some(({ expected }) => expected)) {
    report(
      `There are ${answers.length} expected answers for ${script.length} turns, so all of them count as answers to the last turn.`,
    );
    return;
  }
  spec.turns = script.map(({ content }, index) =>
    answers[index]?.trim() ? { content, expected: answers[index] } : content,
  );
  delete spec.expected;
  delete spec.alternatives;
}

// A column that is only called "turns" never takes the place of another input. Beside one, it counts
// only in a table of nothing but a case's fields, and only in rows whose task is their first turn.

export const mayHaveTurns = ({ task, messages }: Mapping["roles"], columns: string[]) =>
  !(task || messages) || columns.every((name) => name in caseSpecSchema.shape);

export const hasOtherTask = ({ task, turns }: CaseSpec) =>
  task !== undefined && task !== taskOf({ turns });
