import { formatValue } from "@scorecast/core";
import { formatCount } from "../lib/format.ts";
import { Card, Facts, IntervalBar } from "../ui/index.ts";
import type { Calibration } from "./calibration-view.tsx";

function Kappa({ kappa, interval }: Pick<Calibration, "kappa" | "interval">) {
  return (
    <>
      <p className="flex flex-wrap items-baseline gap-x-2 tabular-nums">
        <span className="font-semibold text-xl tracking-tight">
          {kappa?.toFixed(4) ?? "Undefined"}
        </span>
        {interval && (
          <span className="text-muted text-xs">
            95% interval {interval.low.toFixed(2)} to {interval.high.toFixed(2)}
          </span>
        )}
      </p>
      {interval && (
        <IntervalBar value={kappa} interval={interval} min={Math.min(0, interval.low)} mark={0} />
      )}
    </>
  );
}

export function KappaCard({ calibration }: { calibration: Calibration }) {
  const { kappa, agreement, labelled, unmeasured, tied } = calibration;
  return (
    <Card role="group" aria-label="Kappa" className="space-y-2">
      <h2 className="font-semibold">Cohen's kappa</h2>
      <Kappa {...calibration} />
      <p className="text-muted text-xs">
        {kappa !== null
          ? "0 is the agreement that chance would give, and 1 is perfect."
          : labelled === 0
            ? "No labelled output has a score to set against its label."
            : "Every label and every score is the same, so chance explains the agreement."}
      </p>
      <Facts
        facts={[
          ["Agreement", formatValue(agreement, "RATIO")],
          ["Labelled outputs", formatCount(labelled)],
          ["Left out, not measured", unmeasured > 0 && formatCount(unmeasured)],
          ["Left out, labels tied", tied > 0 && formatCount(tied)],
        ]}
      />
    </Card>
  );
}

export function PeopleCard({ people }: Pick<Calibration, "people">) {
  return (
    <Card role="group" aria-label="Between people" className="space-y-2">
      <h2 className="font-semibold">Kappa between people</h2>
      {people && <Kappa {...people} />}
      <p className="text-muted text-xs">
        {people
          ? "If people agree little with each other, make the question clearer before you tune the judge."
          : "No output has labels from two people yet. Have a colleague label some of the same ones, to see what agreement a judge can be held to."}
      </p>
      {people && (
        <Facts
          facts={[
            ["Agreement", formatValue(people.agreement, "RATIO")],
            ["Labelled by several", formatCount(people.outputs)],
          ]}
        />
      )}
    </Card>
  );
}
