import { type RegistryKind, registryKinds } from "@scorecast/core";
import { Copy, Lock, Pencil, Play, SearchX, Upload } from "lucide-react";
import { refresh } from "../../lib/refresh.ts";
import { href, useUrlState } from "../../lib/use-url-state.ts";
import { useViewer } from "../../shell/viewer.tsx";
import {
  Badge,
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Notice,
  Page,
  PageHeader,
  TableSkeleton,
} from "../../ui/index.ts";
import { parentOf, registryHref } from "../kinds.ts";
import { type Entry, findVersion, useEntry, type Version } from "./use-entry.ts";
import { VersionList } from "./version-list.tsx";
import { VersionTabs } from "./version-tabs.tsx";

export function EntryPage(props: { kind: RegistryKind; name: string; lost: boolean }) {
  const { kind, name } = props;
  const [params] = useUrlState();
  const { entry, error } = useEntry(kind, name);
  const { canWrite } = useViewer();
  const version = entry ? findVersion(entry, params.get("version")) : undefined;
  const actions = entry && version && canWrite && <Actions entry={entry} version={version} />;
  return (
    <Page title={name}>
      <PageHeader
        parent={parentOf(kind)}
        title={name}
        badges={entry?.shared && <Badge icon={Lock}>Shared, read-only</Badge>}
        description={version?.description}
        actions={actions}
      />
      {props.lost ? (
        <Notice tone="warn">Connection lost. This page catches up when the server is back.</Notice>
      ) : (
        <ErrorNotice error={error} retry={refresh} />
      )}
      {entry === undefined && !error && <TableSkeleton />}
      {entry === null && (
        <EmptyState
          icon={SearchX}
          title={`There is no ${kind} “${name}”`}
          action={
            <ButtonLink href={registryHref(kind)}>Show all {registryKinds[kind].plural}</ButtonLink>
          }
        >
          It may have been deleted, or belong to another workspace.
        </EmptyState>
      )}
      {version && params.get("same") === version.version && (
        <Notice>
          Version {version.version} already holds exactly this, so no version was added.
        </Notice>
      )}
      {entry && (
        <div className="group/entry grid items-start gap-x-6 gap-y-4 @4xl:grid-cols-[18rem_minmax(0,1fr)]">
          <VersionList entry={entry} selected={version} editable={canWrite && !entry.shared} />
          {version ? (
            <VersionTabs entry={entry} version={version} />
          ) : (
            <EmptyState icon={SearchX} title={`There is no version “${params.get("version")}”`}>
              Choose one from the list.
            </EmptyState>
          )}
        </div>
      )}
    </Page>
  );
}

function Actions({ entry, version }: { entry: Entry; version: Version }) {
  const { kind, name, shared } = entry;
  const editor = (mode: string) => registryHref(kind, { name, version: version.version, mode });
  const runnable = !version.deletedAt && ["dataset", "judge", "harness"].includes(kind);
  const ref = version.version === entry.latest?.version ? name : `${name}@${version.version}`;
  const isDataset = kind === "dataset";
  return (
    <>
      {kind === "monitor" && (
        <ButtonLink icon={Play} href={href("/monitors", { id: name })}>
          Start or watch it
        </ButtonLink>
      )}
      {runnable && (
        <ButtonLink icon={Play} href={href("/new", { [kind]: ref })}>
          Use in a scorecard
        </ButtonLink>
      )}
      {!(isDataset && version.deletedAt) && (
        <ButtonLink variant={shared ? "primary" : "secondary"} icon={Copy} href={editor("copy")}>
          {shared ? "Copy to this workspace" : "Copy"}
        </ButtonLink>
      )}
      {!shared && (
        <ButtonLink variant="primary" icon={isDataset ? Upload : Pencil} href={editor("edit")}>
          {isDataset ? "Upload new version" : "Edit"}
        </ButtonLink>
      )}
    </>
  );
}
