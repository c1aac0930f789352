import { type Client, graphql, type ResultOf } from "@scorecast/client";
import {
  compareSaved,
  formatDelta,
  formatInterval,
  formatPValue,
  formatValue,
  regressedCases,
  type SavedScorecard,
} from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkWritable, writeTo } from "../files.ts";
import { type Block, lines, list, type Span, table, toned } from "../report/blocks.ts";
import { shorten } from "../report/printable.ts";
import { renderMarkdown } from "../report/render-markdown.ts";
import { plural } from "../report/words.ts";
import { fetchSaved, namesFile, readSaved } from "../run/saved-scorecard.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const Difference = graphql(`
  fragment Difference on MetricDifference @_unmask {
    metric unit paired baseline candidate delta interval { low high }
    improved regressed pValue conclusion casesNeeded summary
  }
`);

const Compare = graphql(
  `query Compare($baseline: ID!, $candidate: ID!, $first: Int!) {
    scorecardComparison(baselineId: $baseline, candidateId: $candidate) {
      cases paired unpaired warnings verdicts { ...Difference } metrics { ...Difference }
      pairs(change: REGRESSED, first: $first) { nodes { candidate { caseId } } }
    }
  }`,
  [Difference],
);

type Comparison = Omit<NonNullable<ResultOf<typeof Compare>["scorecardComparison"]>, "pairs">;

interface Compared {
  comparison: Comparison;
  /** The ids of the first cases whose verdict regressed. */
  regressed: string[];
}

const regressedShown = 10;

const conclusions = {
  BETTER: toned("good", "better"),
  WORSE: toned("bad", "worse"),
  UNCLEAR: "unclear",
} as const;

function row(each: Comparison["verdicts"]): Span[] {
  const { unit, interval } = each;
  return [
    each.metric ?? toned("strong", "Pass rate"),
    formatValue(each.baseline, unit),
    formatValue(each.candidate, unit),
    formatDelta(each.delta, unit),
    formatInterval(interval, unit, formatDelta),
    ...[each.paired, each.improved, each.regressed].map(String),
    formatPValue(each.pValue),
    conclusions[each.conclusion],
  ];
}

function comparisonReport(title: string, { comparison, regressed }: Compared): Block[] {
  const { cases, unpaired, verdicts, metrics, warnings } = comparison;
  const figures = [">Baseline", ">Candidate", ">Difference", ">95% interval"];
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
          `${verdicts.paired} of ${plural(cases, "case")} compared by verdict, ${unpaired} unpaired`,
        ),
      ],
      ...warnings.map((warning) => [toned("warning", warning)]),
    ),
    lines([verdicts.summary]),
    table(
      ["Metric", ...figures, ">Paired", ">Improved", ">Regressed", ">p", ""],
      [verdicts, ...metrics].map(row),
    ),
    ...list(
      toned("strong", `Regressed cases${some}`),
      regressed.map((caseId) => ({ spans: [shorten(caseId, 60)] })),
    ),
  ];
}

function compareFiles(baseline: SavedScorecard, candidate: SavedScorecard): Compared {
  const regressed = regressedCases(baseline, candidate).slice(0, regressedShown);
  return { comparison: compareSaved(baseline, candidate), regressed };
}

async function compareStored(client: Client, baseline: string, candidate: string) {
  const asked = { baseline, candidate, first: regressedShown };
  const { scorecardComparison } = await client.request(Compare, asked);
  if (scorecardComparison) {
    const { pairs, ...comparison } = scorecardComparison;
    const regressed = pairs.nodes.flatMap((pair) => pair.candidate[0]?.caseId ?? []);
    return { comparison, regressed };
  }
  // Says which of the two is missing.
  await Promise.all([client.scorecard(baseline), client.scorecard(candidate)]);
  throw new UsageError(`${baseline} and ${candidate} cannot be compared.`);
}

async function comparisonOf(baseline: string, candidate: string): Promise<Compared> {
  const read = async (given: string) => ((await namesFile(given)) ? readSaved(given) : undefined);
  const [before, after] = [await read(baseline), await read(candidate)];
  if (before && after) return compareFiles(before, after);
  return withSession(async ({ client }) =>
    before || after
      ? compareFiles(
          before ?? (await fetchSaved(client, baseline)),
          after ?? (await fetchSaved(client, candidate)),
        )
      : compareStored(client, baseline, candidate),
  );
}

export async function compare(
  baseline: string,
  candidate: string,
  flags: JsonFlag & { markdown?: string },
): Promise<void> {
  if (flags.markdown) await checkWritable(flags.markdown, [baseline, candidate]);
  const compared = await comparisonOf(baseline, candidate);
  const report = comparisonReport(`${baseline} → ${candidate}`, compared);
  print(flags, compared.comparison, report);
  if (flags.markdown) await writeTo(flags.markdown, renderMarkdown(report));
}
