import type { GraderSpec } from "../graders/grader-spec.ts";
import { formatRef, parseSelection, type Ref } from "../parsing/refs.ts";
import type { PinKind, ScorerSource } from "../scorers/pinned.ts";
import type { ContentOf, RegistryKind } from "../specs/kinds.ts";
import { draftJudge, scorerRefs } from "./pin-scorer.ts";

/** A model's ref may be a raw model name. */
export interface EntryRef {
  kind: PinKind;
  ref: Ref;
}

const namedBy = (source: ScorerSource): EntryRef[] =>
  scorerRefs(source).flatMap(({ kind, ref }) => (ref === null ? [] : { kind, ref }));

export const graderRefs = (grader: GraderSpec) => namedBy({ grader });

const refsByKind: { [K in RegistryKind]: (content: ContentOf<K>) => EntryRef[] } = {
  // Its cases are stored apart from its content. `graderRefs` reads their graders.
  dataset: () => [],
  rubric: () => [],
  model: () => [],
  harness: (harness) =>
    harness.kind === "model" && harness.model ? [{ kind: "model", ref: harness.model }] : [],
  judge: (judge) => namedBy(draftJudge("judge", judge)),
  monitor: ({ graders = [], judges = [], judgeModel }) => [
    ...graders.flatMap(graderRefs),
    ...judges.map((ref): EntryRef => ({ kind: "judge", ref: parseSelection(formatRef(ref)).ref })),
    ...(judgeModel ? [{ kind: "model", ref: judgeModel } as const] : []),
  ],
};

/** The other entries that an entry names. */
export function entryRefs<K extends RegistryKind>(kind: K, content: ContentOf<K>): EntryRef[] {
  return refsByKind[kind](content);
}
