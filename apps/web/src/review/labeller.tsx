import { graphql } from "@scorecast/client";
import { hasEnded } from "@scorecast/core";
import { formatCount } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import { Button, EmptyNote, ErrorNotice, Notice, ProgressBar, TableSkeleton } from "../ui/index.ts";
import { OutputCard } from "./output-card.tsx";
import type { Sitting } from "./review.ts";

const Progress = graphql(`
  query LabelProgress($id: ID!, $question: String!) {
    scorecard(id: $id) { labelProgress(question: $question) { labelled firstOpenAt } }
  }
`);

/** In the dataset's order, from the first output that the person has not labelled. */
export function Labeller(sitting: Sitting) {
  const { scorecard, question } = sitting;
  const { id, resultCount, status } = scorecard;
  const { data, error } = useLiveQuery(Progress, { id, question }, `${resultCount} ${status}`, 1);
  const progress = data?.scorecard?.labelProgress;
  if (!progress) return error ? <ErrorNotice error={error} retry={refresh} /> : <TableSkeleton />;
  if (resultCount === 0) return <EmptyNote>This scorecard has no outputs yet.</EmptyNote>;
  return (
    <div className="space-y-3">
      {progress.firstOpenAt === null && (
        <Notice
          tone="pass"
          action={
            <Button size="sm" onClick={() => setUrlState({ tab: "calibration", at: null })}>
              See the calibration
            </Button>
          }
        >
          You have labelled every output{hasEnded(scorecard) ? "." : " so far. The run goes on."}
        </Notice>
      )}
      <OutputCard sitting={sitting} firstOpen={progress.firstOpenAt}>
        {formatCount(progress.labelled)} labelled
        <ProgressBar
          label="Labelled"
          value={progress.labelled}
          total={hasEnded(scorecard) ? resultCount : scorecard.progress.total}
          className="w-24"
        />
      </OutputCard>
    </div>
  );
}
