import { graphql, ScorecardSummary } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { pages } from "../pages.ts";
import { type Span, table, toned } from "../report/blocks.ts";
import { shorten } from "../report/printable.ts";
import { moment, upperCase } from "../report/words.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const Scorecards = graphql(
  `query Scorecards($status: [ScorecardStatus!], $search: String, $first: Int, $after: String) {
    scorecards(status: $status, search: $search, first: $first, after: $after) {
      nodes { ...ScorecardSummary }
      pageInfo { hasNextPage endCursor }
    }
  }`,
  [ScorecardSummary],
);

interface ListFlags extends JsonFlag {
  limit?: number;
  search?: string;
  status?: Lowercase<ScorecardSummary["status"]>[];
}

const shownByDefault = 20;

function row({ id, name, status, progress, verdicts, gate, createdAt }: ScorecardSummary): Span[] {
  return [
    id,
    shorten(name, 40),
    status.toLowerCase(),
    `${progress.settled}/${progress.total}`,
    formatValue(verdicts.passRate, "RATIO"),
    String(verdicts.undecided),
    !gate ? "" : gate.passed ? toned("good", "passed") : toned("bad", "failed"),
    moment(createdAt),
  ];
}

export async function list(flags: ListFlags): Promise<void> {
  const limit = flags.limit ?? (flags.json ? Number.POSITIVE_INFINITY : shownByDefault);
  const filter = { status: flags.status?.map(upperCase), search: flags.search, first: 21 };
  const found: ScorecardSummary[] = [];
  await withSession(async ({ client }) => {
    const read = async (after: string | null) =>
      (await client.request(Scorecards, { ...filter, after })).scorecards;
    for await (const scorecard of pages(read, limit + 1)) found.push(scorecard);
  });

  const shown = found.slice(0, limit);
  const titles = [
    "Id",
    "Name",
    "Status",
    ">Settled",
    ">Pass rate",
    ">Undecided",
    "Gate",
    "Created",
  ];
  print(flags, shown, shown.length > 0 ? [table(titles, shown.map(row))] : "No scorecards.");
  if (found.length > limit) note("There are older ones: raise --limit to see them.");
}
