import {
  type GraderSpec,
  pinScorer,
  prepareScorer,
  scorerMetrics,
  tableContext,
} from "@scorecast/core";

// A grader that names no registry entry and makes no call, outside any run.

const pinned = (grader: GraderSpec) => pinScorer({ grader }, tableContext({}));

export const graderMetricPlans = (spec: GraderSpec) => scorerMetrics(pinned(spec));
export const graderMetricPlan = (spec: GraderSpec) => graderMetricPlans(spec)[0];

export const createGrader = (spec: GraderSpec) => async (input: object) =>
  (await prepareScorer(pinned(spec), undefined as never)).run(input as never, undefined as never);
