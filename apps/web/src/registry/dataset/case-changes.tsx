import { graphql } from "@scorecast/client";
import { useQuery } from "urql";
import { refresh } from "../../lib/refresh.ts";
import { useUrlState } from "../../lib/use-url-state.ts";
import { ErrorNotice, Pager, Segmented, TableSkeleton } from "../../ui/index.ts";
import { CaseChange } from "./case-change.tsx";

const Changed = graphql(`
  query ChangedCases($from: String!, $to: String!, $change: DatasetCaseChangeKind, $after: String) {
    registryDiff(kind: DATASET, from: $from, to: $to) {
      cases {
        list(change: $change, first: 20, after: $after) {
          nodes { change before { caseId spec } after { caseId spec } }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
`);

/** Every case that differs between two versions, a page at a time. */
export function CaseChanges(props: {
  from: string;
  to: string;
  counts: Record<"added" | "changed" | "removed", number>;
}) {
  const { from, to, counts } = props;
  const [params, setParams] = useUrlState();
  const kinds = [
    { value: "ADDED", label: "Added", count: counts.added },
    { value: "CHANGED", label: "Changed", count: counts.changed },
    { value: "REMOVED", label: "Removed", count: counts.removed },
  ] as const;
  const present = kinds.filter(({ count }) => count > 0);
  const change = present.find(({ value }) => value === params.get("show")?.toUpperCase())?.value;
  const variables = { from, to, change, after: params.get("after") };
  const [{ data, error, fetching }] = useQuery({ query: Changed, variables });
  const list = data?.registryDiff?.cases?.list;
  return (
    <div className="space-y-3">
      <Segmented
        label="Kind of change"
        options={[{ value: "ALL", label: "All" }, ...present]}
        value={change ?? "ALL"}
        onChange={(show) =>
          setParams({ show: show === "ALL" ? null : show.toLowerCase(), after: null })
        }
      />
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton />}
      {list && list.nodes.length > 0 && (
        <ul aria-label="Changed cases" className="divide-y rounded-lg border bg-surface">
          {list.nodes.map(({ change, before, after }) => (
            <CaseChange
              key={JSON.stringify([before?.caseId, after?.caseId])}
              change={change}
              before={before?.spec}
              after={after?.spec}
            />
          ))}
        </ul>
      )}
      <Pager page={list?.pageInfo} busy={fetching} />
    </div>
  );
}
