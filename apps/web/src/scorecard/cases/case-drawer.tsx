import { graphql } from "@scorecast/client";
import { hasEnded } from "@scorecast/core";
import { useState } from "react";
import { CaseDetails, CaseFields } from "../../case/case-details.tsx";
import type { MetricLook } from "../../case/score-value.tsx";
import { closeItem } from "../../lib/drawer-state.ts";
import { TakeButton } from "../../registry/dataset/take-dialog.tsx";
import { Drawer, ErrorNotice, Notice, Skeleton, VerdictBadge } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";
import { StatusReason } from "../status-reason.tsx";
import { useLiveQuery } from "../use-live-query.ts";

const OneCase = graphql(
  `query OneCase($id: ID!, $caseId: String!, $trial: Int) {
    scorecard(id: $id) { result(caseId: $caseId, trial: $trial) { ...CaseFields } }
  }`,
  [CaseFields],
);

export function CaseDrawer(props: {
  scorecard: Scorecard;
  metrics: readonly MetricLook[];
  caseId: string;
  trial: number;
  onStep: (by: 1 | -1) => void;
}) {
  const { scorecard, caseId, trial } = props;
  // A settled case never changes, so its output is not fetched again as the run goes on.
  const [version, setVersion] = useState(scorecard.cursor);
  const { data, error, current } = useLiveQuery(
    OneCase,
    { id: scorecard.id, caseId, trial },
    version,
    1000,
  );
  const result = data?.scorecard?.result;
  if (current && data && !result?.settled && version !== scorecard.cursor)
    setVersion(scorecard.cursor);

  // The case before stays until the next one arrives, so stepping through does not flicker.
  const shown = result ?? { caseId, trial };
  const chosen = { caseIds: [shown.caseId], trial: shown.trial };
  return (
    <Drawer
      label="Case"
      onClose={() => closeItem("case", "trial")}
      title={
        <>
          <span className="truncate font-mono">{shown.caseId}</span>
          {scorecard.plan.trials > 1 && (
            <span className="shrink-0 font-normal text-muted">trial {shown.trial}</span>
          )}
          {result && <VerdictBadge verdict={result.verdict} ended={hasEnded(scorecard)} />}
        </>
      }
      onStep={props.onStep}
    >
      <StatusReason scorecard={scorecard} />
      <ErrorNotice error={error} />
      {result && (
        <CaseDetails
          key={result.id}
          result={result}
          metrics={props.metrics}
          ended={hasEnded(scorecard)}
        />
      )}
      {result && (
        <div className="flex flex-wrap gap-2 empty:hidden">
          <TakeButton scorecard={scorecard} chosen={chosen} />
          {result.output && <TakeButton asExpected scorecard={scorecard} chosen={chosen} />}
        </div>
      )}
      {data && !result && (
        <Notice>
          {hasEnded(scorecard)
            ? "This scorecard has no result for that case."
            : "That case has no result yet. It will appear here when it does."}
        </Notice>
      )}
      {!data && !error && (
        <>
          <Skeleton className="h-24" />
          <Skeleton className="h-32" />
          <Skeleton className="h-40" />
        </>
      )}
    </Drawer>
  );
}
