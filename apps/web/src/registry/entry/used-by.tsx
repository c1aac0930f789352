import { graphql } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import Link from "next/link";
import { useQuery } from "urql";
import { refresh } from "../../lib/refresh.ts";
import { href, useUrlState } from "../../lib/use-url-state.ts";
import {
  EmptyNote,
  ErrorNotice,
  Notice,
  Pager,
  PlainTable,
  ScorecardLink,
  Section,
  StatusBadge,
  TableSkeleton,
  Td,
  TimeAgo,
  Tr,
} from "../../ui/index.ts";
import { kinds } from "../kinds.ts";
import type { Entry, Version } from "./use-entry.ts";

const Usage = graphql(`
  query VersionUsage($kind: RegistryKind!, $ref: String!, $after: String) {
    registryVersion(kind: $kind, ref: $ref) {
      isDefaultJudgeModel
      usedBy { id kind name version }
      usedByScorecards(first: 25, after: $after) {
        nodes { id name status createdAt verdicts { passRate } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function useUsage({ kind, name }: Entry, { version }: Version, after: string | null = null) {
  const variables = { kind: kinds[kind].api, ref: `${name}@${version}`, after };
  const [{ data, error }] = useQuery({ query: Usage, variables });
  return { usage: data?.registryVersion, error };
}

export function UsedBy({ entry, version }: { entry: Entry; version: Version }) {
  const [params] = useUrlState();
  const { usage, error } = useUsage(entry, version, params.get("after"));
  if (error) return <ErrorNotice error={error} retry={refresh} />;
  if (!usage) return <TableSkeleton rows={3} />;
  const { usedBy: users, isDefaultJudgeModel, usedByScorecards: scorecards } = usage;
  return (
    <div className="space-y-5">
      {isDefaultJudgeModel && <Notice>It is this workspace's default judge model.</Notice>}
      {entry.kind !== "dataset" && (
        <Section level={3} title="Registry entries">
          {users.length === 0 ? (
            <EmptyNote>No entry refers to version {version.version}.</EmptyNote>
          ) : (
            <ul className="flex flex-wrap gap-x-4 gap-y-1">
              {users.map(({ id, kind, name, version }) => (
                <li key={id} className="wrap-anywhere">
                  <span className="text-muted">{kind.toLowerCase()} </span>
                  <Link
                    className="link"
                    href={href("/registry", { kind: kind.toLowerCase(), name, version })}
                  >
                    {name}@{version}
                  </Link>
                </li>
              ))}
            </ul>
          )}
        </Section>
      )}
      <Section level={3} title="Scorecards">
        {scorecards.nodes.length === 0 ? (
          <EmptyNote>No scorecard has used version {version.version} yet.</EmptyNote>
        ) : (
          <PlainTable
            label="Scorecards"
            columns={["Name", "Status", ">Pass rate", [">Started", "@max-xl:hidden"]]}
          >
            {scorecards.nodes.map(({ id, name, status, verdicts, createdAt }) => (
              <Tr key={id}>
                <Td className="w-1/2 max-w-0 truncate">
                  <ScorecardLink id={id} className="font-medium hover:text-accent">
                    {name}
                  </ScorecardLink>
                </Td>
                <Td>
                  <StatusBadge status={status} />
                </Td>
                <Td numeric>{formatValue(verdicts.passRate, "RATIO")}</Td>
                <Td numeric className="text-muted @max-xl:hidden">
                  <TimeAgo at={createdAt} />
                </Td>
              </Tr>
            ))}
          </PlainTable>
        )}
        <Pager page={scorecards.pageInfo} />
      </Section>
    </div>
  );
}
