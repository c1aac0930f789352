import {
  type ContentOf,
  draftJudge,
  type PinKind,
  type Ref,
  type RegistryKind,
  scorerRefs,
} from "@scorecast/core";

export interface EntryRef {
  kind: PinKind;
  ref: Ref;
}

/** The other entries that an entry's content names. A model's ref may be a raw model name. */
export function refsOf(kind: RegistryKind, content: ContentOf<RegistryKind>): EntryRef[] {
  if (kind === "judge") {
    const refs = scorerRefs(draftJudge("judge", content as ContentOf<"judge">));
    return refs.flatMap(({ kind, ref }) => (ref === null ? [] : { kind, ref }));
  }
  const model = kind === "harness" && "model" in content && content.model;
  return model ? [{ kind: "model", ref: model }] : [];
}
