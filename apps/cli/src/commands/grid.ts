import { graphql } from "@scorecast/client";
import { Difference } from "@scorecast/client/operations/decisions";
import { UsageError } from "../exit-codes.ts";
import { lines, list, toned } from "../report/blocks.ts";
import { differenceTable } from "../report/comparison-report.ts";
import { ask } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const Grid = graphql(
  `query Grid($ids: [ID!]!, $metric: String) {
    scorecardGrid(ids: $ids, metric: $metric) {
      missingIds
      columns { scorecard { id name } comparison { warnings difference { ...Difference } } }
    }
  }`,
  [Difference],
);

export async function grid(
  baseline: string,
  others: string[],
  flags: JsonFlag & { metric?: string },
): Promise<void> {
  const { scorecardGrid } = await ask(Grid, { ids: [baseline, ...others], metric: flags.metric });
  const missing = scorecardGrid ? scorecardGrid.missingIds[0] : baseline;
  if (missing !== undefined)
    throw new UsageError(`There is no scorecard "${missing}". "scorecast list" shows the ids.`);
  const columns = (scorecardGrid?.columns ?? []).flatMap(({ scorecard, comparison }) =>
    comparison ? { ...scorecard, ...comparison } : [],
  );
  const corrected = columns.length > 1 ? `, corrected for ${columns.length} comparisons` : "";
  print(flags, columns, [
    lines([toned("strong", `${flags.metric ?? "Pass rate"} against ${baseline}`), corrected]),
    differenceTable(
      "Scorecard",
      columns.map(({ id, name, difference }) => [`${name} (${id.slice(0, 8)})`, difference]),
    ),
    ...list(
      toned("warning", "Warnings"),
      columns.flatMap(({ name, warnings }) =>
        warnings.map((text) => ({ spans: [`${name}: ${text}`] })),
      ),
    ),
  ]);
}
