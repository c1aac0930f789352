import { limits, scorecardStatuses } from "@scorecast/core";
import { ChartNoAxesColumn, Columns3, GitCompareArrows, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import { formatCode } from "../lib/format.ts";
import { gridHref } from "../lib/grid-href.ts";
import { refresh } from "../lib/refresh.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Notice,
  Page,
  PageHeader,
  Pager,
  SearchInput,
  Select,
  TableSkeleton,
} from "../ui/index.ts";
import { ScorecardTable } from "./scorecard-table.tsx";
import { Trend } from "./trend.tsx";
import { type Listed, useScorecards } from "./use-scorecards.ts";

export function ScorecardsPage() {
  const [params, setParams] = useUrlState();
  const [search, name, after] = [params.get("search"), params.get("name"), params.get("after")];
  const status = scorecardStatuses.find((known) => known === params.get("status"));
  const { scorecards, pageInfo, lost, error } = useScorecards({
    search,
    name,
    after,
    status: status && [status],
  });
  const { canWrite } = useViewer();
  const [selected, setSelected] = useState<Listed[]>([]);
  const toggle = (scorecard: Listed) => {
    const others = selected.filter(({ id }) => id !== scorecard.id);
    setSelected(
      others.length < selected.length
        ? others
        : [...others.slice(1 - limits.gridColumns), scorecard],
    );
  };

  const narrowed = Boolean(search || name || status || after);
  const none = scorecards?.length === 0;

  const start = canWrite && (
    <ButtonLink variant="primary" icon={Plus} href="/new">
      New scorecard
    </ButtonLink>
  );
  return (
    <Page title={name ?? "Scorecards"}>
      <PageHeader
        title={name ?? "Scorecards"}
        parent={name ? { href: "/", label: "Scorecards" } : undefined}
        actions={(narrowed || !none) && start}
      />
      {lost ? (
        <Notice tone="warn">Connection lost. The list catches up when the server is back.</Notice>
      ) : (
        <ErrorNotice error={error} retry={refresh} />
      )}
      {name && <Trend key={name} name={name} />}
      {(narrowed || !none) && (
        <div className="flex flex-wrap items-center gap-2">
          <SearchInput
            label="Search scorecards"
            value={search ?? ""}
            onChange={(text) => setParams({ search: text, after: null })}
            className="max-w-72 flex-1 basis-40"
          />
          <Select
            aria-label="Status"
            className="w-32"
            value={status ?? ""}
            onChange={({ target }) => setParams({ status: target.value, after: null })}
            options={scorecardStatuses.map((known) => [known, formatCode(known)] as const)}
          >
            <option value="">Any status</option>
          </Select>
          <CompareSelected selected={selected} />
        </div>
      )}
      {!scorecards && !error && <TableSkeleton rows={8} />}
      {scorecards && !none && (
        <ScorecardTable scorecards={scorecards} selected={selected} onToggle={toggle} />
      )}
      {none && narrowed && (
        <EmptyState
          icon={SearchX}
          title="No scorecard matches"
          action={<ButtonLink href="/">Show all scorecards</ButtonLink>}
        />
      )}
      {none && !narrowed && (
        <EmptyState
          icon={ChartNoAxesColumn}
          title="No scorecards yet"
          action={start}
          command="scorecast run answers.csv"
        >
          A scorecard grades your system's outputs on a dataset, and fills in live. Start one here,
          or score a table of questions, answers and outputs from your terminal.
        </EmptyState>
      )}
      <Pager page={pageInfo} />
    </Page>
  );
}

/** The oldest is the baseline. */
function CompareSelected({ selected }: { selected: Listed[] }) {
  const ordered = selected.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const [baseline, candidate, third] = ordered;
  return (
    <div className="ml-auto flex h-8 items-center gap-2 text-muted text-xs">
      {candidate && (
        <ButtonLink
          variant={third ? "primary" : "secondary"}
          icon={Columns3}
          className={third ? undefined : "text-ink"}
          href={gridHref(ordered.map(({ id }) => id))}
        >
          Side by side
        </ButtonLink>
      )}
      {third ? null : baseline && candidate ? (
        <ButtonLink
          variant="primary"
          icon={GitCompareArrows}
          href={href("/compare", { baseline: baseline.id, candidate: candidate.id })}
        >
          Compare selected
        </ButtonLink>
      ) : (
        `Select ${baseline ? "one more" : "two"} to compare`
      )}
    </div>
  );
}
