import { formatInterval } from "@scorecast/core";
import { Check, X } from "lucide-react";
import Link from "next/link";
import { countOf } from "../../lib/format.ts";
import { href } from "../../lib/use-url-state.ts";
import { Badge, Card, IntervalBar } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";

export function GateCard({ id, gate }: { id: string; gate: NonNullable<Scorecard["gate"]> }) {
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
export function GateProgressCard(props: { progress: NonNullable<Scorecard["gateProgress"]> }) {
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
