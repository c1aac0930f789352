import { graphql } from "@scorecast/client";
import Link from "next/link";
import { useQuery } from "urql";
import { PassageList } from "../case/passage-list.tsx";
import { ScoreFields, ScoreList } from "../case/score-list.tsx";
import { TraceTimeline } from "../case/trace-timeline.tsx";
import { formatCount, formatTime } from "../lib/format.ts";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { href } from "../lib/use-url-state.ts";
import {
  CodeBlock,
  Disclosure,
  Drawer,
  ErrorNotice,
  Facts,
  Notice,
  Section,
  Skeleton,
  VerdictBadge,
} from "../ui/index.ts";
import { formatDuration, formatTokens } from "./trace-table.tsx";
import { addAttribute } from "./trace-view.ts";

const OneTrace = graphql(
  `query OneTrace($id: ID!) {
    storedTrace(id: $id) {
      id name service startedAt durationMs task output inputTokens outputTokens spanCount trace
      error userId sessionId attributes
      documents { id text }
      scorings { monitor verdict versions scores { ...ScoreFields } metrics { metric kind unit } }
    }
  }`,
  [ScoreFields],
);

const linkTo = (name: string, value: string | null) =>
  value && (
    <Link className="link" href={href("/traces", { [name]: value })}>
      {value}
    </Link>
  );

const uncaptured = "Not recorded. Turn on content capture in the instrumentation.";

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
              ["User", linkTo("user", trace.userId)],
              ["Session", linkTo("conversation", trace.sessionId)],
              ["Started", formatTime(trace.startedAt, "medium")],
              ["Duration", formatDuration(trace.durationMs)],
              [
                "Tokens",
                trace.inputTokens + trace.outputTokens > 0
                  ? `${formatTokens(trace.inputTokens)} in, ${formatTokens(trace.outputTokens)} out`
                  : "Not reported",
              ],
              ["Spans", formatCount(trace.spanCount)],
              ["Id", trace.id],
            ]}
          />
          {trace.error !== null && (
            <Notice tone="fail" title={trace.output === null ? "It failed" : "A step failed"}>
              {trace.error}
            </Notice>
          )}
          <Recorded
            title="Task"
            text={trace.task}
            lacking={trace.error === null ? uncaptured : "Not recorded."}
          />
          <Recorded
            title="Output"
            text={trace.output}
            lacking={trace.error === null ? uncaptured : "None: see the error above."}
          />
          {trace.scorings.map(({ monitor, verdict, versions, scores, metrics }) => (
            <Section
              key={monitor}
              level={3}
              title={`Scores by the monitor ${monitor}`}
              description={versions.join(", ")}
              actions={<VerdictBadge verdict={verdict} />}
            >
              {scores.length > 0 && <ScoreList scores={scores} metrics={metrics} />}
            </Section>
          ))}
          {trace.documents.length > 0 && (
            <PassageList
              context={trace.documents.map((document) => document.text && document)}
              retrieved={trace.documents.map((document) => document.id)}
              relevant={null}
            />
          )}
          {Array.isArray(trace.trace) && trace.trace.length > 0 && (
            <Section level={3} title="Events">
              <TraceTimeline key={trace.id} trace={trace.trace} />
            </Section>
          )}
          <Attributes attributes={trace.attributes as Record<string, string[]>} />
        </>
      )}
    </Drawer>
  );
}

function Recorded(props: { title: string; text: string | null; lacking: string }) {
  const { title, text } = props;
  return (
    <Section level={3} title={title}>
      {text === null ? (
        <p className="text-muted">{props.lacking}</p>
      ) : (
        <CodeBlock prose label={title.toLowerCase()} text={text} />
      )}
    </Section>
  );
}

function Attributes({ attributes }: { attributes: Record<string, string[]> }) {
  const entries = Object.entries(attributes).sort(([a], [b]) => a.localeCompare(b));
  if (entries.length === 0) return null;
  return (
    <Disclosure summary="Attributes">
      <p className="text-muted text-xs">Choose a value to list the traces that have it.</p>
      <dl className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] gap-x-3 text-xs">
        {entries.map(([key, values]) => (
          <div key={key} className="contents">
            <dt className="wrap-anywhere py-1 text-muted">{key}</dt>
            <dd className="flex flex-wrap gap-x-3">
              {values.map((value) => (
                <button
                  key={value}
                  type="button"
                  aria-label={`Filter by ${key} is ${value}`}
                  onClick={() => addAttribute(`${key}=${value}`)}
                  className="wrap-anywhere py-1 text-left hover:text-accent"
                >
                  {value}
                </button>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Disclosure>
  );
}
