import type { ContentOf, Ref, RegistryKind } from "@scorecast/core";

export interface EntryRef {
  /** Also the name of the field that holds it. */
  kind: "rubric" | "model" | "harness";
  ref: Ref;
}

/** The other entries that an entry's content names. A model's ref may be a raw model name. */
export function refsOf(kind: RegistryKind, content: ContentOf<RegistryKind>): EntryRef[] {
  const refs: EntryRef[] = [];
  if ("rubric" in content && typeof content.rubric === "object")
    refs.push({ kind: "rubric", ref: content.rubric });
  if (kind !== "model" && "model" in content && content.model)
    refs.push({ kind: "model", ref: content.model });
  if ("harness" in content) refs.push({ kind: "harness", ref: content.harness });
  return refs;
}
