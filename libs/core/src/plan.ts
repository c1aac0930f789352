import type { SimulatedUser } from "./conversations/simulated-user.ts";
import type { GraderSpec } from "./graders/grader-spec.ts";
import {
  entryOf,
  type Pin,
  type Pinned,
  type PinnedHarness,
  type PinnedScorer,
  withMembers,
} from "./scorers/index.ts";
import type { MetricPlan } from "./scores/metric-plan.ts";
import type { Cause } from "./scores/score.ts";
import type { Case } from "./specs/case.ts";
import type { RegistryKind } from "./specs/kinds.ts";
import { type PinTable, pinScorer, tableContext } from "./steps/index.ts";

/** The settings of a run that choose its scorers, in the order in which those run. */
export const stepLists = ["graders", "addGraders", "judges"] as const;

export interface PlanStep extends PinnedScorer {
  list: (typeof stepLists)[number];
}

/** The outputs that pairwise judges compare with. The run has its own copy of them. */
export interface PinnedAgainst {
  /** Where they came from. Null for recorded outputs. */
  scorecard: { id: string; name: string } | null;
  /** Equal for the same outputs on the same cases. */
  hash: string;
}

/** Everything that a scorecard's results depend on, fixed at submit. */
export interface Plan {
  dataset: Pinned<"dataset">;
  harness?: PinnedHarness | undefined;
  /** The one that the client ran by itself. It is only warned about. */
  localHarness?: PinnedHarness | undefined;
  user?: SimulatedUser | undefined;
  /** What scores every case, in order. */
  steps: PlanStep[];
  /** What the refs of the cases' own graders lead to. Null if the run's graders replace those. */
  casePins: PinTable | null;
  against?: PinnedAgainst | undefined;
  /** The metrics that must pass for a case to pass, whatever their authority. */
  required?: string[] | undefined;
  /** The model of inline judges, and of a judging harness that names none. */
  judgeModel?: Pinned<"model"> | undefined;
  metrics: MetricPlan[];
  trials: number;
  concurrency: number;
  cache: boolean;
  /** Graders and judges see outputs with their reasoning blocks. */
  keepReasoning?: boolean | undefined;
  /** A model harness's replies are cached, by trial. */
  reuseOutputs?: boolean | undefined;
  /** The run ends once its gate is settled. */
  stopEarly?: boolean | undefined;
  /** With `stopEarly`: gives the random order of its cases. */
  seed?: number | undefined;
  runtime: string;
  /** The runtime of the run that produced the outputs; absent for recorded ones. */
  producedOn?: string | undefined;
  /** The eval file's folder, and the hashes of the scripts in it that graders name. */
  dir?: string | undefined;
  fileHashes?: Record<string, string> | undefined;
  /** Set when no case can be tried at all. */
  unavailable?: Cause | undefined;
}

/** A case's own graders, which run before the plan's steps. */
export function caseScorers({ casePins }: Pick<Plan, "casePins">, item: Case): PinnedScorer[] {
  if (!casePins || !item.graders) return [];
  return item.graders.map((grader) => pinScorer({ grader }, tableContext(casePins)));
}

/** The settings that chose the plan's steps, as a run gives them. */
export function choicesOf({ steps, casePins }: Plan) {
  const graders = (list: PlanStep["list"]): GraderSpec[] =>
    steps.flatMap((step) =>
      step.list === list && "grader" in step.source ? step.source.grader : [],
    );
  return {
    graders: casePins ? undefined : graders("graders"),
    addGraders: graders("addGraders"),
    judges: steps.flatMap(({ source }) => ("judge" in source ? source.judge : [])),
  };
}

/** Everything that a plan pins, with its kind. The same version may come more than once. */
export function pinnedVersions(plan: Plan): [RegistryKind, Pinned<RegistryKind>][] {
  type Version = [RegistryKind, Pinned<RegistryKind> | null | undefined];
  const scorers = plan.steps.flatMap(withMembers);
  const pins = [plan.casePins ?? {}, ...scorers.map(({ pins }) => pins)].flatMap(Object.values);
  if (plan.user) pins.push(plan.user.player);
  const versions: Version[] = [
    ["dataset", plan.dataset],
    ["harness", plan.harness],
    ["harness", plan.localHarness],
    ["model", plan.harness?.model],
    ["model", plan.judgeModel],
    ...scorers.map((scorer): Version => ["judge", entryOf(scorer)]),
    ...pins.flatMap((pin: Pin): Version[] => [
      [pin.kind, pin],
      ["model", pin.kind === "harness" ? pin.model : null],
    ]),
  ];
  return versions.flatMap(([kind, pinned]) => (pinned ? [[kind, pinned]] : []));
}
