import { graphql } from "@scorecast/client";
import { useQuery } from "urql";
import { TraceTimeline } from "../case/trace-timeline.tsx";
import { formatCount, formatTime } from "../lib/format.ts";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { CodeBlock, Drawer, ErrorNotice, Facts, Notice, Section, Skeleton } from "../ui/index.ts";
import { formatDuration } from "./trace-table.tsx";

const OneTrace = graphql(`
  query OneTrace($id: ID!) {
    storedTrace(id: $id) {
      id name service startedAt durationMs task output inputTokens outputTokens spanCount trace
    }
  }
`);

export function TraceDrawer(props: {
  id: string;
  onStep: (by: 1 | -1) => void;
  onClose: () => void;
}) {
  const { id, onStep } = props;
  const [{ data, error }] = useQuery({ query: OneTrace, variables: { id } });
  useHotkeys({ j: () => onStep(1), k: () => onStep(-1) });
  const trace = data?.storedTrace;
  return (
    <Drawer
      label="Trace"
      title={<span className="truncate">{trace?.name || "Trace"}</span>}
      onClose={props.onClose}
      onStep={onStep}
    >
      <ErrorNotice error={error} />
      {!data && !error && <Skeleton className="h-64" />}
      {data && !trace && <Notice>There is no such trace. It may have been deleted.</Notice>}
      {trace && (
        <>
          <Facts
            facts={[
              ["Service", trace.service],
              ["Started", formatTime(trace.startedAt, "medium")],
              ["Duration", formatDuration(trace.durationMs)],
              [
                "Tokens",
                `${formatCount(trace.inputTokens)} in, ${formatCount(trace.outputTokens)} out`,
              ],
              ["Spans", formatCount(trace.spanCount)],
              ["Id", trace.id],
            ]}
          />
          <Recorded title="Task" text={trace.task} />
          <Recorded title="Output" text={trace.output} />
          {Array.isArray(trace.trace) && trace.trace.length > 0 && (
            <Section level={3} title="Events">
              <TraceTimeline key={trace.id} trace={trace.trace} />
            </Section>
          )}
        </>
      )}
    </Drawer>
  );
}

function Recorded({ title, text }: { title: string; text: string | null }) {
  return (
    <Section level={3} title={title}>
      {text === null ? (
        <p className="text-muted">Not recorded. Turn on content capture in the instrumentation.</p>
      ) : (
        <CodeBlock prose label={title.toLowerCase()} text={text} />
      )}
    </Section>
  );
}
