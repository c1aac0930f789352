import { graphql } from "@scorecast/client";
import Link from "next/link";
import { ScoreFields, ScoreList } from "../case/score-list.tsx";
import { href } from "../lib/use-url-state.ts";
import { TakeButton } from "../registry/dataset/take-dialog.tsx";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import {
  Badge,
  CodeBlock,
  Drawer,
  ErrorNotice,
  Notice,
  Section,
  Skeleton,
  VerdictBadge,
} from "../ui/index.ts";
import { ChangeMark } from "./grid-table.tsx";
import { type GridAsked, letterOf } from "./grid-view.ts";
import { type Run, titleOf } from "./use-grid.ts";

const OneRow = graphql(
  `query GridRow($ids: [ID!]!, $baselineId: ID, $metric: String, $index: Int!) {
    scorecardGrid(ids: $ids, baselineId: $baselineId, metric: $metric) {
      rows(first: 1, skip: $index) {
        case { caseId task expected }
        cells {
          change
          result { scorecardId caseId trial verdict output reused scores { ...ScoreFields } }
        }
      }
    }
  }`,
  [ScoreFields],
);

/** One case, with each column's whole output and its scores. */
export function RowDrawer(props: {
  asked: GridAsked;
  runs: Run[];
  index: number;
  version: string;
  onStep: (by: 1 | -1) => void;
  onClose: () => void;
}) {
  const { asked, runs, index } = props;
  const { data, error } = useLiveQuery(OneRow, { ...asked, index }, props.version, 2000);
  const row = data?.scorecardGrid?.rows[0];
  return (
    <Drawer
      label="Case"
      title={<span className="truncate font-mono">{row?.case.caseId ?? "Case"}</span>}
      onStep={props.onStep}
      onClose={props.onClose}
    >
      <ErrorNotice error={error} />
      {!data && !error && <Skeleton className="h-40" />}
      {data && !row && <Notice>The grid has no such row.</Notice>}
      {row && (
        <Section level={3} title="Task">
          <CodeBlock prose label="task" text={row.case.task} className="max-h-52" />
        </Section>
      )}
      {row?.case.expected != null && (
        <Section level={3} title="Expected">
          <CodeBlock prose label="expected answer" text={row.case.expected} className="max-h-52" />
        </Section>
      )}
      {runs.map((run, at) => {
        const cell = row?.cells.find(({ result }) => result?.scorecardId === run.id);
        if (!cell?.result) return null;
        const { caseId, trial, verdict, output, reused, scores } = cell.result;
        return (
          <Section
            key={run.id}
            level={3}
            title={
              <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
                <Badge tone="accent">{letterOf(at)}</Badge>
                <Link
                  prefetch={false}
                  className="link wrap-anywhere"
                  href={href("/scorecard", { id: run.id, case: caseId, trial: trial || null })}
                >
                  {[titleOf(run), run.plan.model?.name].filter(Boolean).join(" on ")}
                </Link>
                {run.plan.trials > 1 && (
                  <span className="font-normal text-muted">trial {trial}</span>
                )}
                <VerdictBadge verdict={verdict} />
                <ChangeMark change={cell.change} />
                {reused && <Badge>Reused</Badge>}
              </span>
            }
            actions={
              output && (
                <TakeButton scorecard={run} chosen={{ caseIds: [caseId], trial }} asExpected />
              )
            }
          >
            {output !== null && <CodeBlock prose label="output" text={output} />}
            {scores.length > 0 && <ScoreList scores={scores} metrics={run.metrics} />}
          </Section>
        );
      })}
    </Drawer>
  );
}
