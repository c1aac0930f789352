import { graphql, type ResultOf } from "@scorecast/client";
import { describeHalving, formatInterval, formatValue } from "@scorecast/core";
import { countOf } from "../../lib/format.ts";
import { inPageWords } from "../../lib/page-words.ts";
import { IntervalBar } from "../../ui/index.ts";

export const CorrectionFields = graphql(`
  fragment CorrectionFields on RateCorrection @_unmask {
    metric reason warnings drawable sampled firstOpenAt
    judged { rate interval { low high } }
    corrected {
      rate interval { low high } labelled labelsToHalve
      labelsAlone { rate interval { low high } }
      sensitivity { rate interval { low high } }
      specificity { rate interval { low high } }
    }
  }
`);
export type Correction = ResultOf<typeof CorrectionFields>;
type Estimate = Correction["judged"];

export const written = (estimate: Estimate) =>
  estimate &&
  `${formatValue(estimate.rate, "RATIO")} (${formatInterval(estimate.interval, "RATIO")})`;

/** The two rates on one scale, and whatever bears on them. */
export function CorrectedRate({ correction }: { correction: Correction }) {
  const { judged, corrected, reason, warnings } = correction;
  const rows = [
    { name: "People would pass", estimate: corrected, tone: "accent" },
    { name: "The metric passes", estimate: judged, tone: "neutral" },
  ] as const;
  return (
    <div className="space-y-1.5">
      {corrected &&
        rows.map(({ name, estimate, tone }) => (
          <div key={name}>
            <p className="flex flex-wrap justify-between gap-x-3 tabular-nums">
              <span className="text-muted">{name}</span>
              <span className={tone === "accent" ? "font-semibold" : ""}>{written(estimate)}</span>
            </p>
            <IntervalBar value={estimate?.rate ?? null} interval={estimate?.interval} tone={tone} />
          </div>
        ))}
      <p className="text-muted text-xs">
        {corrected
          ? `From ${countOf(corrected.labelled, "random label")}. ${describeHalving(corrected.labelsToHalve, "label")}`
          : inPageWords(reason ?? "")}
      </p>
      {warnings.map((warning) => (
        <p key={warning} className="text-warn text-xs">
          {warning}
        </p>
      ))}
    </div>
  );
}
