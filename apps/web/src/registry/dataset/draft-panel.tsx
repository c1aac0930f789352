import { graphql, unwrap } from "@scorecast/client";
import { DiscardDraft, PublishDraft } from "@scorecast/client/operations/drafts";
import { FilePen, Save, Undo2 } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { countOf } from "../../lib/format.ts";
import { refresh } from "../../lib/refresh.ts";
import { type Mutate, useAction } from "../../lib/use-action.ts";
import { useUrlState } from "../../lib/use-url-state.ts";
import { useViewer } from "../../shell/viewer.tsx";
import {
  ActionDialog,
  Badge,
  Button,
  EmptyState,
  ErrorNotice,
  Pager,
  TableSkeleton,
} from "../../ui/index.ts";
import { specOf } from "../spec.ts";
import { CaseChange } from "./case-change.tsx";
import { EditCaseButton } from "./case-editor.tsx";

const Draft = graphql(`
  query DatasetDraft($name: String!, $after: String) {
    registryEntry(kind: DATASET, name: $name) {
      draft {
        revision changeCount base { version }
        changes(first: 20, after: $after) {
          nodes { caseId change before { spec } after changedBy conflict }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
`);

/** A dataset's changes that are no version yet. */
export function DraftPanel({ name }: { name: string }) {
  const [params, setParams] = useUrlState();
  const { canWrite } = useViewer();
  const [{ data, error }] = useQuery({
    query: Draft,
    variables: { name, after: params.get("after") },
  });
  const action = useAction();
  const [discarding, setDiscarding] = useState(false);
  const draft = data?.registryEntry?.draft;
  if (!draft) return error ? <ErrorNotice error={error} retry={refresh} /> : <TableSkeleton />;

  const add = canWrite && <EditCaseButton name={name} />;
  const discard = async (mutate: Mutate, caseIds?: string[]) =>
    unwrap(
      (await mutate(DiscardDraft, { name, caseIds, revision: draft.revision })).result,
      "DatasetDraft",
    );
  const publish = () =>
    action.run(async (mutate) => {
      const { result } = await mutate(PublishDraft, { name, revision: draft.revision });
      const { version } = unwrap(result, "DatasetDraftPublished").version;
      setParams({ version, tab: "changes", from: null, after: null }, { push: true });
    });
  if (draft.changeCount === 0) {
    return (
      <div className="space-y-3">
        <ErrorNotice error={action.error} />
        <EmptyState icon={FilePen} title="No changes yet" action={add}>
          Add a case here, edit or remove one under Cases, or add cases from a scorecard. The
          changes wait here until someone saves them as one new version.
        </EmptyState>
      </div>
    );
  }
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto text-muted">
          {countOf(draft.changeCount, "change")} to version {draft.base.version}
        </p>
        {add}
        {canWrite && (
          <>
            <Button onClick={() => setDiscarding(true)}>Discard all</Button>
            <Button variant="primary" icon={Save} busy={action.busy} onClick={publish}>
              Save as a version
            </Button>
          </>
        )}
      </div>
      <ErrorNotice error={action.error ?? error} />
      <ul aria-label="Draft" className="divide-y rounded-lg border bg-surface empty:hidden">
        {draft.changes.nodes.map(({ caseId, change, before, after, changedBy, conflict }) => (
          <CaseChange
            key={caseId}
            {...{ change, after }}
            before={before?.spec}
            notes={
              <>
                <span className="wrap-anywhere text-muted text-xs">by {changedBy}</span>
                {conflict && <Badge tone="warn">{`Changed in ${draft.base.version} too`}</Badge>}
              </>
            }
            actions={
              canWrite && (
                <>
                  {after !== null && <EditCaseButton name={name} item={specOf(after)} />}
                  <Button
                    size="sm"
                    icon={Undo2}
                    onClick={() => action.run((mutate) => discard(mutate, [caseId]))}
                  >
                    Discard
                  </Button>
                </>
              )
            }
          />
        ))}
      </ul>
      <Pager page={draft.changes.pageInfo} />
      {discarding && (
        <ActionDialog
          danger
          title="Discard the draft?"
          description={`This drops ${countOf(draft.changeCount, "change")}, whoever made them. The dataset's versions stay.`}
          submit="Discard all"
          action={(mutate) => discard(mutate)}
          onClose={() => setDiscarding(false)}
        />
      )}
    </div>
  );
}
