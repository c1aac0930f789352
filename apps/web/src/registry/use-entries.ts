import { graphql, type ResultOf, type VariablesOf } from "@scorecast/client";
import { useQuery } from "urql";

const Entries = graphql(`
  query EntryChoices($kind: RegistryKind!) {
    registryEntries(kind: $kind, first: 500) { nodes { name latest { description } } }
  }
`);
export type Entry = ResultOf<typeof Entries>["registryEntries"]["nodes"][number];
export type Kind = VariablesOf<typeof Entries>["kind"];

export function useEntries(kind: Kind) {
  const [{ data, error }] = useQuery({ query: Entries, variables: { kind } });
  return { entries: data?.registryEntries.nodes, error };
}
