import { formatValue } from "@scorecast/core";
import { Maximize2, SearchX } from "lucide-react";
import { memo } from "react";
import { connection } from "../lib/create-client.ts";
import { refresh } from "../lib/refresh.ts";
import { href, setUrlState, useUrlState } from "../lib/use-url-state.ts";
import { isHeading } from "../scorecard/summary/metric-figures.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Notice,
  Page,
  PageHeader,
  Section,
  Segmented,
  TableSkeleton,
} from "../ui/index.ts";
import { ChartCard, MetricChart, PassRateChart, TrafficCharts } from "./charts.tsx";
import { Headlines } from "./headlines.tsx";
import { MonitorActions } from "./monitor-actions.tsx";
import { Causes, Events, Failures } from "./monitor-lists.tsx";
import { MonitorNotices, StateBadge } from "./monitor-notices.tsx";
import { SplitPanel } from "./split-panel.tsx";
import {
  type Monitor,
  type Range,
  ranges,
  useMonitor,
  useWindow,
  usualRange,
  type Window,
} from "./use-monitor.ts";
import { Wall } from "./wall.tsx";

const parent = { href: "/monitors", label: "Monitors" };
const rangeOptions = Object.entries(ranges).map(([value, { label }]) => ({ value, label }));

export function MonitorPage({ id }: { id: string }) {
  const { monitor, error, version } = useMonitor(id);
  if (monitor) return <Dashboard monitor={monitor} error={error} version={version} />;
  return (
    <Page title={id}>
      <PageHeader parent={parent} title={id} />
      <ErrorNotice error={error} retry={refresh} />
      {monitor === undefined && !error && <TableSkeleton />}
      {monitor === null && (
        <EmptyState
          icon={SearchX}
          title={`There is no monitor “${id}”`}
          action={<ButtonLink href="/monitors">Show all monitors</ButtonLink>}
        >
          It may have been deleted, or belong to another workspace.
        </EmptyState>
      )}
    </Page>
  );
}

function Dashboard(props: { monitor: Monitor; error: Error | undefined; version: string }) {
  const { monitor } = props;
  const { id, splitBy, latestVersion } = monitor;
  const [params] = useUrlState();
  const { canWrite } = useViewer();
  const wall = params.has("wall");
  const asked = params.get("range") ?? "";
  const range = Object.hasOwn(ranges, asked) ? (asked as Range) : usualRange(monitor);
  const split = wall
    ? undefined
    : (splitBy.find((name) => name === params.get("by")) ?? splitBy[0]);
  const { window, error, words, by } = useWindow(id, range, split, props.version);
  const trouble =
    connection.useValue() === "lost" ? (
      <Notice tone="warn" title="Connection lost">
        These figures are not current. They catch up when the server is back.
      </Notice>
    ) : (
      <ErrorNotice error={props.error ?? error} retry={refresh} />
    );
  if (wall) return <Wall monitor={monitor} window={window} words={words} trouble={trouble} />;

  return (
    <Page title={id}>
      <PageHeader
        parent={parent}
        title={id}
        badges={<StateBadge monitor={monitor} />}
        description={[monitor.description, monitor.versions.join(", ")].filter(Boolean).join(" · ")}
        actions={
          <>
            <Segmented
              label="Range"
              options={rangeOptions}
              value={range}
              onChange={(next) => setUrlState({ range: next })}
            />
            <Button icon={Maximize2} onClick={() => setUrlState({ wall: 1 }, { push: true })}>
              Wall view
            </Button>
            {canWrite && <MonitorActions monitor={monitor} />}
          </>
        }
      />
      {trouble}
      <MonitorNotices monitor={monitor} window={window} />
      {monitor.started &&
        monitor.ref === id &&
        latestVersion &&
        latestVersion !== monitor.version && (
          <Notice>
            It runs version {monitor.version}, and the latest is {latestVersion}. “Update versions”
            changes to that.
          </Notice>
        )}
      {window?.figures.seen === 0 && (
        <Notice>
          {monitor.started
            ? `No trace has passed its filter in the last ${words}. A trace shows here once it has been quiet for a moment.`
            : "It is stopped. Once it is started, it scores the traces that arrive from then on."}
        </Notice>
      )}
      {window ? <Panels monitor={monitor} window={window} by={by} /> : !error && <TableSkeleton />}
    </Page>
  );
}

/** The page hears of changes more often than it reads them, and these are costly to draw. */
const Panels = memo(function Panels({
  monitor,
  window,
  by,
}: {
  monitor: Monitor;
  window: Window;
  by: string;
}) {
  const { canWrite } = useViewer();
  const { metrics, causes } = window.figures;
  const failing = { monitor: monitor.id, verdict: "FAIL" };
  const key = [
    "The band is each step's 95% interval.",
    monitor.minPassRate !== null &&
      `The dashed line is the least pass rate, ${formatValue(monitor.minPassRate, "RATIO")}.`,
    window.events.some(({ kind }) => kind === "ALERT") && "Shading is an alert.",
    window.events.some(({ kind }) => kind === "CHANGED") && "A diamond is a change of versions.",
  ];
  return (
    <>
      <Headlines monitor={monitor} figures={window.figures} />
      <ChartCard title="Pass rate over time" note={key.filter(Boolean).join(" ")}>
        <PassRateChart monitor={monitor} window={window} className="h-60" />
      </ChartCard>
      <div className="grid @2xl:grid-cols-2 @5xl:grid-cols-3 gap-3">
        {metrics.map(
          (metric) =>
            !isHeading(metric, metrics) && (
              <MetricChart key={metric.metric} window={window} metric={metric} />
            ),
        )}
        <TrafficCharts window={window} />
      </div>
      <Causes causes={causes} />
      {by && window.figures.seen > 0 && <SplitPanel monitor={monitor} window={window} by={by} />}
      <div className="grid @4xl:grid-cols-[3fr_2fr] items-start gap-x-3 gap-y-4">
        <Section
          title="Newest failures"
          actions={
            monitor.failures.length > 0 && (
              <>
                <ButtonLink size="sm" href={href("/traces", failing)}>
                  Show all
                </ButtonLink>
                {canWrite && (
                  <ButtonLink size="sm" href={href("/traces", { ...failing, add: 1 })}>
                    Add to a dataset
                  </ButtonLink>
                )}
              </>
            )
          }
        >
          <Failures monitor={monitor} />
        </Section>
        <Section title={<span className="leading-6.5">Alerts and changes</span>}>
          <Events events={window.events} />
        </Section>
      </div>
    </>
  );
});
