import { formatDelta, formatInterval, formatValue, hasEnded } from "@scorecast/core";
import clsx from "clsx";
import { Anchor, Ban, Ellipsis, GitCompareArrows, Pencil, X } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { conclusionOf } from "../compare/comparison.ts";
import { openItem } from "../lib/drawer-state.ts";
import { formatCount, formatTime } from "../lib/format.ts";
import { href, setUrlState } from "../lib/use-url-state.ts";
import { CancelDialog } from "../scorecard/scorecard-dialogs.tsx";
import { coverage, headline } from "../scorecard/summary/metric-figures.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Badge,
  IconButton,
  Menu,
  MenuItem,
  ProgressBar,
  Skeleton,
  StatusBadge,
} from "../ui/index.ts";
import { letterOf, showColumns } from "./grid-view.ts";
import { type Compared, type Run, titleOf, useDeletion } from "./use-grid.ts";

interface Column {
  runs: Run[];
  run: Run;
  baselineId: string;
}

const small = "truncate text-muted text-xs tabular-nums";

export function ColumnHead(
  props: Column & { metric: string | null; compared: Compared | undefined },
) {
  const { runs, run, baselineId, metric, compared } = props;
  useDeletion(run.id);
  const { verdicts, progress, usage, plan } = run;
  const summary = run.metrics.find((each) => each.metric === metric);
  const interval = summary ? summary.interval : verdicts.interval;
  const counts = summary
    ? coverage(summary)
    : `${formatCount(verdicts.pass)} of ${formatCount(verdicts.pass + verdicts.fail)} pass` +
      (verdicts.undecided ? `, ${formatCount(verdicts.undecided)} undecided` : "");
  const about = [
    run.stoppedEarly && "stopped early",
    plan.model?.name,
    // With reused outputs, what the run spent is not what the prompt costs.
    usage.harnessCostUsd !== null &&
      !usage.reusedOutputs &&
      formatValue(usage.harnessCostUsd, "USD"),
    usage.reusedOutputs > 0 && `${formatCount(usage.reusedOutputs)} reused`,
  ].filter(Boolean);
  return (
    <div className="flex flex-col gap-0.5">
      <div className="-mr-1.5 flex items-center gap-1">
        <Badge tone="accent" className="shrink-0">
          {letterOf(runs.indexOf(run))}
        </Badge>
        <Link
          prefetch={false}
          href={href("/scorecard", { id: run.id })}
          title={`${titleOf(run)}: ${run.name}, ${formatTime(run.createdAt)}`}
          className="mr-auto truncate font-semibold hover:underline"
        >
          {titleOf(run)}
        </Link>
        <ColumnActions runs={runs} run={run} baselineId={baselineId} />
      </div>
      <p className={small}>{about.join(" · ") || formatTime(run.createdAt)}</p>
      <p className="flex items-baseline gap-2">
        <span className="max-w-full shrink-0 truncate font-semibold text-base tabular-nums">
          {summary ? headline(summary) : formatValue(verdicts.passRate, "RATIO")}
        </span>
        <span className={small} title="95% interval">
          {interval && formatInterval(interval, summary?.unit ?? "RATIO")}
        </span>
      </p>
      <p className={small} title={counts}>
        {counts}
      </p>
      {runs.length > 1 && <Difference run={run} baselineId={baselineId} compared={compared} />}
      {run.status !== "COMPLETED" && (
        <div className="flex h-5 items-center gap-2">
          <StatusBadge status={run.status} />
          <ProgressBar
            label={`Progress of column ${letterOf(runs.indexOf(run))}`}
            value={progress.settled}
            total={progress.total}
            className="flex-1"
          />
        </div>
      )}
    </div>
  );
}

function Difference(props: Omit<Column, "runs"> & { compared: Compared | undefined }) {
  const { run, baselineId, compared } = props;
  if (run.id === baselineId)
    return (
      <Badge icon={Anchor} className="self-start">
        Baseline
      </Badge>
    );
  const sides = compared?.columns.filter(({ scorecard }) =>
    [run.id, baselineId].includes(scorecard.id),
  );
  const difference = sides?.find(({ comparison }) => comparison)?.comparison?.difference;
  if (!sides || !difference) return <Skeleton className="h-5" />;

  // Whoever looks again and again finds a difference by chance, so nothing is concluded before the end.
  const ended = sides.every(({ scorecard }) => hasEnded(scorecard));
  const { tone, icon, words } = conclusionOf(difference);
  const { delta, interval, unit, improved, regressed } = difference;
  const changed = improved + regressed > 0;
  return (
    <div title={ended ? difference.summary : undefined} className="flex flex-col gap-0.5">
      <p className="flex h-5 items-center gap-1.5">
        {changed && delta !== null && (
          <span className="shrink-0 font-medium tabular-nums">{formatDelta(delta, unit)}</span>
        )}
        {ended ? (
          <Badge tone={tone} icon={icon} className="min-w-0">
            {words}
          </Badge>
        ) : (
          <span className={small}>{`on ${formatCount(difference.paired)} cases so far`}</span>
        )}
      </p>
      <p className={clsx(small, (!ended || run.status !== "COMPLETED") && "hidden")}>
        {changed && interval && `${formatInterval(interval, unit, formatDelta)}, `}
        {`${formatCount(difference.paired)} paired`}
      </p>
    </div>
  );
}

function ColumnActions({ runs, run, baselineId }: Column) {
  const router = useRouter();
  const { canWrite } = useViewer();
  const [cancelling, setCancelling] = useState(false);
  const letter = letterOf(runs.indexOf(run));
  const edit = () => {
    setUrlState({ row: null });
    openItem({ edit: run.id });
  };
  return (
    <>
      {canWrite && run.variant && (
        <IconButton size="sm" icon={Pencil} label={`Edit the prompt of ${letter}`} onClick={edit} />
      )}
      <Menu trigger={<IconButton size="sm" icon={Ellipsis} label={`More about ${letter}`} />}>
        {run.id !== baselineId && (
          <>
            <MenuItem icon={Anchor} onSelect={() => setUrlState({ baseline: run.id, row: null })}>
              Make it the baseline
            </MenuItem>
            <MenuItem
              icon={GitCompareArrows}
              onSelect={() =>
                router.push(href("/compare", { baseline: baselineId, candidate: run.id }))
              }
            >
              Compare by every metric
            </MenuItem>
          </>
        )}
        {canWrite && !hasEnded(run) && (
          <MenuItem icon={Ban} onSelect={() => setCancelling(true)}>
            Cancel the run
          </MenuItem>
        )}
        <MenuItem
          icon={X}
          onSelect={() => showColumns(runs.flatMap(({ id }) => (id === run.id ? [] : id)))}
        >
          Take out of the grid
        </MenuItem>
      </Menu>
      {cancelling && <CancelDialog scorecard={run} onClose={() => setCancelling(false)} />}
    </>
  );
}
