import { graphql, type ResultOf } from "@scorecast/client";
import { type RegistryKind, registryKinds } from "@scorecast/core";
import { Plus, SearchX, Tag } from "lucide-react";
import Link from "next/link";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  Badge,
  ButtonLink,
  EmptyState,
  ErrorNotice,
  Page,
  PageHeader,
  Pager,
  SearchInput,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { kinds, registryHref } from "./kinds.ts";
import { summaryOf } from "./spec.ts";

const Entries = graphql(`
  query RegistryEntries($kind: RegistryKind!, $search: String, $after: String) {
    registryEntries(kind: $kind, search: $search, first: 100, after: $after) {
      nodes {
        name shared
        latest { version description spec createdAt }
        versionTags { tag version }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
type Listed = ResultOf<typeof Entries>["registryEntries"]["nodes"][number];

export function EntryList({ kind }: { kind: RegistryKind }) {
  const [params, setParams] = useUrlState();
  const [search, after] = [params.get("search"), params.get("after")];
  const { api, title, icon, create, purpose, start } = kinds[kind];
  const { plural } = registryKinds[kind];
  const [{ data, error }] = useQuery({ query: Entries, variables: { kind: api, search, after } });
  const { canWrite } = useViewer();
  const entries = data?.registryEntries.nodes;
  const narrowed = Boolean(search || after);
  const empty = entries?.length === 0 && !narrowed;
  const add = canWrite && (
    <ButtonLink variant="primary" icon={Plus} href={registryHref(kind, { mode: "new" })}>
      {create}
    </ButtonLink>
  );
  return (
    <Page title={title}>
      <PageHeader title={title} description={purpose} actions={!empty && add} />
      <ErrorNotice error={error} retry={refresh} />
      {!empty && (
        <SearchInput
          label={`Search ${plural}`}
          value={search ?? ""}
          onChange={(text) => setParams({ search: text, after: null })}
          className="max-w-72"
        />
      )}
      {!entries && !error && <TableSkeleton />}
      {entries && entries.length > 0 && <EntryTable kind={kind} entries={entries} />}
      {entries?.length === 0 && narrowed && (
        <EmptyState
          icon={SearchX}
          title={`No ${kind} matches`}
          action={<ButtonLink href={registryHref(kind)}>Show all {plural}</ButtonLink>}
        />
      )}
      {empty && (
        <EmptyState
          icon={icon}
          title={`No ${plural} yet`}
          action={add}
          command={canWrite ? "scorecast apply eval.yaml" : undefined}
        >
          {canWrite ? start : "They appear here once a member of this workspace adds one."}
        </EmptyState>
      )}
      <Pager page={data?.registryEntries.pageInfo} />
    </Page>
  );
}

function EntryTable({ kind, entries }: { kind: RegistryKind; entries: Listed[] }) {
  const tagged = entries.some(({ versionTags }) => versionTags.length > 0);
  return (
    <Table label={kinds[kind].title}>
      <thead>
        <tr>
          <Th>Id</Th>
          <Th>Latest</Th>
          <Th hidden={!tagged} className="@max-2xl:hidden">
            Version tags
          </Th>
          <Th className="@max-xl:hidden">Contents</Th>
          <Th className="@max-4xl:hidden">Description</Th>
          <Th numeric>Updated</Th>
        </tr>
      </thead>
      <tbody>
        {entries.map(({ name, shared, latest, versionTags }) => (
          <Tr key={name}>
            <Td className="w-1/4 max-w-0 @max-xl:w-3/5">
              <div className="flex items-center gap-2">
                <Link
                  href={registryHref(kind, { name })}
                  prefetch={false}
                  className="truncate font-medium hover:text-accent"
                >
                  {name}
                </Link>
                {shared && <Badge>Shared</Badge>}
              </div>
            </Td>
            <Td className="whitespace-nowrap tabular-nums">{latest?.version ?? "Pre-release"}</Td>
            <Td hidden={!tagged} className="@max-2xl:hidden">
              <div className="flex min-w-64 flex-wrap gap-1">
                {versionTags.map(({ tag, version }) => (
                  <Badge key={tag} tone="accent" icon={Tag}>
                    {tag} <span className="font-normal">{version}</span>
                  </Badge>
                ))}
              </div>
            </Td>
            <Td className="w-1/4 max-w-0 truncate text-muted @max-xl:hidden">
              {latest && summaryOf(kind, latest.spec)}
            </Td>
            <Td className="w-2/5 max-w-0 truncate text-muted @max-4xl:hidden">
              {latest?.description}
            </Td>
            <Td numeric className="text-muted">
              {latest && <TimeAgo at={latest.createdAt} />}
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
