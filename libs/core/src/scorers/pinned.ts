import type { GraderSpec } from "../graders/grader-spec.ts";
import type { Cause } from "../scores/score.ts";
import type { ContentOf, RegistryKind } from "../specs/kinds.ts";

/** An exact version with its content, so that no later change to the registry reaches a run. */
export interface Pinned<K extends RegistryKind> {
  /** Null for what is not in the registry: a raw model name, an unsaved draft. */
  versionId: string | null;
  name: string;
  version: string | null;
  content: ContentOf<K>;
}

export interface PinnedHarness extends Pinned<"harness"> {
  /** The model that it calls, or that `{{model}}` stands for. */
  model?: Pinned<"model"> | undefined;
}

export type PinKind = Exclude<RegistryKind, "dataset" | "monitor">;

/** What a scorer's ref led to. */
export type Pin<K extends PinKind = PinKind> = K extends PinKind
  ? { kind: K } & (K extends "harness" ? PinnedHarness : Pinned<K>)
  : never;

/** A grader as it is written, or a judge's ref, with `as <id>` after it to run it under that id. */
export type ScorerChoice = { grader: GraderSpec } | { judge: string };

/** The choice, and for a judge the version that it led to: null if there is none. */
export type ScorerSource =
  { grader: GraderSpec } | { judge: string; entry: Pinned<"judge"> | null };

/** A grader or a judge of any kind, with every ref fixed at an exact version. */
export interface PinnedScorer {
  source: ScorerSource;
  /** Its own metric. The names of its others start with this. */
  metric: string;
  /** Under the names that its kind gave to its refs. A ref that led nowhere has no pin. */
  pins: Record<string, Pin>;
  members: PinnedScorer[];
  /** Null: it runs wherever the case is. */
  runtime: string | null;
  /** Why it cannot run, if that was known when it was pinned. */
  unavailable: Cause | null;
}

/** A scorer and those that it holds, in the order in which they run. */
export function withMembers(scorer: PinnedScorer): PinnedScorer[] {
  return [...scorer.members, scorer];
}

/** The registered version of a judge. A grader has none. */
export function entryOf({ source }: PinnedScorer): Pinned<"judge"> | null {
  return "entry" in source ? source.entry : null;
}
