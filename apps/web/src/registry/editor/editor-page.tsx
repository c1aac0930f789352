import { Lock, SearchX } from "lucide-react";
import { useState } from "react";
import { refresh } from "../../lib/refresh.ts";
import { useViewer } from "../../shell/viewer.tsx";
import {
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Page,
  PageHeader,
  TableSkeleton,
} from "../../ui/index.ts";
import { DatasetUpload } from "../dataset/dataset-upload.tsx";
import { findVersion, useEntry, type Version } from "../entry/use-entry.ts";
import { kinds, parentOf, registryHref } from "../kinds.ts";
import { type Spec, specOf } from "../spec.ts";
import { SpecEditor } from "./spec-editor.tsx";
import type { Target } from "./use-register.ts";

const blank = {
  dataset: {},
  rubric: {},
  judge: { kind: "model" },
  model: { provider: "openai" },
  harness: { kind: "model" },
  monitor: { alert: { minPassRate: 0.9 } },
};

export default function EditorPage(target: Target) {
  const { kind, mode, name } = target;
  const { viewer, canWrite } = useViewer();
  const { entry, error } = useEntry(kind, mode === "new" ? null : name);
  // Kept as it was first found, whatever others add, tag or delete meanwhile.
  const [source, setSource] = useState<Version>();
  const found = entry && findVersion(entry, target.version);
  if (found && !source) setSource(found);
  const ref = source ? `${name}@${source.version}` : (name ?? "");
  const verb = mode === "copy" ? "Copy" : kind === "dataset" ? "New version after" : "Edit";
  const title = mode === "new" ? kinds[kind].create : `${verb} ${ref}`;
  const back = registryHref(kind, { name, version: target.version });
  const initial: Spec | undefined =
    mode === "new"
      ? blank[kind]
      : source && {
          id: mode === "copy" ? `${name?.slice(0, 95)}-copy` : name,
          ...specOf(source.spec),
        };

  function content() {
    const action = <ButtonLink href={back}>Go back</ButtonLink>;
    if (!viewer || entry === undefined)
      return error ? <ErrorNotice error={error} retry={refresh} /> : <TableSkeleton />;
    if (!canWrite) {
      return (
        <EmptyState icon={Lock} title="A viewer cannot change the registry" action={action}>
          Ask an admin of this workspace for a member's key.
        </EmptyState>
      );
    }
    if (!initial)
      return (
        <EmptyState icon={SearchX} title={`There is no such version of “${ref}”`} action={action} />
      );
    const Editor = kind === "dataset" ? DatasetUpload : SpecEditor;
    return (
      <Editor
        target={{ ...target, version: source?.version ?? null }}
        initial={initial}
        back={back}
      />
    );
  }
  return (
    <Page title={title} narrow={kind !== "rubric" && kind !== "judge"}>
      <PageHeader parent={parentOf(kind)} title={title} />
      {content()}
    </Page>
  );
}
