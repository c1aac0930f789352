import type { MetricPlan } from "@scorecast/core";
import type { TraceScoring } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { CaseVerdictEnum } from "../scorecards/case-result.ts";
import { CaseScoreRef } from "../scorecards/case-score.ts";
import { MetricKindEnum, MetricUnitEnum } from "../scorecards/summary.ts";

const MetricRef = builder.objectRef<Pick<MetricPlan, "metric" | "kind" | "unit">>("TraceMetric");
MetricRef.implement({
  fields: (t) => ({
    metric: t.exposeString("metric"),
    kind: t.field({ type: MetricKindEnum, resolve: ({ kind }) => kind ?? "NUMERIC" }),
    unit: t.expose("unit", { type: MetricUnitEnum }),
  }),
});

export const TraceScoringRef = builder.objectRef<TraceScoring>("TraceScoring").implement({
  description: "What one monitor made of a trace.",
  fields: (t) => ({
    monitor: t.exposeString("monitor"),
    verdict: t.expose("verdict", { type: CaseVerdictEnum }),
    scores: t.field({
      type: [CaseScoreRef],
      resolve: ({ scores }) => scores.map((score) => ({ score })),
    }),
    metrics: t.field({
      type: [MetricRef],
      description:
        "How to show each score. One that the monitor no longer gives is a plain number.",
      resolve: ({ scores, metrics }) =>
        scores.map(
          ({ metric }) =>
            metrics.find((known) => known.metric === metric) ??
            ({ metric, kind: null, unit: "NUMBER" } as const),
        ),
    }),
    versions: t.exposeStringList("versions", { description: "Of the monitor and its judges." }),
    scoredAt: t.expose("scoredAt", { type: "DateTime" }),
  }),
});
