import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, useState } from "react";
import { type MetricLook, ScoreValue } from "../../case/score-value.tsx";
import { setUrlState } from "../../lib/use-url-state.ts";
import { Skeleton, Spacer, VerdictBadge } from "../../ui/index.ts";
import type { CaseRow } from "./case-rows.ts";
import type { CaseSort } from "./case-view.ts";
import type { RowWindow } from "./hold-order.ts";
import { type RowScroll, rowHeight } from "./use-row-scroll.ts";

const overscan = 10;
const cell = "truncate px-2.5 shadow-[inset_0_-1px_var(--color-line)]";
const head = clsx(cell, "sticky top-0 z-1 bg-surface font-medium text-muted text-xs");
const widthOf = ({ metric }: MetricLook) => Math.min(200, Math.max(80, 36 + 6 * metric.length));
const verdictWidth = 120;
const leastTextWidth = 200;

/** The expected answer gives up its column first: sooner, the more metrics there are. */
function whenWide(metrics: number): string {
  if (metrics > 3) return "@max-7xl/cases:hidden";
  return metrics > 1 ? "@max-5xl/cases:hidden" : "@max-3xl/cases:hidden";
}

export function CaseTable(props: {
  window: RowWindow<CaseRow> | null;
  scroll: RowScroll;
  metrics: readonly MetricLook[];
  sort: CaseSort;
  showTrials: boolean;
  ended: boolean;
  openRow: CaseRow | undefined;
  onOpen: (row: CaseRow) => void;
}) {
  const { window, scroll, metrics, sort } = props;
  const count = window?.count ?? scroll.inView - 2;
  const start = Math.min(count, Math.max(0, scroll.top - overscan));
  const end = Math.min(count, scroll.top + scroll.inView + overscan);
  const above = Math.max(0, scroll.position(start));
  const below = Math.max(0, scroll.height(count) - above - (end - start) * rowHeight);
  const places = Array.from({ length: end - start }, (_, place) => start + place);
  // Set by the first rows to arrive, so that the columns do not move while scrolling.
  const [idLength, setIdLength] = useState(0);
  if (!idLength && window?.rows.length)
    setIdLength(Math.max(1, ...window.rows.map(({ caseId }) => caseId.length)));
  const idWidth = Math.min(160, Math.max(80, 30 + 7.25 * idLength)) + (props.showTrials ? 28 : 0);
  const header = (label: string, key: string | null, active: boolean, width: number) => (
    <SortHeader
      key={key}
      label={label}
      sortKey={key}
      direction={active ? (sort.descending ? "descending" : "ascending") : undefined}
      width={width}
    />
  );

  return (
    <table
      aria-label="Cases"
      aria-rowcount={count + 1}
      className="w-full table-fixed border-separate border-spacing-0 text-left"
      style={{
        minWidth: metrics.reduce(
          (sum, look) => sum + widthOf(look),
          idWidth + verdictWidth + leastTextWidth,
        ),
      }}
    >
      <thead>
        <tr aria-rowindex={1} style={{ height: rowHeight }}>
          {header("Case", null, sort.by === "DATASET", idWidth)}
          {header("Verdict", "verdict", sort.by === "VERDICT", verdictWidth)}
          <th scope="col" className={head}>
            Task
          </th>
          <th scope="col" className={clsx(head, whenWide(metrics.length))}>
            Expected
          </th>
          <th scope="col" className={head}>
            Output
          </th>
          {metrics.map((look) =>
            header(
              look.metric,
              `metric:${look.metric}`,
              sort.metric === look.metric,
              widthOf(look),
            ),
          )}
        </tr>
      </thead>
      <tbody>
        <Spacer height={above} />
        {places.map((place) => {
          const row = window?.rows[place - window.skip];
          return row ? (
            <Row
              key={row.id}
              row={row}
              place={place}
              metrics={metrics}
              showTrial={props.showTrials}
              ended={props.ended}
              open={row === props.openRow}
              onOpen={props.onOpen}
            />
          ) : (
            <Placeholder key={place} metrics={metrics.length} />
          );
        })}
        <Spacer height={below} />
      </tbody>
    </table>
  );
}

function Placeholder({ metrics }: { metrics: number }) {
  return (
    // biome-ignore lint/a11y/noAriaHiddenOnFocusable: a placeholder takes no focus
    <tr aria-hidden="true" style={{ height: rowHeight }}>
      <td className={cell}>
        <Skeleton className="h-3 w-12" />
      </td>
      <td className={cell}>
        <Skeleton className="h-3 w-12" />
      </td>
      <td className={cell}>
        <Skeleton className="h-3" />
      </td>
      <td className={clsx(cell, whenWide(metrics))} />
      <td className={cell} colSpan={1 + metrics}>
        <Skeleton className="h-3 w-2/3" />
      </td>
    </tr>
  );
}

function SortHeader(props: {
  label: string;
  sortKey: string | null;
  direction: "ascending" | "descending" | undefined;
  width: number;
}) {
  const { label, direction } = props;
  return (
    <th
      scope="col"
      aria-sort={direction}
      className={clsx(head, props.sortKey?.startsWith("metric:") && "text-right")}
      style={{ width: props.width }}
    >
      <button
        type="button"
        title={`Sort by ${props.sortKey ? label : "dataset order"}`}
        onClick={() =>
          setUrlState({ sort: props.sortKey, order: direction === "ascending" ? "desc" : null })
        }
        className={clsx(
          "inline-flex h-6 max-w-full items-center gap-1 align-middle -outline-offset-2 hover:text-ink",
          direction && "text-ink",
        )}
      >
        <span className="truncate">{label}</span>
        {direction === "ascending" && <ArrowUp className="size-3" />}
        {direction === "descending" && <ArrowDown className="size-3" />}
      </button>
    </th>
  );
}

const Row = memo(function Row(props: {
  row: CaseRow;
  place: number;
  metrics: readonly MetricLook[];
  showTrial: boolean;
  ended: boolean;
  open: boolean;
  onOpen: (row: CaseRow) => void;
}) {
  const { row, open } = props;
  return (
    <tr
      aria-rowindex={props.place + 2}
      aria-current={open || undefined}
      onClick={() => props.onOpen(row)}
      className={clsx("cursor-pointer", open ? "bg-accent-soft" : "hover:bg-subtle/70")}
      style={{ height: rowHeight }}
    >
      <td className={clsx(cell, open && "shadow-[inset_2px_0_var(--color-accent)]!")}>
        {/* The keyboard's way in: its click reaches the row. */}
        <button
          type="button"
          title={row.caseId}
          className="flex h-6 max-w-full items-center gap-1.5 font-mono text-xs -outline-offset-1"
        >
          <span className="truncate">{row.caseId}</span>
          {props.showTrial && <span className="text-muted">#{row.trial}</span>}
        </button>
      </td>
      <td className={cell}>
        <VerdictBadge verdict={row.verdict} ended={props.ended} />
      </td>
      <td className={cell}>{row.taskPreview}</td>
      <td className={clsx(cell, whenWide(props.metrics.length), "text-muted")}>
        {row.expectedPreview}
      </td>
      <td className={cell}>
        {row.outputPreview || (
          <span className="text-muted italic">
            {row.outputPreview === null ? "No output" : "Empty"}
          </span>
        )}
      </td>
      {props.metrics.map((look) => {
        const score = row.scores.find(({ metric }) => metric === look.metric);
        return (
          <td key={look.metric} className={clsx(cell, "text-right")}>
            {score && <ScoreValue score={score} look={look} />}
          </td>
        );
      })}
    </tr>
  );
});
