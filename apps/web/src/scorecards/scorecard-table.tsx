import { formatInterval, formatValue } from "@scorecast/core";
import Link from "next/link";
import { formatCount } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import {
  GateBadge,
  IntervalBar,
  ProgressBar,
  ScorecardLink,
  StatusBadge,
  Table,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { Sparkline } from "./trend-chart.tsx";
import { runsOf } from "./trend-runs.ts";
import type { Listed } from "./use-scorecards.ts";

const origins: Partial<Record<Listed["origin"], string>> = { RESCORE: "re-score", RETRY: "retry" };

export function ScorecardTable(props: {
  scorecards: readonly Listed[];
  selected: readonly Listed[];
  onToggle: (scorecard: Listed) => void;
}) {
  const { scorecards } = props;
  const trends = scorecards.some(({ name }) => runsOf(name, scorecards).length > 1);
  return (
    <Table label="Scorecards">
      <thead>
        <tr>
          <Th className="w-8 pr-0">
            <span className="sr-only">Select</span>
          </Th>
          <Th>Name</Th>
          <Th>Status</Th>
          <Th numeric>Pass rate</Th>
          <Th className="@max-4xl:hidden">95% interval</Th>
          <Th hidden={!trends} className="@max-2xl:hidden">
            Trend
          </Th>
          <Th numeric className="@max-2xl:hidden">
            Cases
          </Th>
          <Th className="@max-6xl:hidden">Dataset and harness</Th>
          <Th numeric className="@max-xl:hidden">
            Started
          </Th>
        </tr>
      </thead>
      <tbody>
        {scorecards.map((scorecard, place) => {
          const { id, name, verdicts, progress, plan } = scorecard;
          const selected = props.selected.some((one) => one.id === id);
          const earlier = runsOf(name, scorecards.slice(place));
          const runs = earlier
            .filter(
              (run) =>
                run.series === earlier.at(-1)?.series &&
                (run.origin !== "RESCORE" || run.id === id),
            )
            .slice(-12);
          const source = [plan.harness?.name ?? "recorded", plan.model?.name]
            .filter(Boolean)
            .join(", ");
          return (
            <Tr key={id} selected={selected}>
              <Td className="pr-0">
                <input
                  type="checkbox"
                  aria-label={`Select ${name}`}
                  className="block size-3.5"
                  checked={selected}
                  onChange={() => props.onToggle(scorecard)}
                />
              </Td>
              <Td className="w-1/4 max-w-0 @max-2xl:w-1/2">
                <ScorecardLink
                  id={id}
                  title={name}
                  className="wrap-anywhere block py-1 font-medium hover:text-accent @2xl:truncate"
                >
                  {name}{" "}
                  <span className="font-normal text-muted text-xs">
                    {[origins[scorecard.origin], scorecard.stoppedEarly && "stopped early"]
                      .filter(Boolean)
                      .join(", ")}
                  </span>
                </ScorecardLink>
              </Td>
              <Td className="@2xl:w-56">
                <Status scorecard={scorecard} />
              </Td>
              <Td numeric className="font-medium">
                {formatValue(verdicts.passRate, "RATIO")}
              </Td>
              <Td className="@max-4xl:hidden">
                {verdicts.interval && (
                  <div className="flex items-center gap-3 whitespace-nowrap text-muted text-xs tabular-nums">
                    <IntervalBar
                      value={verdicts.passRate}
                      interval={verdicts.interval}
                      className="w-24 shrink-0"
                    />
                    {formatInterval(verdicts.interval, "RATIO")}
                  </div>
                )}
              </Td>
              <Td hidden={!trends} className="@max-2xl:hidden">
                {earlier.length > 1 && (
                  <Link
                    href={href("/", { name })}
                    prefetch={false}
                    aria-label={`All runs of ${name}`}
                    title="See all runs of this name"
                    className="block"
                  >
                    {runs.length > 1 ? (
                      <Sparkline runs={runs} />
                    ) : (
                      <span className="link text-xs">All runs</span>
                    )}
                  </Link>
                )}
              </Td>
              <Td numeric className="@max-2xl:hidden">
                {verdicts.undecided > 0 && (
                  <span className="mr-2 text-warn text-xs">
                    {formatCount(verdicts.undecided)} undecided
                  </span>
                )}
                {progress.settled < progress.total && `${formatCount(progress.settled)} / `}
                {formatCount(progress.total)}
              </Td>
              <Td
                className="w-1/6 max-w-0 truncate text-muted @max-6xl:hidden"
                title={`${plan.dataset.name}@${plan.dataset.version}, ${source}`}
              >
                {plan.dataset.name} · {source}
              </Td>
              <Td numeric className="text-muted @max-xl:hidden">
                <TimeAgo at={scorecard.createdAt} />
              </Td>
            </Tr>
          );
        })}
      </tbody>
    </Table>
  );
}

function Status({
  scorecard: { name, status, statusReason, gate, progress },
}: {
  scorecard: Listed;
}) {
  if (status === "COMPLETED" && gate) {
    return <GateBadge passed={gate.passed} />;
  }
  return (
    <div className="flex items-center gap-2" title={statusReason ?? undefined}>
      <StatusBadge status={status} />
      {(status === "RUNNING" || status === "PAUSED") && (
        <ProgressBar
          label={`Progress of ${name}`}
          value={progress.settled}
          total={progress.total}
          className="w-16 @max-xl:hidden"
        />
      )}
    </div>
  );
}
