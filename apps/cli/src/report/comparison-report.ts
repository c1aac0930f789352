import type { ResultOf } from "@scorecast/client";
import type { Difference } from "@scorecast/client/operations/decisions";
import { countOf, formatDelta, formatInterval, formatPValue, formatValue } from "@scorecast/core";
import { type Block, lines, list, type Span, table, toned } from "./blocks.ts";
import { shorten } from "./printable.ts";

interface Comparison {
  cases: number;
  unpaired: number;
  verdicts: ResultOf<typeof Difference>;
  metrics: ResultOf<typeof Difference>[];
  warnings: string[];
}

export interface Compared {
  comparison: Comparison;
  /** The ids of the first cases whose verdict regressed. */
  regressed: string[];
}

const conclusions = {
  BETTER: toned("good", "better"),
  WORSE: toned("bad", "worse"),
  UNCLEAR: "unclear",
} as const;

function row([name, each]: [Span, Comparison["verdicts"]]): Span[] {
  const { unit, interval } = each;
  return [
    name,
    formatValue(each.baseline, unit),
    formatValue(each.candidate, unit),
    formatDelta(each.delta, unit),
    formatInterval(interval, unit, formatDelta),
    ...[each.paired, each.improved, each.regressed].map(String),
    formatPValue(each.pValue),
    conclusions[each.conclusion],
  ];
}

export function differenceTable(title: string, named: [Span, Comparison["verdicts"]][]): Block {
  const figures = [">Baseline", ">Candidate", ">Difference", ">95% interval"];
  return table([title, ...figures, ">Paired", ">Improved", ">Regressed", ">p", ""], named.map(row));
}

export function comparisonReport(title: string, { comparison, regressed }: Compared): Block[] {
  const { cases, unpaired, verdicts, metrics, warnings } = comparison;
  const some =
    regressed.length < verdicts.regressed
      ? ` (first ${regressed.length} of ${verdicts.regressed})`
      : "";
  return [
    lines(
      [toned("strong", title)],
      [
        toned(
          "faint",
          `${verdicts.paired.toLocaleString("en-US")} of ${countOf(cases, "case")} compared by verdict, ${unpaired.toLocaleString("en-US")} unpaired`,
        ),
      ],
      ...warnings.map((warning) => [toned("warning", warning)]),
    ),
    lines([verdicts.summary]),
    differenceTable(
      "Metric",
      [verdicts, ...metrics].map((each) => [each.metric ?? toned("strong", "Pass rate"), each]),
    ),
    ...list(
      toned("strong", `Regressed cases${some}`),
      regressed.map((caseId) => ({ spans: [shorten(caseId, 60)] })),
    ),
  ];
}
