import { hashGraderFile } from "@scorecast/adapters";
import {
  checkRequired,
  formatRef,
  type GraderSpec,
  InvalidSpec,
  idSchema,
  type MetricPlan,
  openScorer,
  type PinnedScorer,
  type Plan,
  type PlanStep,
  parseSelection,
  parseSpec,
  type RunSpec,
  requiredProblem,
  scorerMetrics,
  stepLists,
  withMembers,
} from "@scorecast/core";
import { GraderDeadline } from "../steps/grader-deadline.ts";
import type { Pinner } from "./pinner.ts";
import { ScorerPinner } from "./scorer-pinner.ts";

export type Grading = Pick<
  Plan,
  "steps" | "casePins" | "required" | "judgeModel" | "metrics" | "fileHashes"
>;

export interface GradingRequest
  extends Pick<RunSpec, PlanStep["list"] | "required" | "judgeModel" | "dir"> {
  producedOn?: string | undefined;
  /** The distinct lists of graders that the run's cases bring. */
  defaults: GraderSpec[][];
  /** The same for the whole dataset, of which a run with a limit takes only the first cases. */
  allDefaults(): Promise<GraderSpec[][]>;
  /** For a retry: the parent's grading, whose pins hold wherever they resolved. */
  earlier?: Grading | undefined;
}

/** With the path of the setting that chose it. */
type Placed = { scorer: PinnedScorer; path: string };

/** Pins a run's scorers, and works out its metrics. `scorers` has those of its cases too. */
export async function pinGrading(
  pinner: Pinner,
  request: GradingRequest,
): Promise<Grading & { scorers: PinnedScorer[] }> {
  const { earlier, judgeModel } = request;
  const pins = new ScorerPinner(pinner, request.producedOn, earlier?.casePins ?? {});
  if (earlier?.judgeModel) pins.judgeModel = earlier.judgeModel;
  else if (judgeModel) pins.judgeModel = await pinner.model(judgeModel);

  const ofCases: Placed[][] = [];
  for (const graders of request.defaults) {
    const own: Placed[] = [];
    for (const grader of graders) own.push({ scorer: await pins.pin({ grader }), path: "dataset" });
    ofCases.push(own);
  }
  const casePins = request.graders ? null : pins.table;

  const ofRun: (Placed & { scorer: PlanStep })[] = [];
  for (const list of stepLists) {
    const choices =
      list === "judges"
        ? request.judges?.map((ref) => ({ judge: formatRef(ref) }))
        : request[list]?.map((grader) => ({ grader }));
    for (const [index, choice] of (choices ?? []).entries()) {
      if ("judge" in choice) parseSpec(idSchema, parseSelection(choice.judge).id, [list, index]);
      const kept = earlier?.steps[ofRun.length];
      const scorer = await (kept ? pins.repin(kept) : pins.pin(choice));
      ofRun.push({ scorer: { ...scorer, list }, path: `${list}[${index}]` });
    }
  }

  const placed = [...ofCases.flat(), ...ofRun];
  const deadline = new GraderDeadline(pinner.workspaceId);
  for (const each of placed) await requireUsable(each, deadline);
  const metrics = planMetrics(ofCases, ofRun);
  checkRequired(request.required ?? [], await requirable(pinner, request, metrics));
  const scorers = placed.flatMap(({ scorer }) => withMembers(scorer));
  return {
    steps: ofRun.map(({ scorer }) => scorer),
    casePins,
    judgeModel: pins.judgeModel,
    required: request.required?.length ? [...new Set(request.required)] : undefined,
    metrics,
    fileHashes: earlier?.fileHashes ?? (await hashFiles(scorers, request.dir)),
    scorers,
  };
}

/** A run with a limit may require a metric that only the cases past it have. */
async function requirable(
  pinner: Pinner,
  { required = [], allDefaults }: GradingRequest,
  metrics: MetricPlan[],
): Promise<MetricPlan[]> {
  if (!required.some((name) => requiredProblem(name, metrics))) return metrics;
  const pins = new ScorerPinner(pinner);
  const all = new Map(metrics.map((plan) => [plan.metric, plan]));
  for (const grader of (await allDefaults()).flat())
    for (const plan of scorerMetrics(await pins.pin({ grader })))
      if (!all.has(plan.metric)) all.set(plan.metric, plan);
  return [...all.values()];
}

/** Refused now, or the agent would be paid for outputs that no grader can score. */
async function requireUsable({ scorer, path }: Placed, deadline: GraderDeadline): Promise<void> {
  const problem = await deadline.problemOf(scorer);
  if (!problem) return;
  throw path === "dataset"
    ? InvalidSpec.at(path, `A case's grader "${scorer.metric}": ${problem.message}`)
    : InvalidSpec.at(`${path}.${problem.path}`, problem.message);
}

function planMetrics(ofCases: Placed[][], ofRun: Placed[]): MetricPlan[] {
  for (const own of [[], ...ofCases]) requireDistinct([...own, ...ofRun]);
  const metrics = new Map<string, MetricPlan>();
  for (const plan of [...ofCases.flat(), ...ofRun].flatMap(({ scorer }) => scorerMetrics(scorer))) {
    // Cases may use one name for different graders, whose scores only add up as numbers.
    const known = metrics.get(plan.metric) ?? plan;
    metrics.set(plan.metric, {
      ...known,
      kind: known.kind === plan.kind ? known.kind : "NUMERIC",
      authority: known.authority === "none" ? plan.authority : known.authority,
    });
  }
  if (metrics.size > 0) return [...metrics.values()];
  throw InvalidSpec.at(
    "graders",
    "There is nothing to score: the run has no graders and no judges, and the cases have no graders of their own. Add a grader, such as { id: answer-match }.",
  );
}

function requireDistinct(ofOneCase: Placed[]): void {
  const seen = new Set<string>();
  for (const { scorer, path } of ofOneCase) {
    for (const { metric } of scorerMetrics(scorer)) {
      if (seen.size < seen.add(metric).size) continue;
      throw InvalidSpec.at(
        path,
        "judge" in scorer.source
          ? `Two judges would share the metric "${metric}". Run one under another id: "${parseSelection(scorer.source.judge).ref} as other".`
          : `Two graders would share the metric "${metric}". Give one a "name".`,
      );
    }
  }
}

async function hashFiles(
  scorers: PinnedScorer[],
  dir: string | undefined,
): Promise<Record<string, string> | undefined> {
  if (dir === undefined) return undefined;
  const files = scorers
    .map(openScorer)
    .flatMap(({ kind, scorer }) => kind.files?.(scorer.config) ?? []);
  const hashes = new Map<string, string>();
  for (const file of new Set(files)) {
    const hash = await hashGraderFile(dir, file);
    if (hash !== undefined) hashes.set(file, hash);
  }
  return Object.fromEntries(hashes);
}
