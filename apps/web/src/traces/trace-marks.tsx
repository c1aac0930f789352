import { graphql, type ResultOf } from "@scorecast/client";
import { TriangleAlert } from "lucide-react";
import { ScoreValue } from "../case/score-value.tsx";
import { Badge, VerdictBadge } from "../ui/index.ts";

export const ListedScoring = graphql(`
  fragment ListedScoring on TraceScoring @_unmask {
    monitor verdict
    scores { metric status code value pass label }
    metrics { metric kind unit }
  }
`);

export const ErrorBadge = ({ error }: { error: string }) => (
  <Badge tone="fail" icon={TriangleAlert} title={error} className="shrink-0">
    Error
  </Badge>
);

/** Each monitor's verdict, and one score: that of `metric`, else one that failed, else the first. */
export function Scorings(props: {
  scorings: ResultOf<typeof ListedScoring>[];
  metric?: string | undefined;
}) {
  return props.scorings.map(({ monitor, verdict, scores, metrics }) => {
    const score =
      scores.find(({ metric }) => metric === props.metric) ??
      scores.find(({ pass }) => verdict === "FAIL" && pass === false) ??
      scores[0];
    return (
      <span key={monitor} className="flex items-center gap-1.5 whitespace-nowrap py-0.5 text-xs">
        <VerdictBadge verdict={verdict} />
        <span
          className="@max-md:max-w-12 max-w-40 truncate text-muted"
          title={`By the monitor ${monitor}`}
        >
          {props.scorings.length > 1 && `${monitor}: `}
          {score?.metric}
        </span>
        {score && (
          <ScoreValue score={score} look={metrics.find(({ metric }) => metric === score.metric)} />
        )}
      </span>
    );
  });
}
