import { graphql, type ResultOf } from "@scorecast/client";
import { isRecord } from "@scorecast/core";
import { useQuery } from "urql";
import { refresh } from "../../lib/refresh.ts";
import { Badge, EmptyNote, ErrorNotice, TableSkeleton, TextDiff } from "../../ui/index.ts";
import { CaseChanges } from "../dataset/case-changes.tsx";
import { kinds } from "../kinds.ts";
import { textOf } from "../spec.ts";
import type { Entry } from "./use-entry.ts";

const Diff = graphql(`
  query VersionDiff($kind: RegistryKind!, $from: String!, $to: String!) {
    registryDiff(kind: $kind, from: $from, to: $to) {
      changes { path from to }
      cases { added removed changed }
    }
  }
`);
type Diff = NonNullable<ResultOf<typeof Diff>["registryDiff"]>;

const tones = { added: "pass", removed: "fail" } as const;
const row = "grid items-start gap-x-4 gap-y-1.5 px-3 py-2.5 sm:grid-cols-[13rem_minmax(0,1fr)]";

export function VersionDiff({ entry, from, to }: { entry: Entry; from: string; to: string }) {
  const [{ data, error }] = useQuery({
    query: Diff,
    variables: {
      kind: kinds[entry.kind].api,
      from: `${entry.name}@${from}`,
      to: `${entry.name}@${to}`,
    },
  });
  if (error) return <ErrorNotice error={error} retry={refresh} />;
  if (!data) return <TableSkeleton rows={2} />;
  if (!data.registryDiff) return <EmptyNote>One of these versions was deleted.</EmptyNote>;
  const { changes, cases } = data.registryDiff;
  const counts = cases && cases.added + cases.changed + cases.removed > 0 && cases;
  if (changes.length === 0 && !counts)
    return (
      <EmptyNote>
        {from} and {to} have the same content.
      </EmptyNote>
    );
  return (
    <div className="space-y-3">
      <ul
        aria-label={`Changes from ${from} to ${to}`}
        className="divide-y rounded-lg border bg-surface empty:hidden"
      >
        {changes.map((change) => (
          <FieldChange key={`${change.path} ${change.to === null}`} {...change} />
        ))}
      </ul>
      {counts && (
        <CaseChanges from={`${entry.name}@${from}`} to={`${entry.name}@${to}`} counts={counts} />
      )}
    </div>
  );
}

function lines(value: unknown): string {
  if (isRecord(value))
    return Object.entries(value)
      .map(([name, item]) => `${name}: ${textOf(item)}`)
      .join("\n");
  return Array.isArray(value) ? value.map(lines).join("\n") : textOf(value);
}

function FieldChange({ path, from, to }: Diff["changes"][number]) {
  if (path === "casesHash") return <li className="px-3 py-2.5">The cases are in another order.</li>;

  const change = from === null ? "added" : to === null ? "removed" : null;
  return (
    <li className={row}>
      <span className="flex flex-wrap items-center gap-x-2 sm:pt-2">
        <code className="wrap-anywhere text-xs leading-5">{path}</code>
        {change && <Badge tone={tones[change]}>{change}</Badge>}
      </span>
      {typeof from === "number" && typeof to === "number" ? (
        <span className="tabular-nums sm:py-2">
          <span className="text-muted">{from} →</span> <span className="font-semibold">{to}</span>
        </span>
      ) : (
        <TextDiff before={lines(from)} after={lines(to)} />
      )}
    </li>
  );
}
