import { graphql } from "@scorecast/client";
import { LeaderboardQuery } from "@scorecast/client/operations/decisions";
import { Plus, Trophy } from "lucide-react";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import { EntryField } from "../registry/entry-field.tsx";
import {
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Field,
  Notice,
  Page,
  PageHeader,
  Section,
  Select,
  TableSkeleton,
} from "../ui/index.ts";
import { type Board, BoardTable } from "./board-table.tsx";
import { CostPlot } from "./cost-plot.tsx";

const LatestDataset = graphql(`
  query LatestDataset {
    scorecards(first: 1, status: [COMPLETED]) { nodes { plan { dataset { name version } } } }
  }
`);

export function LeaderboardPage() {
  const [params, setParams] = useUrlState();
  const [latest] = useQuery({ query: LatestDataset, pause: params.has("dataset") });
  const recent = latest.data?.scorecards.nodes[0]?.plan.dataset;
  const dataset = params.get("dataset") ?? (recent ? `${recent.name}@${recent.version}` : "");
  const metric = params.get("metric");
  const [{ data, error, operation }] = useQuery({
    query: LeaderboardQuery,
    variables: { dataset, metric },
    pause: !dataset,
  });
  // The boards stay while others load, so they are named by what they were asked with.
  const rankedBy = operation?.variables.metric ?? "Pass rate";
  const leaderboard = data?.leaderboard;
  const metrics = new Set([...(leaderboard?.metrics ?? []), ...(metric ? [metric] : [])]);
  const fault = error ?? latest.error;
  const loading = dataset ? !data : !latest.data;
  return (
    <Page title="Leaderboard">
      <PageHeader
        title="Leaderboard"
        description="Each harness and model, by its latest completed run over the whole dataset."
      />
      <div className="grid max-w-3xl items-start gap-2 @2xl:grid-cols-[2fr_1fr]">
        <EntryField
          kind="DATASET"
          value={dataset}
          onChange={(ref) => setParams({ dataset: ref, metric: null }, { push: true })}
        />
        <Field label="Rank by">
          <Select
            value={metric ?? ""}
            onChange={({ target }) => setParams({ dataset, metric: target.value })}
            options={metrics}
          >
            <option value="">Pass rate</option>
          </Select>
        </Field>
      </div>
      {fault ? (
        <ErrorNotice error={fault} retry={refresh} />
      ) : loading ? (
        <TableSkeleton />
      ) : leaderboard?.boards.length ? (
        leaderboard.boards.map((board) => (
          <BoardSection key={board.judgeModel ?? ""} board={board} rankedBy={rankedBy} />
        ))
      ) : (
        <EmptyState
          icon={Trophy}
          title={leaderboard === null ? `There is no dataset ${dataset}` : "Nothing to rank yet"}
          action={
            <ButtonLink
              variant="primary"
              icon={Plus}
              href={href("/new", { dataset: leaderboard && dataset })}
            >
              New scorecard
            </ButtonLink>
          }
        >
          Every harness and model that completes a run over all cases of a dataset's version gets a
          row. Recorded outputs get one for each scorecard name.
        </EmptyState>
      )}
    </Page>
  );
}

function BoardSection({ board, rankedBy }: { board: Board; rankedBy: string }) {
  const title = board.judgeModel ? `Judged by ${board.judgeModel}` : "Scored without a judge";
  return (
    <Section title={title}>
      {board.warnings.length > 0 && <Notice tone="warn">{board.warnings.join("\n")}</Notice>}
      <BoardTable label={title} rows={board.rows} rankedBy={rankedBy} />
      <CostPlot rows={board.rows} rankedBy={rankedBy} />
    </Section>
  );
}
