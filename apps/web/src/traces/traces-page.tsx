import { graphql } from "@scorecast/client";
import { ListPlus, Play, RefreshCw, SearchX, Trash2, Waypoints } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { useQuery } from "urql";
import { formatCount } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  ButtonLink,
  CodeBlock,
  EmptyState,
  ErrorNotice,
  IconButton,
  Page,
  PageHeader,
  Pager,
  SearchInput,
  TableSkeleton,
} from "../ui/index.ts";
import { type Added, AddedNotice, DeleteDialog, ImportDialog } from "./trace-dialogs.tsx";
import { TraceDrawer } from "./trace-drawer.tsx";
import { ListedTrace, TraceTable } from "./trace-table.tsx";

const Traces = graphql(
  `query Traces($search: String, $after: String) {
    traces(search: $search, first: 50, after: $after) {
      nodes { ...ListedTrace }
      pageInfo { hasNextPage endCursor }
    }
  }`,
  [ListedTrace],
);

export function TracesPage() {
  const [params, setParams] = useUrlState();
  const [search, after, openId] = [params.get("search"), params.get("after"), params.get("trace")];
  const [{ data, error }] = useQuery({
    query: Traces,
    variables: { search, after },
  });
  const { canWrite } = useViewer();
  // The selection outlasts searching and paging, so that traces can be gathered from anywhere.
  const [selected, setSelected] = useState<string[]>([]);
  const [dialog, setDialog] = useState<"score" | "add" | "delete" | null>(null);
  const [added, setAdded] = useState<Added | null>(null);

  const traces = data?.traces.nodes ?? [];
  const pageInfo = data?.traces.pageInfo;
  const none = data !== undefined && traces.length === 0;
  const narrowed = Boolean(search || after);
  const close = () => setDialog(null);
  function step(by: 1 | -1) {
    const next = traces[traces.findIndex(({ id }) => id === openId) + by];
    if (next) setParams({ trace: next.id });
  }

  return (
    <Page title="Traces">
      <PageHeader
        title="Traces"
        description="What your application did, as OpenTelemetry reported it."
        actions={
          <Button icon={RefreshCw} onClick={refresh}>
            Refresh
          </Button>
        }
      />
      <ErrorNotice error={error} retry={refresh} />
      {added && <AddedNotice added={added} />}
      {(narrowed || !none) && (
        <div className="flex flex-wrap items-center gap-2">
          <SearchInput
            label="Search traces"
            value={search ?? ""}
            onChange={(text) => setParams({ search: text, after: null })}
            className="max-w-72 flex-1 basis-40"
          />
          {canWrite && (
            <div className="ml-auto flex min-h-8 flex-wrap items-center gap-2">
              <span role="status" className="text-muted text-xs">
                {selected.length > 0
                  ? `${formatCount(selected.length)} selected`
                  : "Select traces to score or keep"}
              </span>
              {selected.length > 0 && (
                <>
                  <Button variant="ghost" onClick={() => setSelected([])}>
                    Clear
                  </Button>
                  <IconButton
                    icon={Trash2}
                    label="Delete selected"
                    onClick={() => setDialog("delete")}
                  />
                  <Button icon={ListPlus} onClick={() => setDialog("add")}>
                    Add to dataset
                  </Button>
                  <Button variant="primary" icon={Play} onClick={() => setDialog("score")}>
                    Score
                  </Button>
                </>
              )}
            </div>
          )}
        </div>
      )}
      {!data && !error && <TableSkeleton rows={8} />}
      {traces.length > 0 && (
        <TraceTable
          traces={traces}
          openId={openId}
          onOpen={(id) => setParams({ trace: id })}
          selection={canWrite ? { ids: selected, set: setSelected } : undefined}
        />
      )}
      {none && narrowed && (
        <EmptyState
          icon={SearchX}
          title="No trace matches"
          action={<ButtonLink href="/traces">Show all traces</ButtonLink>}
        />
      )}
      {none && !narrowed && <NoTraces />}
      <Pager page={pageInfo} />
      {openId && (
        <TraceDrawer id={openId} onStep={step} onClose={() => setParams({ trace: null })} />
      )}
      {(dialog === "score" || dialog === "add") && (
        <ImportDialog
          traceIds={selected}
          score={dialog === "score"}
          onClose={close}
          onAdded={(result) => {
            setAdded(result);
            setSelected([]);
          }}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog
          ids={selected}
          onClose={close}
          onDeleted={() => {
            if (openId && selected.includes(openId)) setParams({ trace: null });
            setSelected([]);
          }}
        />
      )}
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
