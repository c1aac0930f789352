import { normalizeVersion, parseRef, parseSelection, type Ref } from "../parsing/refs.ts";
import type { Plan } from "../plan.ts";
import {
  entryOf,
  type PinKind,
  type Pinned,
  type PinnedScorer,
  withMembers,
} from "../scorers/pinned.ts";
import type { RegistryKind } from "../specs/kinds.ts";
import { openScorer } from "../steps/scorer.ts";

/** What a started monitor scores with, at exact versions. */
export type MonitorPlan = Pick<
  Plan,
  "steps" | "required" | "judgeModel" | "keepReasoning" | "dir" | "fileHashes"
>;

export function namesTag(ref: Ref): boolean {
  const { selector } = parseRef(ref);
  return selector !== undefined && normalizeVersion(selector) === null;
}

export interface PinnedRef {
  kind: PinKind;
  /** Null stands for the judge model. */
  ref: Ref | null;
  pinned: Pinned<RegistryKind> | null | undefined;
}

/** Each entry that a scorer or its members name, and the version that it led to. */
export function pinnedRefs(step: PinnedScorer): PinnedRef[] {
  return withMembers(step).flatMap((each): PinnedRef[] => {
    const { kind, scorer } = openScorer(each);
    const named = Object.entries(kind.refs?.(scorer.config) ?? {}).flatMap(([name, ref]) =>
      ref ? { ...ref, pinned: each.pins[name] } : [],
    );
    if (!("judge" in each.source)) return named;
    const { ref } = parseSelection(each.source.judge);
    return [{ kind: "judge", ref, pinned: entryOf(each) }, ...named];
  });
}

/** Such as `judge quality@1.2.0`. */
export function versionNames({ steps }: MonitorPlan): string[] {
  const names = steps
    .flatMap(pinnedRefs)
    .flatMap(({ kind, pinned }) =>
      pinned ? `${kind} ${pinned.name}${pinned.version ? `@${pinned.version}` : ""}` : [],
    );
  return [...new Set(names)];
}
