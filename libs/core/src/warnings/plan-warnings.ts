import type { Plan } from "../plan.ts";
import type { PinnedScorer } from "../scorers/pinned.ts";
import { countOf } from "../statistics/format.ts";
import { type FieldUse, promptingOf, sendsContext } from "./templates.ts";

/** What a run's cases hold, as far as the warnings ask. */
export interface CaseSurvey {
  /** Those that have graders of their own that the run's `graders` leave out, and some of these. */
  replaced: { cases: number; graders: string[] };
  /** Those that have the grader `unsupported`. */
  unsupported: number;
  /** The rest is of the first cases only. Null if those are all. */
  firstCases: number | null;
  /** Of the fields that were asked about, those that no case has. */
  absent: string[];
  hasContext: boolean;
  /** The id of a case whose task or var is a `file://` address. */
  namesFile: string | null;
  /** The id of a case that release 0.1.0 imported without some of its assertions. */
  lostAssertions: string | null;
}

const fileRemedy =
  "Scorecast sends that text as it is, and reads no file. Put the file's text in its place.";

/** Each way in which a run would check less than it was asked to, or something else. */
export function planWarnings(
  { harness, casePins }: Pick<Plan, "harness" | "casePins">,
  scorers: readonly PinnedScorer[],
  uses: readonly FieldUse[],
  survey: CaseSurvey,
): string[] {
  const { replaced, unsupported, firstCases } = survey;
  const noCase = firstCases ? `None of the first ${countOf(firstCases, "case")}` : "No case";
  return [
    replaced.cases > 0 &&
      `"run.graders" replaces the checks that ${countOf(replaced.cases, "case")} brought (${replaced.graders.join(", ")}), so those are not made. To keep them, write "addGraders" in place of "graders".`,
    casePins &&
      unsupported > 0 &&
      `An imported check cannot be made on ${countOf(unsupported, "case")}. It is skipped as UNSUPPORTED, so those cases cannot pass, and coverage fails a gate.`,
    survey.lostAssertions !== null &&
      `Cases such as "${survey.lostAssertions}" have assertions that nothing checks (metadata.unmappedAssertions). Import their table again, so that these count against coverage.`,
    ...uses
      .filter(({ field }) => survey.absent.includes(field))
      .map(
        ({ field, consequence }) =>
          `${noCase} has ${field}. ${consequence} Correct the name, or add it to the cases.`,
      ),
    harness &&
      survey.hasContext &&
      !sendsContext(harness) &&
      `The cases have a context, which the harness "${harness.name}" never sends. Add {{context}} to its ${harness.content.kind === "model" ? "prompt" : "body"}, unless it is to answer without it.`,
    ...promptsOf(harness, scorers)
      .filter(([, text]) => /^\s*file:\/\//i.test(text ?? ""))
      .map(([place]) => `${place} is a file:// address. ${fileRemedy}`),
    survey.namesFile !== null &&
      `The task or a var of cases such as "${survey.namesFile}" is a file:// address. ${fileRemedy}`,
  ].filter((warning) => typeof warning === "string");
}

function promptsOf(harness: Plan["harness"], scorers: readonly PinnedScorer[]) {
  type Prompt = [place: string, text: string | undefined];
  const model = harness?.content.kind === "model" ? harness.content : undefined;
  const prompts: Prompt[] = [
    [`The prompt of the harness "${harness?.name}"`, model?.prompt],
    [`The system prompt of the harness "${harness?.name}"`, model?.system],
  ];
  return prompts.concat(
    scorers.map((scorer): Prompt => [`The rubric of ${scorer.metric}`, promptingOf(scorer)?.text]),
  );
}
