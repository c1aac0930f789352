import { hasEnded } from "@scorecast/core";
import { ArrowUpDown } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import type { MetricLook } from "../../case/score-value.tsx";
import { useHotkeys } from "../../lib/use-hotkeys.ts";
import { useUrlState } from "../../lib/use-url-state.ts";
import { Button, ErrorNotice } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";
import { mainMetrics } from "../summary/metric-figures.ts";
import { CaseDrawer } from "./case-drawer.tsx";
import { CaseTable } from "./case-table.tsx";
import { CaseToolbar } from "./case-toolbar.tsx";
import { isFiltered, readFilter, readSort, showCases } from "./case-view.ts";
import { openCase, readOpenCase, useCaseSteps } from "./use-case-steps.ts";
import { useCaseWindow } from "./use-case-window.ts";
import { useRowScroll } from "./use-row-scroll.ts";

/** The same list for as long as the metrics' looks stay the same, so that rows need not render again. */
function useLooks(metrics: readonly MetricLook[]): MetricLook[] {
  const looks = JSON.stringify(metrics.map(({ metric, kind, unit }) => ({ metric, kind, unit })));
  return useMemo(() => JSON.parse(looks), [looks]);
}

export function CasesPanel({ scorecard }: { scorecard: Scorecard }) {
  const [params] = useUrlState();
  const [filter, sort, open] = [readFilter(params), readSort(params), readOpenCase(params)];
  const scroll = useRowScroll(scorecard.progress.total);
  const [pointing, setPointing] = useState(false);
  const { window, held, release, error, loading } = useCaseWindow({
    scorecard,
    filter,
    sort,
    top: scroll.top,
    inView: scroll.inView,
    reading: pointing || scroll.scrolled || open.caseId !== null,
  });

  const looks = useLooks(scorecard.metrics);
  const main = mainMetrics(scorecard.metrics);
  const columns = useLooks(
    scorecard.metrics.filter(
      (summary) => main.includes(summary) || [filter.metric, sort.metric].includes(summary.metric),
    ),
  );

  const list = JSON.stringify([filter, sort]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another list starts from its top
  useEffect(() => scroll.reveal(0), [list]);

  const { openRow, step } = useCaseSteps({
    id: scorecard.id,
    filter,
    sort,
    open,
    window,
    scroll,
    release,
  });
  useHotkeys({ j: () => step(1), k: () => step(-1) });

  return (
    <div className="@container/cases flex h-[calc(100dvh-8rem)] flex-col gap-2 lg:h-full">
      <CaseToolbar scorecard={scorecard} filter={filter} count={window?.count} />
      {/* The button below counts as the table, or pointing at it would take it away. */}
      <div
        className="relative min-h-0 flex-1"
        onPointerEnter={() => setPointing(true)}
        onPointerLeave={() => setPointing(false)}
      >
        <div
          ref={scroll.ref}
          aria-busy={loading || !window}
          className="relative h-full overflow-auto rounded-lg border bg-surface [overflow-anchor:none]"
        >
          <CaseTable
            window={window}
            scroll={scroll}
            metrics={columns}
            sort={sort}
            showTrials={scorecard.plan.trials > 1}
            openRow={openRow}
            ended={hasEnded(scorecard)}
            onOpen={openCase}
          />
          {window?.count === 0 && (
            <NoRows filtered={isFiltered(filter)} ended={hasEnded(scorecard)} />
          )}
        </div>
        <div className="pointer-events-none absolute inset-x-4 bottom-4 flex justify-center *:pointer-events-auto *:shadow-float">
          {error ? (
            <ErrorNotice error={error} />
          ) : (
            held && (
              <Button icon={ArrowUpDown} onClick={release}>
                Put new results in order
              </Button>
            )
          )}
        </div>
      </div>
      {open.caseId !== null && (
        <CaseDrawer
          scorecard={scorecard}
          metrics={looks}
          caseId={open.caseId}
          trial={open.trial}
          onStep={step}
        />
      )}
    </div>
  );
}

function NoRows({ filtered, ended }: { filtered: boolean; ended: boolean }) {
  return (
    <div className="sticky left-0 flex flex-col items-center gap-3 px-4 py-16 text-center text-muted">
      {filtered && `No case matches these filters${ended ? "" : " yet"}.`}
      {filtered && <Button onClick={() => showCases({})}>Clear filters</Button>}
      {!filtered &&
        (ended
          ? "The run ended before any case was scored."
          : "Each case appears here as it is scored.")}
    </div>
  );
}
