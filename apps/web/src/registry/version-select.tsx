import { graphql } from "@scorecast/client";
import { formatRef, parseRef } from "@scorecast/core";
import { useQuery } from "urql";
import { Select } from "../ui/index.ts";
import type { Kind } from "./use-entries.ts";

const Versions = graphql(`
  query VersionChoices($kind: RegistryKind!, $name: String!) {
    registryEntry(kind: $kind, name: $name) {
      latest { version }
      versions { version }
      versionTags { tag version }
    }
  }
`);

/** A judge's ref may end in `as <id>`, which runs it under another id. */
export function splitRef(ref: string) {
  const [plain = "", alias] = ref.split(/\s+as\s+/);
  return { ...parseRef(plain), alias };
}

/** Points a ref at its entry's latest version, a tag or an exact version. */
export function VersionSelect(props: {
  kind: Kind;
  value: string;
  onChange: (ref: string) => void;
}) {
  const { name, selector = "", alias } = splitRef(props.value);
  const [{ data }] = useQuery({ query: Versions, variables: { kind: props.kind, name } });
  const entry = data?.registryEntry;
  const options = new Map([
    [selector, selector],
    ["", entry?.latest ? `latest (${entry.latest.version})` : "latest"],
    ...(entry?.versionTags ?? []).map(({ tag, version }) => [tag, `${tag} (${version})`] as const),
    ...(entry?.versions ?? []).map(({ version }) => [version, version] as const),
  ]);
  const choose = (version: string) =>
    props.onChange(
      formatRef({ id: name, version: version || undefined }) + (alias ? ` as ${alias}` : ""),
    );
  return (
    <Select
      aria-label={`Version of ${alias ?? name}`}
      className="w-36 shrink-0 sm:w-44"
      value={selector}
      onChange={({ target }) => choose(target.value)}
      options={options}
    />
  );
}
