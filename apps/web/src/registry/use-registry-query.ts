import { graphql, type TadaDocumentNode } from "@scorecast/client";
import { useEffect } from "react";
import { type AnyVariables, useClient } from "urql";
import { connection } from "../lib/create-clients.ts";
import { signal } from "../lib/signal.ts";
import { useReloadableQuery } from "../lib/use-reloadable-query.ts";

const RegistryChanged = graphql(`subscription RegistryChanged { registryChanged { kind name } }`);

const revision = signal(0);
let revisions = 0;

export const refreshRegistry = () => revision.set(++revisions);

/** A query that is asked again whenever the registry changes. */
export function useRegistryQuery<R, V extends AnyVariables>(
  query: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
  pause = false,
) {
  const args = { query, variables, pause };
  const [result] = useReloadableQuery<R, AnyVariables>(args, revision.useValue());
  return result;
}

/** Follows everyone's changes, and tells whether the connection is lost. */
export function useRegistryChanges(): { lost: boolean } {
  const client = useClient();
  const state = connection.useValue();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const { unsubscribe } = client.subscription(RegistryChanged, {}).subscribe(() => {
      // A bundle announces each of its entries, and one read covers them all.
      timer ??= setTimeout(() => {
        timer = undefined;
        refreshRegistry();
      }, 50);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [client]);
  // What changed before the connection was made is never announced.
  useEffect(() => {
    if (state === "live") refreshRegistry();
  }, [state]);
  return { lost: state === "lost" };
}
