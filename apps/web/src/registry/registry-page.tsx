import { graphql } from "@scorecast/client";
import { SearchX } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { useSubscription } from "urql";
import { connection } from "../lib/create-client.ts";
import { refresh } from "../lib/refresh.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { ButtonLink, EmptyState, Page } from "../ui/index.ts";
import { EntryPage } from "./entry/entry-page.tsx";
import { EntryList } from "./entry-list.tsx";
import { isKind, registryHref } from "./kinds.ts";

const EditorPage = lazy(() => import("./editor/editor-page.tsx"));

const RegistryChanged = graphql(`subscription RegistryChanged { registryChanged { kind name } }`);

export function RegistryPage() {
  const [params] = useUrlState();
  const [{ data: change }] = useSubscription({ query: RegistryChanged });
  useEffect(() => change && refresh(), [change]);
  const lost = connection.useValue() === "lost";
  const kind = params.get("kind")?.toLowerCase() ?? "dataset";
  const [name, version, mode] = [params.get("name"), params.get("version"), params.get("mode")];
  if (!isKind(kind)) {
    const action = <ButtonLink href={registryHref("dataset")}>Show datasets</ButtonLink>;
    return (
      <Page title="Registry">
        <EmptyState icon={SearchX} title={`The registry has no kind “${kind}”`} action={action} />
      </Page>
    );
  }
  if (mode === "new" || mode === "edit" || mode === "copy") {
    const target = { kind, mode, name, version } as const;
    return (
      <Suspense>
        <EditorPage key={JSON.stringify(target)} {...target} />
      </Suspense>
    );
  }
  if (name) return <EntryPage key={`${kind} ${name}`} kind={kind} name={name} lost={lost} />;
  return <EntryList key={kind} kind={kind} />;
}
