import { useEffect, useState } from "react";
import { closeItem, openItem } from "../lib/drawer-state.ts";
import { countOf } from "../lib/format.ts";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { paramsNow, setUrlState } from "../lib/use-url-state.ts";
import { useRowScroll } from "../scorecard/cases/use-row-scroll.ts";
import { Disclosure, ErrorNotice, Notice, Segmented, Select } from "../ui/index.ts";
import { GridTable, heights } from "./grid-table.tsx";
import { letterOf, readView } from "./grid-view.ts";
import { PromptDrawer } from "./prompt-drawer.tsx";
import { RowDrawer } from "./row-drawer.tsx";
import { type Compared, type Grid, type Run, useComparisons } from "./use-grid.ts";
import { useGridRows } from "./use-grid-rows.ts";
import type { Variant } from "./variant-fields.tsx";

const filters = [
  { value: "DIFFERENT", label: "Differ" },
  { value: "REGRESSED", label: "Regressed" },
  { value: "IMPROVED", label: "Improved" },
] as const;

/** The open row takes the editor's place. */
function openRow(index: number): void {
  setUrlState({ edit: null });
  openItem({ row: index + 1 });
}

export function GridPanel(props: {
  grid: Grid;
  view: ReturnType<typeof readView>;
  version: string;
}) {
  const { grid, view, version } = props;
  const runs = grid.columns.map(({ scorecard }) => scorecard);
  const metric = grid.metrics.find((known) => known === view.asked.metric) ?? null;
  // What is read of the rows is always that of the columns that are shown.
  const asked = { ids: runs.map(({ id }) => id), baselineId: grid.baselineId, metric };
  const filter = runs.length > 1 ? view.filter : null;
  const scroll = useRowScroll(grid.rowCount, heights);
  const { window, error } = useGridRows({ ...asked, filter }, scroll, version);
  const { compared, error: comparing } = useComparisons(asked, version);
  // Typed work outlasts its editor, which a click on a row closes.
  const [typed, setTyped] = useState<Record<string, Variant>>({});

  // biome-ignore lint/correctness/useExhaustiveDependencies: another list starts from its top
  useEffect(() => scroll.reveal(0), [filter]);

  function step(by: 1 | -1) {
    if (!window) return;
    const { row } = readView(paramsNow());
    const at = window.rows.findIndex(({ index }) => index === row);
    if (at < 0 && row !== null && !filter) {
      const next = Math.max(0, Math.min(window.count - 1, row + by));
      openRow(next);
      return scroll.reveal(next);
    }
    const place = at < 0 ? scroll.top - window.skip : at + by;
    const next = window.rows[place];
    if (!next) return;
    openRow(next.index);
    scroll.reveal(window.skip + place);
  }
  const edited = runs.find(({ id, variant }) => variant && id === view.editing);
  useHotkeys(edited ? {} : { j: () => step(1), k: () => step(-1) });

  return (
    <div className="flex h-[calc(100dvh-8.25rem)] min-h-120 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        {runs.length > 1 && (
          <Segmented
            label="Rows"
            value={filter ?? "ALL"}
            onChange={(show) => setUrlState({ show: show === "ALL" ? null : show.toLowerCase() })}
            options={[
              { value: "ALL", label: "All" },
              ...filters.map((each) => ({ ...each, count: compared?.[each.value] })),
            ]}
          />
        )}
        <Select
          aria-label="Compare by"
          className="w-52"
          value={metric ?? ""}
          onChange={({ target }) => setUrlState({ metric: target.value })}
        >
          <option value="">By the verdict</option>
          {grid.metrics.map((name) => (
            <option key={name} value={name}>
              By {name}
            </option>
          ))}
        </Select>
        {runs.length > 2 && (
          <p className="text-muted text-xs">
            Differences are corrected for {runs.length - 1} comparisons.
          </p>
        )}
      </div>
      <ErrorNotice error={error ?? comparing} />
      <Warnings runs={runs} compared={compared} />
      <div
        ref={scroll.ref}
        aria-busy={!window}
        className="relative min-h-0 flex-1 overflow-auto rounded-lg border bg-surface [overflow-anchor:none]"
      >
        <GridTable
          {...{ runs, metric, compared, window, scroll }}
          baselineId={grid.baselineId}
          openRow={view.row}
          editing={view.editing}
          onOpen={openRow}
        />
        {window?.count === 0 && (
          <p className="sticky left-0 px-4 py-16 text-center text-muted">No row matches.</p>
        )}
      </div>
      {edited ? (
        <PromptDrawer
          runs={runs}
          run={edited}
          baselineId={grid.baselineId}
          typed={typed[edited.id]}
          onType={(variant) =>
            setTyped(({ [edited.id]: _, ...rest }) =>
              variant ? { ...rest, [edited.id]: variant } : rest,
            )
          }
        />
      ) : (
        view.row !== null && (
          <RowDrawer
            {...{ asked, runs, version }}
            index={view.row}
            onStep={step}
            onClose={() => closeItem("row")}
          />
        )
      )}
    </div>
  );
}

// A column's head says this already, and a notice that came and went would move the rows.
const underWay = /^The \w+ is (queued|running):/;

/** Each warning once, with the columns that it is about. */
function Warnings({ runs, compared }: { runs: Run[]; compared: Compared | undefined }) {
  const columns = new Map<string, string[]>();
  for (const [at, run] of runs.entries()) {
    // A comparison repeats each side's own warnings, which are listed from the runs themselves.
    const caveats = compared?.columns[at]?.comparison?.warnings.filter(
      (warning) =>
        !underWay.test(warning) &&
        !runs.some(({ warnings }) => warnings.some((own) => warning.includes(own))),
    );
    const paused = run.status === "PAUSED" || run.status === "FAILED" ? run.statusReason : null;
    for (const warning of [...(paused ? [paused] : []), ...run.warnings, ...(caveats ?? [])])
      columns.set(warning, [...(columns.get(warning) ?? []), letterOf(at)]);
  }
  const [first, ...rest] = [...columns].map(([text, letters]) => `${letters.join(", ")}: ${text}`);
  if (!first) return null;
  return (
    <Notice tone="warn" className="max-h-40 shrink-0 overflow-y-auto text-xs">
      {first}
      {rest.length > 0 && (
        <Disclosure summary={`And ${countOf(rest.length, "more warning")}`}>
          {rest.join("\n")}
        </Disclosure>
      )}
    </Notice>
  );
}
