import { graphql, type ResultOf } from "@scorecast/client";
import { useQuery } from "urql";
import { Card, EmptyNote, ErrorNotice, Skeleton } from "../ui/index.ts";
import { TrendChart } from "./trend-chart.tsx";
import { runsOf, TrendFields } from "./trend-runs.ts";

const NamedRuns = graphql(
  `query NamedRuns($name: String!, $after: String) {
    scorecards(name: $name, status: [COMPLETED], first: 200, after: $after) {
      nodes { ...TrendFields }
      pageInfo { hasNextPage endCursor }
    }
  }`,
  [TrendFields],
);

/** Every run of a name, whatever the list below it shows. Each page of runs renders the next. */
export function Trend(props: {
  name: string;
  after?: string | null;
  newer?: ResultOf<typeof TrendFields>[];
}) {
  const { name, after, newer = [] } = props;
  const [{ data, error }] = useQuery({ query: NamedRuns, variables: { name, after } });
  if (!data)
    return error ? (
      <ErrorNotice error={error} />
    ) : (
      <Card>
        <Skeleton className="h-51" />
      </Card>
    );
  const { nodes, pageInfo } = data.scorecards;
  const all = [...newer, ...nodes];
  if (pageInfo.hasNextPage) return <Trend name={name} after={pageInfo.endCursor} newer={all} />;
  const runs = runsOf(name, all);
  return runs.length > 1 ? (
    <TrendChart runs={runs} />
  ) : (
    <EmptyNote>A trend shows here once two runs of this name have a pass rate.</EmptyNote>
  );
}
