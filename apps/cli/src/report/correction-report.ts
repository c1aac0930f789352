import { type Client, graphql, type ResultOf } from "@scorecast/client";
import {
  countOf,
  describeHalving,
  formatDelta,
  formatInterval,
  formatValue,
} from "@scorecast/core";
import { type Block, lines, type Span, toned } from "./blocks.ts";

export const Correction = graphql(`
  fragment Correction on RateCorrection @_unmask {
    metric reason warnings
    judged { rate interval { low high } }
    corrected {
      rate interval { low high } labelled weight labelsToHalve
      labelsAlone { rate interval { low high } }
      sensitivity { rate interval { low high } }
      specificity { rate interval { low high } }
    }
  }
`);
type Correction = ResultOf<typeof Correction>;

export const DifferenceCorrection = graphql(`
  fragment DifferenceCorrection on DifferenceCorrection @_unmask {
    metric judged reason warnings
    corrected { delta interval { low high } conclusion labelled weight labelsToHalve }
  }
`);

const rate = (estimate: Correction["judged"]) =>
  estimate
    ? `${formatValue(estimate.rate, "RATIO")} (${formatInterval(estimate.interval, "RATIO")})`
    : "unknown";

const warned = (warnings: string[]): Span[][] => warnings.map((text) => [toned("warning", text)]);

export function correctionReport({
  metric,
  judged,
  corrected,
  reason,
  warnings,
}: Correction): Block {
  if (!corrected) return lines([`No corrected rate for ${metric}. ${reason}`], ...warned(warnings));
  return lines(
    [
      toned("strong", `Corrected rate ${rate(corrected)}`),
      `, where ${metric} says ${rate(judged)}`,
    ],
    [
      `From ${countOf(corrected.labelled, "random label")}, which alone give ${rate(corrected.labelsAlone)}`,
    ],
    [`Sensitivity ${rate(corrected.sensitivity)}, specificity ${rate(corrected.specificity)}`],
    [toned("faint", describeHalving(corrected.labelsToHalve, "label"))],
    ...warned(warnings),
  );
}

const Corrections = graphql(
  `query Corrections($id: ID!) { scorecard(id: $id) { corrections { ...Correction } } }`,
  [Correction],
);

export async function correctionsReport(client: Client, id: string): Promise<Block[]> {
  const { scorecard } = await client.request(Corrections, { id });
  return scorecard?.corrections.map(correctionReport) ?? [];
}

const conclusions = { BETTER: "better", WORSE: "worse", UNCLEAR: "no clear difference" };

export function differenceCorrectionReport(
  correction: ResultOf<typeof DifferenceCorrection>,
): Block {
  const { metric, judged, corrected, reason, warnings } = correction;
  if (!corrected)
    return lines([`No corrected difference for ${metric}. ${reason}`], ...warned(warnings));
  const { delta, interval, conclusion, labelled, labelsToHalve } = corrected;
  return lines(
    [
      toned("strong", `Corrected difference ${formatDelta(delta, "RATIO")}`),
      ` (${formatInterval(interval, "RATIO", formatDelta)}): ${conclusions[conclusion]}. ${metric} says ${formatDelta(judged, "RATIO")}`,
    ],
    [
      toned(
        "faint",
        `From ${countOf(labelled, "labelled pair")}. ${describeHalving(labelsToHalve, "pair")}`,
      ),
    ],
    ...warned(warnings),
  );
}
