import { type Client, graphql, type ResultOf } from "@scorecast/client";
import { Difference } from "@scorecast/client/operations/decisions";
import { compareSaved, regressedCases, type SavedScorecard } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkWritable, writeTo } from "../files.ts";
import { type Compared, comparisonReport } from "../report/comparison-report.ts";
import { DifferenceCorrection, differenceCorrectionReport } from "../report/correction-report.ts";
import { renderMarkdown } from "../report/render-markdown.ts";
import { fetchSaved, namesFile, readSaved } from "../run/saved-scorecard.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const Compare = graphql(
  `query Compare($baseline: ID!, $candidate: ID!, $first: Int!) {
    scorecardComparison(baselineId: $baseline, candidateId: $candidate) {
      cases paired unpaired warnings verdicts { ...Difference } metrics { ...Difference }
      corrections { ...DifferenceCorrection }
      pairs(change: REGRESSED, first: $first) { nodes { candidate { caseId } } }
    }
  }`,
  [Difference, DifferenceCorrection],
);

const regressedShown = 10;

function compareFiles(baseline: SavedScorecard, candidate: SavedScorecard): Compared {
  const regressed = regressedCases(baseline, candidate).slice(0, regressedShown);
  return { comparison: compareSaved(baseline, candidate), regressed };
}

async function compareStored(client: Client, baseline: string, candidate: string) {
  const asked = { baseline, candidate, first: regressedShown };
  const { scorecardComparison } = await client.request(Compare, asked);
  if (scorecardComparison) {
    const { pairs, corrections, ...comparison } = scorecardComparison;
    const regressed = pairs.nodes.flatMap((pair) => pair.candidate[0]?.caseId ?? []);
    return { comparison, regressed, corrections };
  }
  // Says which of the two is missing.
  await Promise.all([client.scorecard(baseline), client.scorecard(candidate)]);
  throw new UsageError(`${baseline} and ${candidate} cannot be compared.`);
}

async function comparisonOf(
  baseline: string,
  candidate: string,
): Promise<Compared & { corrections?: ResultOf<typeof DifferenceCorrection>[] }> {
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
  const { comparison, corrections = [] } = compared;
  const report = [
    ...comparisonReport(`${baseline} → ${candidate}`, compared),
    ...corrections.map(differenceCorrectionReport),
  ];
  print(flags, { ...comparison, ...(corrections.length > 0 && { corrections }) }, report);
  if (flags.markdown) await writeTo(flags.markdown, renderMarkdown(report));
}
