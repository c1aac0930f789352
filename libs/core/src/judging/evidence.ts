import { expectedText, scriptOf } from "../cases/turns.ts";
import type { Observation } from "../harness/observation.ts";
import type { Cause } from "../scores/score.ts";
import { shortenMiddle } from "../scores/shorten-middle.ts";
import type { Case } from "../specs/case.ts";
import { passageText } from "../traces/passages.ts";
import type { EvidenceKind, Judging } from "./judging.ts";

/** The most characters of one piece of evidence that a judge is shown. */
export const evidenceLimit = 60_000;

/** Keeps the start and the end, where a question and a conclusion usually are. */
export function shortenEvidence(text: string): string {
  return shortenMiddle(text, evidenceLimit);
}

/** What the system retrieved beats what the case supplies. Passages are numbered. */
export function contextText(item: Case, observation: Pick<Observation, "context">): string {
  const context = observation.context ?? item.context ?? "";
  if (typeof context === "string") return context;
  return context.map((passage, index) => `[${index + 1}] ${passageText(passage)}`).join("\n\n");
}

/** A case and its observation without what the rubric withholds. A trace repeats the answer. */
export function shownToJudge({ withholds }: Judging, item: Case, seen: Observation) {
  return {
    item: withholds?.includes("expected")
      ? {
          ...item,
          expected: undefined,
          alternatives: undefined,
          turns: item.turns && scriptOf(item).map(({ content }) => content),
        }
      : item,
    observation: withholds?.includes("answer")
      ? { ...seen, output: "", trace: [], turns: undefined }
      : seen,
  };
}

export function screenshotsOf({ snapshot: { screenshot } }: Observation): string[] {
  return screenshot?.startsWith("data:image/") ? [screenshot] : [];
}

const evidence: Record<EvidenceKind, [string, (item: Case, seen: Observation) => unknown]> = {
  expected: ["an expected answer", (item) => expectedText(item)?.trim()],
  context: ["a context", (item, seen) => contextText(item, seen).trim()],
  trace: ["a trace", (_, seen) => seen.trace.length],
  dom: ["the page's DOM", (_, seen) => seen.snapshot.dom?.trim()],
  screenshot: ["a screenshot", (_, seen) => screenshotsOf(seen).length],
};

/** Why a rubric does not apply to a case, if it does not. */
export function missingEvidence(
  requires: readonly EvidenceKind[],
  item: Case,
  observation: Observation,
): Cause | undefined {
  const missing = requires
    .map((kind) => evidence[kind])
    .filter(([, has]) => !has(item, observation));
  if (missing.length === 0) return undefined;
  const names = missing.map(([name]) => name).join(" and ");
  return { code: "NOT_APPLICABLE", reason: `The rubric requires ${names}, which this case lacks.` };
}
