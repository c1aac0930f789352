import { graphql, type ResultOf } from "@scorecast/client";
import { normalizeVersion, type RegistryKind } from "@scorecast/core";
import { useQuery } from "urql";
import { kinds } from "../kinds.ts";

const EntryQuery = graphql(`
  query RegistryEntry($kind: RegistryKind!, $name: String!) {
    registryEntry(kind: $kind, name: $name, includeDeleted: true) {
      name shared
      latest { version }
      versions(includeDeleted: true) {
        id version tags description spec createdAt createdBy deletedAt
      }
      versionTags { tag version }
      tagHistory(first: 200) { tag from to by at }
    }
  }
`);
export type Entry = NonNullable<ResultOf<typeof EntryQuery>["registryEntry"]> & {
  kind: RegistryKind;
};
export type Version = Entry["versions"][number];

/** `entry` is undefined until it is read, and null if there is none. */
export function useEntry(kind: RegistryKind, name: string | null) {
  const variables = { kind: kinds[kind].api, name: name ?? "" };
  const [{ data, error }] = useQuery({ query: EntryQuery, variables, pause: !name });
  const entry: Entry | null | undefined = data?.registryEntry && { ...data.registryEntry, kind };
  return { entry: name ? entry : null, error };
}

export const liveVersions = (entry: Entry) => entry.versions.filter(({ deletedAt }) => !deletedAt);

/** The version that a number or a tag names; with neither, the latest. */
export function findVersion(entry: Entry, selector: string | null): Version | undefined {
  const wanted = selector && selector !== "latest" ? selector : entry.latest?.version;
  if (!wanted) return liveVersions(entry)[0] ?? entry.versions[0];
  return entry.versions.find(
    ({ version, tags }) => version === normalizeVersion(wanted) || tags.includes(wanted),
  );
}
