import { ArrowLeftRight, GitCompareArrows, SearchX } from "lucide-react";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import {
  EmptyState,
  ErrorNotice,
  IconButton,
  Notice,
  Page,
  PageHeader,
  Skeleton,
  TableSkeleton,
} from "../ui/index.ts";
import { ComparisonQuery, changes } from "./comparison.ts";
import { CorrectedDifferences } from "./corrected-differences.tsx";
import { DifferenceTable } from "./difference-table.tsx";
import { Headline } from "./headline.tsx";
import { PairList } from "./pair-list.tsx";
import { ScorecardPicker } from "./scorecard-picker.tsx";

export function ComparePage() {
  const [params, setParams] = useUrlState();
  const [baseline, candidate] = [params.get("baseline") ?? "", params.get("candidate") ?? ""];
  const choose = (sides: Record<string, string>) =>
    setParams({ ...sides, metric: null, after: null }, { push: true });
  return (
    <Page title="Compare">
      <PageHeader title="Compare" parent={{ href: "/", label: "Scorecards" }} />
      <div className="grid items-start gap-2 @2xl:grid-cols-[1fr_auto_1fr]">
        <ScorecardPicker
          label="Baseline"
          value={baseline}
          other={candidate}
          onChange={(id) => choose({ baseline: id })}
        />
        <IconButton
          icon={ArrowLeftRight}
          label="Swap baseline and candidate"
          className="justify-self-center @2xl:mt-5.5"
          onClick={() => choose({ baseline: candidate, candidate: baseline })}
        />
        <ScorecardPicker
          label="Candidate"
          value={candidate}
          other={baseline}
          onChange={(id) => choose({ candidate: id })}
        />
      </div>
      {baseline && candidate ? (
        <Compared key={`${baseline} ${candidate}`} baseline={baseline} candidate={candidate} />
      ) : (
        <EmptyState
          icon={GitCompareArrows}
          title={`Choose ${baseline ? "a candidate" : candidate ? "a baseline" : "two scorecards"}`}
          command="scorecast compare <baseline> <candidate>"
        >
          Their cases are paired, to tell a real difference from chance and to show what changed.
        </EmptyState>
      )}
    </Page>
  );
}

function Compared(sides: { baseline: string; candidate: string }) {
  const [params] = useUrlState();
  const shown = (["improved", "all"] as const).find((s) => s === params.get("show")) ?? "regressed";
  const metric = params.get("metric");
  const [{ data, error, fetching }] = useQuery({
    query: ComparisonQuery,
    variables: { ...sides, change: changes[shown], metric, after: params.get("after") },
  });
  if (error) return <ErrorNotice error={error} retry={refresh} />;
  if (!data) {
    return (
      <>
        <Skeleton className="h-28 w-full" />
        <TableSkeleton rows={3} />
      </>
    );
  }
  const comparison = data.scorecardComparison;
  if (!comparison) {
    return (
      <EmptyState
        icon={SearchX}
        title={`There is no such ${data.scorecard ? "baseline" : "candidate"}`}
      >
        It was deleted, or it belongs to another workspace. Choose another above.
      </EmptyState>
    );
  }
  return (
    <>
      <Headline comparison={comparison} />
      {comparison.warnings.length > 0 && (
        <Notice tone="warn">{comparison.warnings.join("\n")}</Notice>
      )}
      <DifferenceTable comparison={comparison} metric={metric} />
      <CorrectedDifferences {...sides} />
      <PairList
        comparison={comparison}
        looks={data.scorecard?.metrics ?? []}
        metric={metric}
        shown={shown}
        fetching={fetching}
      />
    </>
  );
}
