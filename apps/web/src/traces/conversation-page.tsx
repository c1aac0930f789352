import { graphql } from "@scorecast/client";
import { RefreshCw, SearchX } from "lucide-react";
import { useQuery } from "urql";
import { ChatTurn } from "../case/chat-view.tsx";
import { openItem } from "../lib/drawer-state.ts";
import { countOf, formatTime } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import {
  Button,
  ButtonLink,
  CodeBlock,
  EmptyState,
  ErrorNotice,
  Page,
  PageHeader,
  Pager,
  TableSkeleton,
} from "../ui/index.ts";
import { OpenTrace } from "./open-trace.tsx";
import { ErrorBadge, ListedScoring, Scorings } from "./trace-marks.tsx";

const Session = graphql(
  `query Session($sessionId: String!, $after: String) {
    traces(filter: { sessionId: $sessionId }, oldestFirst: true, first: 100, after: $after) {
      nodes { id name startedAt task output error userId scorings { ...ListedScoring } }
      pageInfo { hasNextPage endCursor }
    }
  }`,
  [ListedScoring],
);

/** A session's traces from the first, each as what was asked and what was answered. */
export function ConversationPage({ sessionId }: { sessionId: string }) {
  const after = useUrlState()[0].get("after");
  const [{ data, error }] = useQuery({ query: Session, variables: { sessionId, after } });
  const turns = data?.traces.nodes ?? [];
  const whole = data && !after && !data.traces.pageInfo.hasNextPage;
  return (
    <Page narrow title={`Session ${sessionId}`}>
      <PageHeader
        title={`Session ${sessionId}`}
        parent={{ href: "/traces", label: "Traces" }}
        description={whole && countOf(turns.length, "turn")}
        actions={
          <>
            <ButtonLink href={href("/traces", { session: sessionId })}>Show as a list</ButtonLink>
            <Button icon={RefreshCw} onClick={refresh}>
              Refresh
            </Button>
          </>
        }
      />
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton />}
      {data && turns.length === 0 && (
        <EmptyState icon={SearchX} title="No trace has this session" />
      )}
      <ol aria-label="Conversation" className="space-y-5">
        {turns.map(({ id, name, startedAt, task, output, error, userId, scorings }, index) => (
          <ChatTurn
            key={id}
            user={`${userId ?? "User"}, ${formatTime(startedAt, "medium")}`}
            asked={
              <Said label={`message ${index + 1}`} text={task} or={`${name}: no input recorded`} />
            }
            agent={
              <>
                Agent {error !== null && <ErrorBadge error={error} />}
                <Scorings scorings={scorings} />
                <Button
                  size="sm"
                  variant="ghost"
                  className="ml-auto"
                  onClick={() => openItem({ trace: id })}
                >
                  Open trace
                </Button>
              </>
            }
          >
            <Said label={`reply ${index + 1}`} text={output} or={error ?? "No answer recorded"} />
          </ChatTurn>
        ))}
      </ol>
      <Pager page={data?.traces.pageInfo} />
      <OpenTrace traces={turns} />
    </Page>
  );
}

function Said({ label, text, or }: { label: string; text: string | null; or: string }) {
  if (text !== null) return <CodeBlock prose label={label} text={text} />;
  return (
    <p className="wrap-anywhere rounded-md border border-dashed px-3 py-2 text-muted italic">
      {or}
    </p>
  );
}
