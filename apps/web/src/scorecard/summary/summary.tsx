import { formatInterval, formatValue } from "@scorecast/core";
import Link from "next/link";
import { inPageWords } from "../../lib/page-words.ts";
import { href } from "../../lib/use-url-state.ts";
import { Card, ErrorNotice, Notice } from "../../ui/index.ts";
import { hasEnded, type Scorecard } from "../live-scorecard.ts";
import { StatusReason } from "../status-reason.tsx";
import { CausesCard } from "./causes-card.tsx";
import { MetricCorrection, useCorrections } from "./corrections.tsx";
import { GateCard, GateProgressCard } from "./gate-card.tsx";
import { MetricCard } from "./metric-card.tsx";
import { fills, ProportionBar } from "./proportion-bar.tsx";

export function Summary({ scorecard }: { scorecard: Scorecard }) {
  const { metrics, causes, gate, measuredNothing } = scorecard;
  const { corrections, error } = useCorrections(scorecard);
  const hasParent = ({ parent }: (typeof metrics)[number]) =>
    metrics.some(({ metric }) => metric === parent);
  // A warning foretells a skip; once that has happened, the cause says it.
  const warnings = scorecard.warnings.filter(
    (text) => !causes.some(({ reason }) => text.includes(reason)),
  );
  return (
    <div className="space-y-3">
      <StatusReason scorecard={scorecard} />
      {hasEnded(scorecard) && measuredNothing.length > 0 && (
        <Notice tone="warn" title="Measured nothing">
          {measuredNothing.join(", ")}
        </Notice>
      )}
      {warnings.length > 0 && <Notice tone="warn">{inPageWords(warnings.join("\n"))}</Notice>}
      {scorecard.stoppedEarly && <Notice>{scorecard.stoppedEarly.reason}</Notice>}
      <ErrorNotice error={error} />
      <VerdictCard scorecard={scorecard} />
      {!hasEnded(scorecard) && scorecard.gateProgress && (
        <GateProgressCard progress={scorecard.gateProgress} />
      )}
      {gate && <GateCard id={scorecard.id} gate={gate} />}
      {causes.length > 0 && <CausesCard causes={causes} />}
      {metrics
        .filter((summary) => !hasParent(summary))
        .map((summary) => (
          <MetricCard
            key={summary.metric}
            summary={summary}
            criteria={metrics.filter(({ parent }) => parent === summary.metric)}
          >
            {corrections
              .filter(({ metric }) => `${metric}:`.startsWith(`${summary.metric}:`))
              .map((each) => (
                <MetricCorrection key={each.metric} id={scorecard.id} correction={each} />
              ))}
          </MetricCard>
        ))}
    </div>
  );
}

function VerdictCard({ scorecard }: { scorecard: Scorecard }) {
  const { pass, fail, undecided, passRate, interval } = scorecard.verdicts;
  const { settled, total } = scorecard.progress;
  return (
    <Card role="group" aria-label="Verdicts" className="space-y-2 pt-3 pb-2">
      <div>
        <div className="flex items-baseline justify-between gap-2">
          <h2 className="font-semibold">
            Pass rate
            {settled < total && !scorecard.stoppedEarly && (
              <span className="font-normal text-muted">
                {hasEnded(scorecard) ? " of what was scored" : " so far"}
              </span>
            )}
          </h2>
          <Link
            className="link text-xs"
            prefetch={false}
            href={href("/", { name: scorecard.name })}
          >
            Trend
          </Link>
        </div>
        <p className="flex items-baseline justify-between gap-2 tabular-nums">
          <span className="font-semibold text-xl tracking-tight">
            {formatValue(passRate, "RATIO")}
          </span>
          <span className="text-muted text-xs">
            {interval
              ? `95% interval ${formatInterval(interval, "RATIO")}`
              : passRate === null && "No case is decided"}
          </span>
        </p>
      </div>
      <ProportionBar
        className="h-2.5"
        shares={[
          { label: "passed", count: pass, fill: fills.pass, filter: { verdict: "PASS" } },
          { label: "failed", count: fail, fill: fills.fail, filter: { verdict: "FAIL" } },
          {
            label: "undecided",
            count: undecided,
            fill: fills.unmeasured,
            filter: { verdict: "UNDECIDED" },
          },
        ]}
      />
    </Card>
  );
}
