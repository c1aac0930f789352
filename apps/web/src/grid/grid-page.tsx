import { limits } from "@scorecast/core";
import { Columns3, FlaskConical, Plus } from "lucide-react";
import { useState } from "react";
import { ScorecardPicker } from "../compare/scorecard-picker.tsx";
import { connection } from "../lib/create-client.ts";
import { countOf } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  Dialog,
  EmptyState,
  ErrorNotice,
  Notice,
  Page,
  PageHeader,
  TableSkeleton,
} from "../ui/index.ts";
import { GridPanel } from "./grid-panel.tsx";
import { readView, showColumns } from "./grid-view.ts";
import { useGrid } from "./use-grid.ts";

export function GridPage() {
  const [params, setParams] = useUrlState();
  const view = readView(params);
  const { grid, error, version } = useGrid(view.asked);
  const { canWrite } = useViewer();
  const lost = connection.useValue() === "lost";
  const [adding, setAdding] = useState(false);
  const runs = grid?.columns.map(({ scorecard }) => scorecard) ?? [];
  const ids = runs.map(({ id }) => id);
  const datasets = new Set(
    runs.map(({ plan: { dataset } }) => `${dataset.name}@${dataset.version}`),
  );

  const add = (
    <Button icon={Plus} disabled={ids.length >= limits.gridColumns} onClick={() => setAdding(true)}>
      Add a scorecard
    </Button>
  );
  return (
    <Page title="Grid">
      <PageHeader
        title="Grid"
        parent={{ href: "/", label: "Scorecards" }}
        badges={
          grid && (
            <span className="wrap-anywhere text-muted">
              {countOf(grid.rowCount, "case")} of {[...datasets].join(", ")}
            </span>
          )
        }
        actions={grid && add}
      />
      {lost ? (
        <Notice tone="warn">Connection lost. The grid catches up when the server is back.</Notice>
      ) : (
        <ErrorNotice error={error} retry={refresh} />
      )}
      {grid && grid.missingIds.length > 0 && (
        <Notice
          tone="warn"
          action={
            <Button size="sm" onClick={() => setParams({ ids: ids.join() })}>
              Dismiss
            </Button>
          }
        >
          Left out, as deleted or unknown: {grid.missingIds.join(", ")}.
        </Notice>
      )}
      {grid === undefined && !error && <TableSkeleton rows={8} />}
      {grid && <GridPanel grid={grid} view={view} version={version} />}
      {grid === null && (
        <EmptyState
          icon={Columns3}
          title={view.asked.ids.length ? "These scorecards are gone" : "No scorecards in the grid"}
          action={
            <>
              {add}
              {canWrite && (
                <ButtonLink variant="primary" icon={FlaskConical} href="/playground">
                  Try a prompt
                </ButtonLink>
              )}
            </>
          }
        >
          A grid shows up to eight runs side by side, case by case, and fills in as they run.
        </EmptyState>
      )}
      {adding && (
        <Dialog title="Add a scorecard" onClose={() => setAdding(false)}>
          <ScorecardPicker
            label="Scorecard"
            value=""
            other={ids[0] ?? ""}
            onChange={(id) => {
              showColumns([...ids, id]);
              setAdding(false);
            }}
          />
        </Dialog>
      )}
    </Page>
  );
}
