import { Audit } from "@scorecast/client/operations/settings";
import { describeDetails } from "@scorecast/core";
import { Download } from "lucide-react";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Badge,
  Button,
  EmptyNote,
  ErrorNotice,
  Menu,
  MenuItem,
  Page,
  PageHeader,
  Pager,
  PlainTable,
  SearchInput,
  TableSkeleton,
  Td,
  TimeAgo,
  Tr,
} from "../ui/index.ts";

export function AuditPage() {
  const { viewer, isAdmin } = useViewer();
  const [params, setParams] = useUrlState();
  const search = params.get("search") ?? "";
  const variables = { search, first: 100, after: params.get("after") };
  const [{ data, error, fetching }] = useQuery({ query: Audit, variables, pause: !isAdmin });
  const entries = data?.auditEntries;
  const actions = isAdmin && (
    <>
      <SearchInput
        label="Search the log"
        value={search}
        onChange={(text) => setParams({ search: text, after: null })}
      />
      <Menu trigger={<Button icon={Download}>Export all</Button>}>
        <MenuItem download="/api/workspace/audit?format=csv">CSV</MenuItem>
        <MenuItem download="/api/workspace/audit?format=jsonl">JSON Lines</MenuItem>
      </Menu>
    </>
  );
  return (
    <Page title="Audit log">
      <PageHeader
        title="Audit log"
        parent={{ href: "/settings", label: "Settings" }}
        description="Who changed what in this workspace, newest first."
        actions={actions}
      />
      <ErrorNotice error={error} retry={refresh} />
      {viewer && !isAdmin ? (
        <EmptyNote>Only an admin can read the audit log.</EmptyNote>
      ) : (
        !entries && !error && <TableSkeleton />
      )}
      {entries?.nodes.length === 0 && (
        <EmptyNote>{search ? "No entry matches." : "Nothing has been changed yet."}</EmptyNote>
      )}
      {entries && entries.nodes.length > 0 && (
        <PlainTable label="Audit log" columns={["When", "Who", "Action", "Target", "Details"]}>
          {entries.nodes.map(({ id, at, actor, actorId, keyId, action, target, details }) => (
            <Tr key={id}>
              <Td className="whitespace-nowrap text-muted">
                <TimeAgo at={at} />
              </Td>
              <Td className="wrap-anywhere min-w-48 font-medium" title={actorId}>
                {actor} {keyId && <Badge>{actorId.startsWith("key:") ? "Key" : "Own key"}</Badge>}
              </Td>
              <Td className="whitespace-nowrap">{action}</Td>
              <Td className="wrap-anywhere min-w-56">{target}</Td>
              <Td className="wrap-anywhere min-w-56 text-muted">{describeDetails(details)}</Td>
            </Tr>
          ))}
        </PlainTable>
      )}
      <Pager page={entries?.pageInfo} busy={fetching} />
    </Page>
  );
}
