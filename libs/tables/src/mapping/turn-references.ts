import { type CaseSpec, scriptOf } from "@scorecast/core";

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
