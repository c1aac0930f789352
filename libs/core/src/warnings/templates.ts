import { placeholdersOf } from "../harness/check-harness.ts";
import { placeholdersIn } from "../parsing/template.ts";
import type { PinnedHarness, PinnedScorer } from "../scorers/pinned.ts";
import { openScorer } from "../steps/scorer.ts";

export const harnessUses = ({ content }: PinnedHarness, placeholder: string) =>
  placeholdersOf(content).some(({ name }) => name === placeholder);

/** A command, and a service with no `body`, get the whole case. The others get their templates. */
export function sendsContext(harness: PinnedHarness): boolean {
  const { content } = harness;
  const whole =
    content.kind === "command" || (content.kind === "http" && content.body === undefined);
  return whole || harnessUses(harness, "context");
}

/** A model that is shown the case's context answers from just that. A program may look up its own. */
export const mayUseOwnContext = (harness: PinnedHarness) =>
  harness.content.kind !== "model" || !sendsContext(harness);

/** Undefined for a scorer that has no prompt. */
export function promptingOf(pinned: PinnedScorer) {
  const { kind, scorer } = openScorer(pinned);
  return kind.prompting?.(scorer);
}

export function judgesByContext(scorer: PinnedScorer): boolean {
  const { requires = [], promptTemplate = "" } = promptingOf(scorer) ?? {};
  return requires.includes("context") || promptTemplate.includes("{context}");
}

/** A value of a case that a template fills in, such as `vars.name`. */
export interface FieldUse {
  field: string;
  /** The warning for when no case has it, after "No case has…". */
  consequence: string;
}

export function fieldUses(
  harness: PinnedHarness | undefined,
  scorers: readonly PinnedScorer[],
  instructions = "",
): FieldUse[] {
  const ofUser = placeholdersIn(instructions)
    .filter((name) => name.startsWith("vars."))
    .map((field) => ({
      field,
      consequence: `The simulated user's instructions name {{${field}}}, so it cannot speak.`,
    }));
  const ofHarness = (harness ? placeholdersOf(harness.content) : []).flatMap(({ name }) => {
    if (name !== "context" && !name.startsWith("vars.")) return [];
    const effect = name === "context" ? "it is sent empty" : "the harness cannot run";
    return {
      field: name,
      consequence: `The harness "${harness?.name}" names {{${name}}}, so ${effect}.`,
    };
  });
  const ofJudges = scorers.flatMap((scorer) =>
    (
      promptingOf(scorer)?.promptTemplate?.match(/(?<=\{)(vars|metadata)\.[^{}\n]+(?=\})/g) ?? []
    ).map((field) => ({
      field,
      consequence: `The template of ${scorer.metric} names {${field}}, so the judge sees nothing there.`,
    })),
  );
  return [...ofHarness, ...ofUser, ...ofJudges];
}
