import type { ConnectionState } from "@scorecast/client";
import { formatValue, hasEnded } from "@scorecast/core";
import { Radio, WifiOff } from "lucide-react";
import { useState } from "react";
import { countOf, formatCount } from "../lib/format.ts";
import { useNow } from "../lib/use-now.ts";
import { ProgressBar, TimeAgo } from "../ui/index.ts";
import type { Scorecard } from "./live-scorecard.ts";

const rateWindowMs = 30_000;

/** Cases a second, lately. Time spent paused, waiting or disconnected does not count. */
function useRate(settled: number, running: boolean): number | null {
  const now = useNow(1000);
  const [samples, setSamples] = useState([{ at: now, settled }]);
  if (samples.at(-1)?.at !== now) {
    const recent = running ? samples.filter(({ at }) => at > now - rateWindowMs) : [];
    setSamples([...recent, { at: now, settled }]);
  }
  const [first, last] = [samples[0], samples.at(-1)];
  if (!running || !first || !last || last.settled === first.settled) return null;
  return (1000 * (last.settled - first.settled)) / (last.at - first.at);
}

function formatRate(perSecond: number): string {
  if (perSecond < 1) return `${(perSecond * 60).toFixed(1)} a minute`;
  return `${perSecond < 10 ? perSecond.toFixed(1) : formatCount(Math.round(perSecond))} a second`;
}

function spend({ usage, budgetUsd }: Scorecard): string | null {
  const known = (usage.judgeCostUsd ?? 0) + (usage.harnessCostUsd ?? 0) + (usage.userCostUsd ?? 0);
  if (usage.judgeCalls > 0 && usage.judgeCostUsd === null) {
    return `${known > 0 ? `${formatValue(known, "USD")} spent, ` : ""}judge price unknown`;
  }
  if (budgetUsd !== null)
    return `${formatValue(known, "USD")} of ${formatValue(budgetUsd, "USD")} spent`;
  return known > 0 ? `${formatValue(known, "USD")} spent` : null;
}

export function RunStrip(props: { scorecard: Scorecard; connection: ConnectionState }) {
  const { scorecard, connection } = props;
  const { progress, startedAt, finishedAt, plan, usage } = scorecard;
  const { settled, total } = progress;
  const running = scorecard.status === "RUNNING" && connection === "live";
  // How long a provider will keep a run waiting is not known, so the pace so far predicts nothing.
  const waiting = running && scorecard.statusReason;
  const rate = useRate(settled, running && !waiting);
  const took = startedAt && finishedAt && (Date.parse(finishedAt) - Date.parse(startedAt)) / 1000;
  const notes = [
    waiting && "waiting",
    rate && formatRate(rate),
    rate &&
      !scorecard.open &&
      `${formatValue(Math.ceil((total - settled) / rate), "SECONDS")} left${scorecard.gateProgress ? " at most" : ""}`,
    scorecard.open && !hasEnded(scorecard) && "open for more outputs",
    scorecard.stoppedEarly && "stopped early",
    took && `took ${formatValue(took, "SECONDS")}`,
    spend(scorecard),
    usage.reusedOutputs > 0 && `${countOf(usage.reusedOutputs, "output")} reused`,
  ].filter(Boolean);
  return (
    <div className="flex shrink-0 items-center gap-x-4 gap-y-1 rounded-lg border bg-surface px-3 py-2 text-xs tabular-nums max-lg:flex-wrap lg:h-9 lg:whitespace-nowrap">
      <ProgressBar
        label="Progress"
        value={settled}
        total={total}
        className="w-full shrink-0 lg:w-[16%]"
      />
      <span className="font-medium">
        {formatCount(settled)} of {formatCount(total)} {plan.trials > 1 ? "trials" : "cases"}
      </span>
      <span className="text-muted lg:flex-1 lg:truncate">{notes.join("  ·  ")}</span>
      {hasEnded(scorecard) ? (
        <span className="truncate text-muted">
          {plan.dataset.name}
          {plan.harness && ` × ${plan.harness.name}`} · <TimeAgo at={scorecard.createdAt} />
        </span>
      ) : (
        <Connection state={connection} />
      )}
    </div>
  );
}

function Connection({ state }: { state: ConnectionState }) {
  return (
    <span
      role="status"
      aria-label="Connection"
      className="flex items-center gap-1.5 font-medium text-muted"
    >
      {state === "connecting" && "Connecting"}
      {state === "closed" && "Not connected"}
      {state === "live" && (
        <>
          <Radio className="text-pass" /> Live
        </>
      )}
      {state === "reconnecting" && (
        <span className="flex items-center gap-1.5 rounded bg-warn-soft px-2 py-1 text-warn">
          <WifiOff /> Connection lost. Reconnecting, and nothing will be missed.
        </span>
      )}
    </span>
  );
}
