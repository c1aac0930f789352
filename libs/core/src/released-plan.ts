import type { GraderSpec } from "./graders/grader-spec.ts";
import type { Plan, PlanStep } from "./plan.ts";
import type { Pinned, PinnedHarness } from "./scorers/index.ts";
import { judgeMetric } from "./scores/metric-plan.ts";
import type { Cause } from "./scores/score.ts";
import { judgeModelRef, type PinTable, pinKey, pinScorer, tableContext } from "./steps/index.ts";

interface ReleasedJudge {
  id: string;
  ref: string;
  entry?: Pinned<"judge">;
  rubric?: Pinned<"rubric">;
  model?: Pinned<"model">;
  harness?: PinnedHarness;
  runtime?: string;
  unavailable?: Cause;
}

/** A plan as 0.1.0 stored it, in databases and in exports. */
interface ReleasedPlan extends Omit<Plan, "steps" | "casePins"> {
  graders: GraderSpec[] | null;
  judges: ReleasedJudge[];
  inlineRubrics: Record<string, Pinned<"rubric">>;
}

/** A stored plan of any release, in today's form. */
export function readPlan(stored: unknown): Plan {
  if ((stored as Partial<Plan>).steps) return stored as Plan;
  const { graders, judges, inlineRubrics, ...plan } = stored as ReleasedPlan;
  const table: PinTable = {};
  if (plan.judgeModel) table[pinKey(judgeModelRef)] = { ...plan.judgeModel, kind: "model" };
  for (const [ref, rubric] of Object.entries(inlineRubrics))
    table[pinKey({ kind: "rubric", ref })] = { ...rubric, kind: "rubric" };

  const graderSteps = (graders ?? []).map(
    (grader): PlanStep => ({ ...pinScorer({ grader }, tableContext(table)), list: "graders" }),
  );
  const steps = [...graderSteps, ...judges.map(judgeStep)];
  return { ...plan, steps, casePins: graders ? null : table };
}

function judgeStep({ id, ref, entry, rubric, model, harness, ...judge }: ReleasedJudge): PlanStep {
  return {
    list: "judges",
    source: { judge: ref, entry: entry ?? null },
    metric: judgeMetric(id),
    pins: {
      ...(rubric && { rubric: { ...rubric, kind: "rubric" } }),
      ...(model && { asked: { ...model, kind: "model" } }),
      ...(harness && { asked: { ...harness, kind: "harness" } }),
    },
    members: [],
    runtime: judge.runtime ?? null,
    unavailable: judge.unavailable ?? null,
  };
}
