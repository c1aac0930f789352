import { graphql } from "@scorecast/client";
import { describeHalving, formatDelta, formatInterval } from "@scorecast/core";
import Link from "next/link";
import { useQuery } from "urql";
import { countOf } from "../lib/format.ts";
import { inPageWords } from "../lib/page-words.ts";
import { refresh } from "../lib/refresh.ts";
import { href } from "../lib/use-url-state.ts";
import { Badge, Card, ErrorNotice } from "../ui/index.ts";
import { conclusions } from "./comparison.ts";

const Corrections = graphql(`
  query CorrectedDifferences($baseline: ID!, $candidate: ID!) {
    scorecardComparison(baselineId: $baseline, candidateId: $candidate) {
      corrections {
        metric judged reason warnings
        corrected { delta interval { low high } conclusion labelled labelsToHalve }
      }
    }
  }
`);

export function CorrectedDifferences(sides: { baseline: string; candidate: string }) {
  const [{ data, error }] = useQuery({ query: Corrections, variables: sides });
  if (error) return <ErrorNotice error={error} retry={refresh} />;
  return data?.scorecardComparison?.corrections.map((correction) => {
    const { metric, judged, corrected, reason, warnings } = correction;
    const title = `Corrected difference of ${metric}`;
    return (
      <Card key={metric} role="group" aria-label={title} className="space-y-1.5">
        <h2 className="wrap-anywhere font-semibold">{title}</h2>
        {corrected && (
          <p className="tabular-nums">
            <Badge tone={conclusions[corrected.conclusion].tone}>
              {conclusions[corrected.conclusion].words}
            </Badge>{" "}
            People would find the pass rate changed by{" "}
            <span className="font-semibold">{formatDelta(corrected.delta, "RATIO")}</span> (
            {formatInterval(corrected.interval, "RATIO", formatDelta)}). The metric finds{" "}
            {formatDelta(judged, "RATIO")}.
          </p>
        )}
        <p className="text-muted text-xs">
          {corrected
            ? `From ${countOf(corrected.labelled, "labelled pair")}. ${describeHalving(corrected.labelsToHalve, "pair")}`
            : inPageWords(reason ?? "")}
        </p>
        {warnings.map((warning) => (
          <p key={warning} className="text-warn text-xs">
            {warning}
          </p>
        ))}
        <p className="flex gap-4 text-xs">
          {Object.entries(sides).map(([side, id]) => (
            <Link
              key={side}
              className="link"
              href={href("/review", { id, metric, tab: "sample" })}
              prefetch={false}
            >
              Label the {side}'s sample
            </Link>
          ))}
        </p>
      </Card>
    );
  });
}
