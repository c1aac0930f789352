import { formatValue, hasEnded } from "@scorecast/core";
import clsx from "clsx";
import { TrendingDown, TrendingUp } from "lucide-react";
import { ScoreValue } from "../case/score-value.tsx";
import type { RowScroll } from "../scorecard/cases/use-row-scroll.ts";
import { Badge, reveal, Skeleton, Spacer, VerdictBadge } from "../ui/index.ts";
import { ColumnHead } from "./column-head.tsx";
import type { Compared, Run } from "./use-grid.ts";
import type { GridCell, RowWindow } from "./use-grid-rows.ts";

export const heights = { row: 72, header: 148 };
const [caseWidth, leastWidth] = [184, 220];
const overscan = 2;

const lines = "px-2.5 py-1.5 align-top shadow-[inset_-1px_-1px_var(--color-line)]";
const caseCell = clsx(lines, "left-0 font-normal sm:sticky");
const preview = "wrap-anywhere mt-1 line-clamp-2 text-xs";
const tints = { IMPROVED: "bg-pass-soft/60", REGRESSED: "bg-fail-soft/60" };

export function GridTable(props: {
  runs: Run[];
  baselineId: string;
  metric: string | null;
  compared: Compared | undefined;
  window: RowWindow | undefined;
  scroll: RowScroll;
  openRow: number | null;
  /** The run whose prompt is being edited. */
  editing: string | null;
  onOpen: (index: number) => void;
}) {
  const { runs, metric, window, scroll } = props;
  const count = window?.count ?? scroll.top + scroll.inView;
  const start = Math.min(count, Math.max(0, scroll.top - overscan));
  const end = Math.min(count, scroll.top + scroll.inView + overscan);
  const above = Math.max(0, scroll.position(start));
  const below = Math.max(0, scroll.height(count) - above - (end - start) * heights.row);
  return (
    <table
      aria-label="Grid"
      aria-rowcount={count + 1}
      className="w-full table-fixed border-separate border-spacing-0 text-left"
      style={{ minWidth: caseWidth + runs.length * leastWidth }}
    >
      <thead>
        <tr aria-rowindex={1} style={{ height: heights.header }}>
          <th
            scope="col"
            className={clsx(
              lines,
              "sticky top-0 z-3 w-28 bg-surface sm:w-46 align-bottom! font-medium text-muted text-xs sm:left-0",
            )}
          >
            Case
          </th>
          {runs.map((run) => (
            <th
              key={run.id}
              scope="col"
              ref={run.id === props.editing ? reveal : undefined}
              className={clsx(
                lines,
                "sticky top-0 z-2 font-normal sm:scroll-ml-46",
                run.id === props.editing ? "bg-accent-soft" : "bg-surface",
              )}
            >
              <ColumnHead
                {...{ runs, run, metric }}
                baselineId={props.baselineId}
                compared={props.compared}
              />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <Spacer height={above} />
        {Array.from({ length: end - start }, (_, at) => start + at).map((place) => {
          const row = window?.rows[place - window.skip];
          if (!row) return <Placeholder key={place} columns={runs.length + 1} />;
          const open = row.index === props.openRow;
          return (
            <tr
              key={place}
              aria-rowindex={place + 2}
              style={{ height: heights.row }}
              className="group cursor-pointer"
              onClick={() => props.onOpen(row.index)}
            >
              <th
                scope="row"
                className={clsx(
                  caseCell,
                  "z-1",
                  open ? "bg-accent-soft" : "bg-surface group-hover:bg-subtle",
                )}
              >
                <button
                  type="button"
                  aria-current={open}
                  className="block h-5 max-w-full truncate font-mono text-xs"
                >
                  {row.case.caseId}
                </button>
                <p className={clsx(preview, "text-muted")}>{row.case.taskPreview}</p>
              </th>
              {runs.map((run, at) => {
                const cell = row.cells[at];
                return (
                  <td key={run.id} className={clsx(lines, cell?.change && tints[cell.change])}>
                    {cell && <Cell cell={cell} run={run} metric={metric} />}
                  </td>
                );
              })}
            </tr>
          );
        })}
        <Spacer height={below} />
      </tbody>
    </table>
  );
}

function Placeholder({ columns }: { columns: number }) {
  return (
    // biome-ignore lint/a11y/noAriaHiddenOnFocusable: a placeholder takes no focus
    <tr aria-hidden="true" style={{ height: heights.row }}>
      <td colSpan={columns} className={lines}>
        <Skeleton className="h-14" />
      </td>
    </tr>
  );
}

function Cell({ cell, run, metric }: { cell: GridCell; run: Run; metric: string | null }) {
  const { result } = cell;
  if (!result) {
    const lack = !cell.included ? "Not in this run" : hasEnded(run) ? "Not reached" : "Waiting";
    return <p className="text-muted text-xs leading-5">{lack}</p>;
  }
  return (
    <>
      <div className="flex h-5 items-center gap-1.5 whitespace-nowrap text-xs">
        <CellValue cell={cell} run={run} metric={metric} />
        <ChangeMark change={cell.change} />
        {result.reused && <Badge className="ml-auto">Reused</Badge>}
      </div>
      <p className={preview}>{result.outputPreview}</p>
    </>
  );
}

function CellValue({ cell, run, metric }: { cell: GridCell; run: Run; metric: string | null }) {
  const look = run.metrics.find((summary) => summary.metric === metric);
  if (run.plan.trials > 1) {
    const mean = formatValue(cell.value, look?.unit ?? "RATIO");
    return <span className="font-medium tabular-nums">{`${mean} in ${cell.trials} trials`}</span>;
  }
  const score = cell.result?.scores?.find((each) => each.metric === metric);
  if (score) return <ScoreValue score={score} look={look} />;
  const verdict = cell.result?.verdict ?? null;
  return metric && verdict ? (
    <span className="text-muted">No score</span>
  ) : (
    <VerdictBadge verdict={verdict} />
  );
}

export function ChangeMark({ change }: Pick<GridCell, "change">) {
  if (!change) return null;
  const better = change === "IMPROVED";
  return (
    <span
      className={clsx(
        "flex items-center gap-1 font-normal text-xs",
        better ? "text-pass" : "text-fail",
      )}
    >
      {better ? <TrendingUp /> : <TrendingDown />}
      {better ? "Improved" : "Regressed"}
    </span>
  );
}
