import { hash } from "node:crypto";
import {
  bearsOnFigures,
  type SavedHeader,
  savedFormat,
  scorerIdentity,
  userIdentity,
} from "@scorecast/core";
import type { ScorecardRow } from "@scorecast/store";
import { warningsOf } from "./queries.ts";

/** All that a comparison needs of a scorecard, apart from its cases. */
export function savedHeader(scorecard: ScorecardRow): SavedHeader {
  const { id, name, status, plan } = scorecard;
  return {
    format: savedFormat,
    id,
    name,
    status,
    datasetHash: plan.dataset.content.casesHash,
    judges: plan.steps
      .filter(({ metric }) => metric.startsWith("judge:"))
      .map((step) => ({
        metric: step.metric,
        hash: hash("sha256", scorerIdentity(step), "base64url"),
      })),
    metrics: plan.metrics,
    required: plan.required,
    against: plan.metrics.some(({ pairwise }) => pairwise) ? plan.against?.hash : undefined,
    user: plan.user && hash("sha256", userIdentity(plan.user), "base64url"),
    warnings: warningsOf(scorecard).filter(bearsOnFigures),
    filesHashed: true,
  };
}
