import { useRef } from "react";
import type { MetricLook } from "../case/score-value.tsx";
import { useUrlState } from "../lib/use-url-state.ts";
import { EmptyNote, Pager, Section, Segmented } from "../ui/index.ts";
import type { Comparison, Shown } from "./comparison.ts";
import { PairCard } from "./pair-card.tsx";

const views = [
  { value: "text", label: "Side by side" },
  { value: "difference", label: "Difference" },
] as const;

export function PairList(props: {
  comparison: Comparison;
  looks: readonly MetricLook[];
  metric: string | null;
  shown: Shown;
  fetching: boolean;
}) {
  const { comparison, metric, shown, fetching } = props;
  const [params, setParams] = useUrlState();
  const top = useRef<HTMLDivElement>(null);
  const view = params.get("view") === "difference" ? "difference" : "text";
  const { nodes, pageInfo } = comparison.pairs;
  const { improved, regressed } =
    comparison.metrics.find((each) => each.metric === metric) ?? comparison.verdicts;
  return (
    <Section
      title={`Cases, by ${metric ?? "verdict"}`}
      description="Choose a metric above to see the cases behind it."
    >
      <div ref={top} className="flex scroll-mt-3 flex-wrap justify-between gap-2">
        <Segmented
          label="Cases to show"
          value={shown}
          onChange={(show) => setParams({ show, after: null })}
          options={[
            { value: "regressed", label: "Regressed", count: regressed },
            { value: "improved", label: "Improved", count: improved },
            { value: "all", label: "All", count: comparison.paired },
          ]}
        />
        <Segmented
          label="View"
          options={views}
          value={view}
          onChange={(next) => setParams({ view: next === "text" ? null : next })}
        />
      </div>
      {nodes.length === 0 ? (
        <EmptyNote>
          {fetching
            ? "Loading…"
            : shown === "all"
              ? "No case has the same input on both sides."
              : `No case ${shown}.`}
        </EmptyNote>
      ) : (
        <ul aria-label="Pairs" aria-busy={fetching} className="space-y-3 aria-busy:opacity-60">
          {nodes.map((pair) => (
            <PairCard
              key={`${pair.candidate[0]?.id} ${metric}`}
              pair={pair}
              metric={metric}
              looks={props.looks}
              view={view}
            />
          ))}
        </ul>
      )}
      <Pager page={pageInfo} busy={fetching} onTurn={() => top.current?.scrollIntoView()} />
    </Section>
  );
}
