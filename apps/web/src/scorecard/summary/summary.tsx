import { formatInterval, formatValue, hasEnded } from "@scorecast/core";
import { Check, X } from "lucide-react";
import Link from "next/link";
import { countOf } from "../../lib/format.ts";
import { inPageWords } from "../../lib/page-words.ts";
import { href } from "../../lib/use-url-state.ts";
import { Badge, Card, ErrorNotice, IntervalBar, Notice } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";
import { StatusReason } from "../status-reason.tsx";
import { CausesCard } from "./causes-card.tsx";
import { MetricCorrection, useCorrections } from "./corrections.tsx";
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

function GateCard({ id, gate }: { id: string; gate: NonNullable<Scorecard["gate"]> }) {
  const held = gate.checks.filter(({ passed }) => passed);
  const broken = gate.checks.filter(({ passed }) => !passed);
  return (
    <Card role="group" aria-label="Gate" className="space-y-2 py-3">
      <div className="flex items-baseline justify-between">
        <h2 className="font-semibold">Gate</h2>
        <span className="text-muted text-xs">
          {held.length} of {gate.checks.length} checks passed
        </span>
      </div>
      <ul className="space-y-1.5 text-xs">
        {[...broken, ...held].map(({ name, passed, message }) => (
          <li key={`${name} ${message}`} className="flex gap-1.5">
            {passed ? (
              <Check role="img" aria-label="passed" className="mt-px text-pass" />
            ) : (
              <X role="img" aria-label="failed" className="mt-px text-fail" />
            )}
            <span className="wrap-anywhere" title={name}>
              {message}
            </span>
          </li>
        ))}
      </ul>
      {gate.baselineId && (
        <Link
          className="link text-xs"
          href={href("/compare", { baseline: gate.baselineId, candidate: id })}
        >
          Compare with the baseline
        </Link>
      )}
    </Card>
  );
}

/** Each check's range narrows as cases are counted, until it leaves the threshold behind. */
function GateProgressCard(props: { progress: NonNullable<Scorecard["gateProgress"]> }) {
  const { counted, checks } = props.progress;
  return (
    <Card role="group" aria-label="Stopping early" className="space-y-3 py-3">
      <div className="flex items-baseline justify-between gap-2">
        <h2 className="font-semibold">Stopping early</h2>
        <span className="text-muted text-xs">{countOf(counted, "case")} counted</span>
      </div>
      <ul className="space-y-3 text-xs">
        {checks.map(({ name, passed, message, share }, index) => {
          const tone = passed === null ? "accent" : passed ? "pass" : "fail";
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: the checks are fixed, and two may share a name
            <li key={index} className="space-y-1.5" title={name}>
              <p className="wrap-anywhere">{message}</p>
              {share && (
                <IntervalBar
                  value={share.value}
                  interval={share.range}
                  mark={share.bound}
                  tone={tone}
                />
              )}
              <p className="flex items-center justify-between gap-2 text-muted tabular-nums">
                <Badge tone={tone}>{passed === null ? "Open" : passed ? "Holds" : "Fails"}</Badge>
                {share && `May end at ${formatInterval(share.range, "RATIO")}`}
              </p>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
