import type { GraderSpec } from "./graders/grader-spec.ts";
import type { MetricPlan } from "./scores/metric-plan.ts";
import type { Cause } from "./scores/score.ts";
import type { JudgingFields } from "./specs/judge.ts";
import type { ContentOf, RegistryKind } from "./specs/kinds.ts";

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

export interface PinnedJudge {
  /** The id in its metrics: the alias, else the judge's own. */
  id: string;
  /** As it was selected; null for an inline judge or a draft. */
  ref: string | null;
  /** Absent for an inline judge, and for one that was not found. */
  entry?: Pinned<"judge"> | undefined;
  judging: JudgingFields;
  rubric?: Pinned<"rubric"> | undefined;
  model?: Pinned<"model"> | undefined;
  harness?: PinnedHarness | undefined;
  /** Where a harness judge runs. */
  runtime?: string | undefined;
  /** Set when it was already known at submit that it cannot run. */
  unavailable?: Cause | undefined;
}

/** Everything that a scorecard's results depend on, fixed at submit. */
export interface Plan {
  dataset: Pinned<"dataset">;
  harness?: PinnedHarness | undefined;
  /** Null: each case's own graders. */
  graders: GraderSpec[] | null;
  /** Run after those, on every case. */
  addGraders?: GraderSpec[] | undefined;
  /** The metrics that must pass for a case to pass, whatever their authority. */
  required?: string[] | undefined;
  judges: PinnedJudge[];
  /** The model of inline judges, and the rubrics that they refer to, by ref. */
  judgeModel?: Pinned<"model"> | undefined;
  inlineRubrics: Record<string, Pinned<"rubric">>;
  metrics: MetricPlan[];
  trials: number;
  concurrency: number;
  cache: boolean;
  /** Graders and judges see outputs with their reasoning blocks. */
  keepReasoning?: boolean | undefined;
  runtime: string;
  /** The runtime of the run that produced the outputs; absent for recorded ones. */
  producedOn?: string | undefined;
  /** The eval file's folder, and the hashes of the scripts in it that graders name. */
  dir?: string | undefined;
  fileHashes?: Record<string, string> | undefined;
  /** Set when no case can be tried at all. */
  unavailable?: Cause | undefined;
}

/** The graders of one case, in order. Without a case, those that the run gives to every case. */
export function gradersOf(
  plan: Pick<Plan, "graders" | "addGraders">,
  item?: { graders?: GraderSpec[] | undefined },
): GraderSpec[] {
  return [...(plan.graders ?? item?.graders ?? []), ...(plan.addGraders ?? [])];
}

/** Everything that a plan pins, with its kind. The same version may come more than once. */
export function pinnedVersions(plan: Plan): [RegistryKind, Pinned<RegistryKind>][] {
  type Pin = [RegistryKind, Pinned<RegistryKind> | undefined];
  const withModel = (harness: PinnedHarness | undefined): Pin[] => [
    ["harness", harness],
    ["model", harness?.model],
  ];
  const pins: Pin[] = [
    ["dataset", plan.dataset],
    ...withModel(plan.harness),
    ["model", plan.judgeModel],
    ...Object.values(plan.inlineRubrics).map((rubric): Pin => ["rubric", rubric]),
    ...plan.judges.flatMap(({ entry, rubric, model, harness }): Pin[] => [
      ["judge", entry],
      ["rubric", rubric],
      ["model", model],
      ...withModel(harness),
    ]),
  ];
  return pins.flatMap(([kind, pinned]) => (pinned ? [[kind, pinned]] : []));
}
