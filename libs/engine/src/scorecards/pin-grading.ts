import { hashGraderFile } from "@scorecast/adapters";
import {
  checkRequired,
  formatRef,
  type GraderSpec,
  graderFiles,
  graderMetricPlans,
  graderProblem,
  gradersOf,
  InvalidSpec,
  idSchema,
  inlineJudgeSchema,
  judgeMetricPlans,
  type MetricPlan,
  type PinnedJudge,
  type Plan,
  parseSpec,
  type RunSpec,
} from "@scorecast/core";
import { type InlinePins, inlineJudge, isInlineJudge } from "./inline-judge.ts";
import { type Pinner, parseSelection } from "./pinner.ts";

export type Grading = Pick<
  Plan,
  | "graders"
  | "addGraders"
  | "required"
  | "judges"
  | "judgeModel"
  | "inlineRubrics"
  | "metrics"
  | "fileHashes"
>;

export interface GradingRequest
  extends Pick<RunSpec, "graders" | "addGraders" | "required" | "judges" | "judgeModel" | "dir"> {
  producedOn?: string | undefined;
  /** The distinct default plans of the run's cases. */
  defaults: GraderSpec[][];
  /** For a retry: the parent's grading, whose pins hold wherever they resolved. */
  earlier?: Grading | undefined;
}

/** Pins the graders and judges of a run, and works out its metrics. */
export async function pinGrading(
  pinner: Pinner,
  request: GradingRequest,
): Promise<Grading & { inlineJudges: PinnedJudge[] }> {
  const { earlier, producedOn } = request;
  const addGraders = request.addGraders?.length ? request.addGraders : undefined;
  const ownLists = request.graders ? [request.graders] : request.defaults;
  const graders = [...ownLists.flat(), ...(addGraders ?? [])];
  await requireUsable(ownLists.flat(), request.graders ? "graders" : "dataset");
  await requireUsable(addGraders ?? [], "addGraders");
  const inline = await pinInline(pinner, request, graders);

  const judges: PinnedJudge[] = [];
  for (const [index, ref] of (request.judges ?? []).entries()) {
    parseSpec(idSchema, parseSelection(formatRef(ref)).id, ["judges", index]);
    const kept = earlier?.judges[index];
    const setting = { producedOn, judgeModel: inline.judgeModel };
    judges.push(kept && !kept.unavailable ? kept : await pinner.judge(formatRef(ref), setting));
  }

  const metrics = planMetrics(
    ownLists,
    addGraders,
    judges,
    inline,
    request.graders ? "graders" : "dataset",
  );
  if (metrics.length === 0) {
    throw InvalidSpec.at(
      "graders",
      "There is nothing to score: the run has no graders and no judges, and the cases have no graders of their own. Add a grader, such as { id: answer-match }.",
    );
  }
  checkRequired(request.required ?? [], metrics);
  return {
    ...inline,
    graders: request.graders ?? null,
    addGraders,
    required: request.required?.length ? [...new Set(request.required)] : undefined,
    judges,
    metrics,
    inlineJudges: graders.filter(isInlineJudge).map((grader) => inlineJudge(grader, inline)),
    fileHashes: earlier?.fileHashes ?? (await hashFiles(graders, request.dir)),
  };
}

/** Refused now, or the agent would be paid for outputs that no grader can score. */
async function requireUsable(
  graders: GraderSpec[],
  source: "graders" | "addGraders" | "dataset",
): Promise<void> {
  for (const [index, grader] of graders.entries()) {
    const problem = await graderProblem(grader);
    if (!problem) continue;
    throw source !== "dataset"
      ? InvalidSpec.at(`${source}[${index}].${problem.path}`, problem.message)
      : InvalidSpec.at(source, `A case's grader "${grader.name ?? grader.id}": ${problem.message}`);
  }
}

async function pinInline(
  pinner: Pinner,
  request: GradingRequest,
  graders: GraderSpec[],
): Promise<InlinePins> {
  const inlineGraders = graders.filter(isInlineJudge);
  let judgeModel = request.earlier?.judgeModel;
  if (request.judgeModel) judgeModel ??= await pinner.model(request.judgeModel);
  else if (inlineGraders.length > 0) judgeModel ??= await pinner.defaultJudgeModel();

  const rubrics = new Map(Object.entries(request.earlier?.inlineRubrics ?? {}));
  for (const { config } of inlineGraders) {
    const { rubric } = inlineJudgeSchema.parse(config ?? {});
    if (typeof rubric !== "object" || rubrics.has(formatRef(rubric))) continue;
    const found = await pinner.find("rubric", rubric);
    if (found) rubrics.set(formatRef(rubric), found);
  }
  return { judgeModel, inlineRubrics: Object.fromEntries(rubrics) };
}

function planMetrics(
  ownLists: GraderSpec[][],
  addGraders: GraderSpec[] | undefined,
  judges: PinnedJudge[],
  inline: InlinePins,
  source: "graders" | "dataset",
): MetricPlan[] {
  const ofGraders = new Map<string, MetricPlan>();
  for (const own of ownLists.length > 0 ? ownLists : [[]]) {
    const seen = new Set<string>();
    for (const [index, grader] of gradersOf({ graders: own, addGraders }).entries()) {
      const plans = isInlineJudge(grader)
        ? judgeMetricPlans(inlineJudge(grader, inline))
        : graderMetricPlans(grader);
      for (const plan of plans) {
        if (seen.has(plan.metric)) {
          const ownPath = source === "graders" ? `graders[${index}]` : source;
          throw InvalidSpec.at(
            index < own.length ? ownPath : `addGraders[${index - own.length}]`,
            `Two graders would share the metric "${plan.metric}". Give one a "name".`,
          );
        }
        seen.add(plan.metric);
        // Cases may use one name for different graders, whose scores only add up as numbers.
        const known = ofGraders.get(plan.metric) ?? plan;
        ofGraders.set(
          plan.metric,
          known.kind === plan.kind ? known : { ...known, kind: "NUMERIC" },
        );
      }
    }
  }

  const metrics = [...ofGraders.values()];
  for (const [index, judge] of judges.entries()) {
    const plans = judgeMetricPlans(judge);
    const shared = plans.find(({ metric }) => metrics.some((known) => known.metric === metric));
    if (shared) {
      throw InvalidSpec.at(
        `judges[${index}]`,
        `Two judges would share the metric "${shared.metric}". Run one under another id: "${parseSelection(judge.ref ?? "").ref} as other".`,
      );
    }
    metrics.push(...plans);
  }
  return metrics;
}

async function hashFiles(
  graders: GraderSpec[],
  dir: string | undefined,
): Promise<Record<string, string> | undefined> {
  if (dir === undefined) return undefined;
  const hashes = new Map<string, string>();
  for (const file of new Set(
    graders.filter((grader) => !isInlineJudge(grader)).flatMap(graderFiles),
  )) {
    const hash = await hashGraderFile(dir, file);
    if (hash !== undefined) hashes.set(file, hash);
  }
  return Object.fromEntries(hashes);
}
