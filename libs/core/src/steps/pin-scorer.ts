import { harnessNeedsModel } from "../harness/check-harness.ts";
import { formatRef, parseSelection } from "../parsing/refs.ts";
import type {
  Pin,
  PinnedHarness,
  PinnedScorer,
  ScorerChoice,
  ScorerSource,
} from "../scorers/pinned.ts";
import type { ScorerRef } from "../scorers/scorer-kind.ts";
import { judgeMetric } from "../scores/metric-plan.ts";
import type { Cause } from "../scores/score.ts";
import type { ContentOf } from "../specs/kinds.ts";
import { configOf, kindOf } from "./scorer.ts";

/** What refs led to, by `pinKey`. */
export type PinTable = Record<string, Pin>;

export const judgeModelRef = { kind: "model", ref: null } as const;

export function pinKey({ kind, ref, provider }: ScorerRef): string {
  return `${kind} ${provider ?? ""} ${ref === null ? "" : formatRef(ref)}`;
}

export interface PinContext {
  find(ref: ScorerRef): Pin | undefined;
  /** The runtime of the run that produced the outputs. */
  producedOn?: string | undefined;
}

export function tableContext(table: PinTable): PinContext {
  return { find: (ref) => table[pinKey(ref)] };
}

/** Fixes a scorer's refs. One that leads nowhere is no error: the scorer's scores are skips. */
export function pinScorer(
  choice: ScorerChoice | ScorerSource,
  context: PinContext,
  holder?: string,
): PinnedScorer {
  const source = sourceOf(choice, context);
  const kind = kindOf(source);
  const metric = metricOf(source, holder);
  const config = kind.refs || kind.members || kind.runtime ? configOf(source) : undefined;

  const pins: PinnedScorer["pins"] = {};
  const causes: Cause[] = [];
  if ("judge" in source && !source.entry)
    causes.push(notFound({ kind: "judge", ref: parseSelection(source.judge).ref }));
  for (const [name, ref] of Object.entries(kind.refs?.(config) ?? {})) {
    const pin = ref && context.find(ref);
    if (pin) pins[name] = { ...pin };
    else if (ref) causes.push(notFound(ref));
    if (pin?.kind === "harness" && lacksModel(pin)) {
      const reason = `The harness "${pin.name}" has no model. Correct its own, or set the run's judgeModel.`;
      causes.push({ code: "MODEL_NOT_CONFIGURED", reason });
    }
  }

  // One level bounds a case's calls, and rules out a judge that holds itself.
  const held = kind.members?.(config) ?? [];
  if (holder && held.length > 0) {
    const reason = `A ${kind.id} cannot be a member of another. Name its members in its place.`;
    causes.push({ code: "UNSUPPORTED", reason });
  }
  const members = holder ? [] : held.map((member) => pinScorer(member, context, metric));
  const runtime = kind.runtime?.(config, context.producedOn) ?? null;
  return { source, metric, pins, members, runtime, unavailable: causes[0] ?? null };
}

function sourceOf(choice: ScorerChoice | ScorerSource, context: PinContext): ScorerSource {
  if ("grader" in choice || "entry" in choice) return choice;
  const entry = context.find({ kind: "judge", ref: parseSelection(choice.judge).ref });
  return { judge: choice.judge, entry: entry?.kind === "judge" ? entry : null };
}

function metricOf(source: ScorerSource, holder: string | undefined): string {
  const id =
    "judge" in source ? parseSelection(source.judge).id : (source.grader.name ?? source.grader.id);
  if (holder) return `${holder}:${id}`;
  return "judge" in source
    ? judgeMetric(id)
    : (kindOf(source).metricName?.(source.grader.name) ?? id);
}

function notFound({ kind, ref }: ScorerRef): Cause {
  const codes = { judge: "JUDGE_NOT_FOUND", rubric: "RUBRIC_NOT_FOUND" } as const;
  return {
    code: kind === "judge" || kind === "rubric" ? codes[kind] : "MODEL_NOT_CONFIGURED",
    reason:
      ref === null
        ? "The inline judge has no model. Set the run's judgeModel, or the workspace's default judge model."
        : `There is no ${kind} "${formatRef(ref)}". Register it, or correct the ref.`,
  };
}

/** The registry entries that a grader or a judge names, its members among them. */
export function scorerRefs(source: ScorerSource): ScorerRef[] {
  const [kind, config] = [kindOf(source), configOf(source)];
  const members = (kind.members?.(config) ?? []).flatMap((member): ScorerRef[] =>
    "grader" in member
      ? scorerRefs(member)
      : [{ kind: "judge", ref: parseSelection(member.judge).ref }],
  );
  return [...Object.values(kind.refs?.(config) ?? {}).flatMap((ref) => ref ?? []), ...members];
}

/** A judge that need not be registered. */
export function draftJudge(name: string, content: ContentOf<"judge">): ScorerSource {
  return { judge: name, entry: { versionId: null, name, version: null, content } };
}

export function usesModel({ content }: PinnedHarness): boolean {
  return content.kind === "model" || harnessNeedsModel(content);
}

export function lacksModel(harness: PinnedHarness): boolean {
  return usesModel(harness) && !harness.model;
}
