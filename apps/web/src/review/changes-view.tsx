import { graphql } from "@scorecast/client";
import { describeLabelChange } from "@scorecast/core";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import { useAction } from "../lib/use-action.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Badge,
  Button,
  EmptyNote,
  ErrorNotice,
  Pager,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { undoChange } from "./review.ts";

const Changes = graphql(`
  query LabelChanges($dataset: String!, $after: String) {
    labelChanges(dataset: $dataset, first: 50, after: $after) {
      nodes { id kind question caseId stored ended undone mine createdBy createdAt }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function ChangesView({ dataset }: { dataset: string }) {
  const [params] = useUrlState();
  const { canWrite, isAdmin } = useViewer();
  const [{ data, error }] = useQuery({
    query: Changes,
    variables: { dataset, after: params.get("after") },
  });
  const undoing = useAction();
  if (!data || error)
    return error ? <ErrorNotice error={error} retry={refresh} /> : <TableSkeleton />;
  const { nodes, pageInfo } = data.labelChanges;
  if (nodes.length === 0)
    return <EmptyNote>Nobody has changed a label of {dataset} yet.</EmptyNote>;
  return (
    <div className="space-y-3">
      <ErrorNotice error={undoing.error} />
      <Table label="Changes to labels">
        <thead>
          <tr>
            <Th>When</Th>
            <Th>Who</Th>
            <Th>What</Th>
            <Th>
              <span className="sr-only">Undo</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {nodes.map((change) => (
            <Tr key={change.id}>
              <Td className="text-muted">
                <TimeAgo at={change.createdAt} />
              </Td>
              <Td className="max-w-48 truncate">{change.createdBy}</Td>
              <Td className="wrap-anywhere w-full min-w-56">{describeLabelChange(change)}</Td>
              <Td className="text-right">
                {change.undone ? (
                  <Badge>Undone</Badge>
                ) : (
                  change.kind !== "UNDO" &&
                  (isAdmin || (canWrite && change.mine)) && (
                    <Button
                      size="sm"
                      disabled={undoing.busy}
                      onClick={() => undoing.run((mutate) => undoChange(mutate, change.id))}
                    >
                      Undo
                    </Button>
                  )
                )}
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
      <Pager page={pageInfo} />
    </div>
  );
}
