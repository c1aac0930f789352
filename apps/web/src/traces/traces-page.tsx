import { graphql } from "@scorecast/client";
import { MessagesSquare, RefreshCw, SearchX, Waypoints } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { useQuery } from "urql";
import { openItem } from "../lib/drawer-state.ts";
import { countOf } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  CodeBlock,
  EmptyState,
  ErrorNotice,
  FilterButton,
  FilterChip,
  Notice,
  Page,
  PageHeader,
  Pager,
  SearchInput,
  TableSkeleton,
} from "../ui/index.ts";
import { ConversationPage } from "./conversation-page.tsx";
import { OpenTrace } from "./open-trace.tsx";
import { TraceActions } from "./trace-actions.tsx";
import { type Added, AddedNotice } from "./trace-dialogs.tsx";
import { TraceFilterForm } from "./trace-filter-form.tsx";
import { ListedTrace, TraceTable } from "./trace-table.tsx";
import { conditionsOf, filterOf, setFilter } from "./trace-view.ts";

const Traces = graphql(
  `query Traces($filter: TraceFilter, $after: String) {
    traces(filter: $filter, first: 50, after: $after) {
      nodes { ...ListedTrace }
      pageInfo { hasNextPage endCursor }
    }
    unindexedTraces
  }`,
  [ListedTrace],
);

export function TracesPage() {
  const sessionId = useUrlState()[0].get("conversation")?.trim();
  return sessionId ? <ConversationPage sessionId={sessionId} /> : <TraceList />;
}

function TraceList() {
  const [params] = useUrlState();
  const [filter, after] = [filterOf(params), params.get("after")];
  const [{ data, error }] = useQuery({ query: Traces, variables: { filter, after } });
  const { canWrite } = useViewer();
  // The selection outlasts searching and paging, so that traces can be gathered from anywhere.
  const [selected, setSelected] = useState<string[]>([]);
  const [added, setAdded] = useState<Added | null>(null);

  const traces = data?.traces.nodes ?? [];
  const pageInfo = data?.traces.pageInfo;
  const none = data !== undefined && traces.length === 0;
  const conditions = conditionsOf(params);
  const filtered = Boolean(filter.search) || conditions.length > 0;
  const narrowed = filtered || Boolean(after);

  return (
    <Page title="Traces">
      <PageHeader
        title="Traces"
        description="What your application did, as OpenTelemetry reported it."
        actions={
          <>
            {filter.sessionId && (
              <ButtonLink
                icon={MessagesSquare}
                href={href("/traces", { conversation: filter.sessionId })}
              >
                Read as a conversation
              </ButtonLink>
            )}
            <Button icon={RefreshCw} onClick={refresh}>
              Refresh
            </Button>
          </>
        }
      />
      <ErrorNotice error={error} retry={refresh} />
      {added && <AddedNotice added={added} />}
      {data && data.unindexedTraces > 0 && (
        <Notice tone="warn">
          {`Still indexing ${countOf(data.unindexedTraces, "older trace")}. Until that is done, filters and marks may miss them.`}
        </Notice>
      )}
      {(narrowed || !none) && (
        <div className="flex flex-wrap items-center gap-2">
          <SearchInput
            label="Search traces"
            value={params.get("search") ?? ""}
            onChange={(search) => setFilter({ search })}
            className="max-w-72 flex-1 basis-40"
          />
          <FilterButton>
            <TraceFilterForm traces={traces} />
          </FilterButton>
          {conditions.map(({ text, remove }) => (
            <FilterChip key={text} text={text} onRemove={remove} />
          ))}
          {canWrite && (
            <TraceActions
              selected={selected}
              onClear={() => setSelected([])}
              filter={filtered && traces.length > 0 ? filter : undefined}
              onAdded={setAdded}
            />
          )}
        </div>
      )}
      {!data && !error && <TableSkeleton rows={8} />}
      {traces.length > 0 && (
        <TraceTable
          traces={traces}
          metric={filter.metric}
          openId={params.get("trace")}
          onOpen={(id) => openItem({ trace: id })}
          selection={canWrite ? { ids: selected, set: setSelected } : undefined}
        />
      )}
      {none && narrowed && (
        <EmptyState
          icon={SearchX}
          title={pageInfo?.hasNextPage ? "No match so far" : "No trace matches"}
          action={<ButtonLink href="/traces">Show all traces</ButtonLink>}
        >
          {pageInfo?.hasNextPage && "The next page searches further back."}
        </EmptyState>
      )}
      {none && !narrowed && <NoTraces />}
      <Pager page={pageInfo} />
      <OpenTrace traces={traces} />
    </Page>
  );
}

function NoTraces() {
  const settings = [
    `OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${location.origin}/v1/traces`,
    "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf",
    "OTEL_EXPORTER_OTLP_TRACES_HEADERS=authorization=Bearer%20YOUR_KEY",
  ];
  return (
    <EmptyState
      icon={Waypoints}
      title="No traces yet"
      action={
        <div className="text-left">
          <CodeBlock label="the exporter's settings" text={settings.join("\n")} />
        </div>
      }
    >
      Point an OpenTelemetry exporter here, with a member's key from{" "}
      <Link className="link" href="/settings">
        Settings
      </Link>
      . Its traces can then be scored, or kept as cases of a dataset.
    </EmptyState>
  );
}
