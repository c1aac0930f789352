import { formatInterval } from "@scorecast/core";
import { countOf } from "../../lib/format.ts";
import { Badge, Card, IntervalBar } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";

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
