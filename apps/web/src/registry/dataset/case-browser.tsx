import { graphql } from "@scorecast/client";
import { Download } from "lucide-react";
import { useQuery } from "urql";
import { countOf, formatJson } from "../../lib/format.ts";
import { refresh } from "../../lib/refresh.ts";
import { useHotkeys } from "../../lib/use-hotkeys.ts";
import { useUrlState } from "../../lib/use-url-state.ts";
import {
  Button,
  CodeBlock,
  Drawer,
  EmptyNote,
  ErrorNotice,
  Menu,
  MenuItem,
  Pager,
  SearchInput,
  Section,
  TableSkeleton,
} from "../../ui/index.ts";
import type { Version } from "../entry/use-entry.ts";
import { listOf, specOf } from "../spec.ts";
import { CaseTable } from "./case-table.tsx";
import { exportPath } from "./export-path.ts";

const Cases = graphql(`
  query DatasetCases($ref: String!, $search: String, $after: String) {
    registryVersion(kind: DATASET, ref: $ref) {
      ... on DatasetVersion {
        cases(first: 50, search: $search, after: $after) {
          nodes { spec }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
`);

export function CaseBrowser({ name, version }: { name: string; version: Version }) {
  const [params, setParams] = useUrlState();
  const [search, after] = [params.get("search"), params.get("after")];
  const [{ data, error }] = useQuery({
    query: Cases,
    variables: {
      ref: `${name}@${version.version}`,
      search,
      after,
    },
  });
  const page =
    data?.registryVersion && "cases" in data.registryVersion
      ? data.registryVersion.cases
      : undefined;
  const cases = page?.nodes.map(({ spec }) => specOf(spec)) ?? [];
  const place = cases.findIndex(({ id }) => id === params.get("case"));
  const open = cases[place];
  const step = (by: number) => {
    const next = cases[place + by];
    if (next) setParams({ case: String(next.id) });
  };
  useHotkeys({ j: () => step(1), k: () => step(-1) });
  const { caseCount, tags } = specOf(version.spec);
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <SearchInput
          label="Search cases"
          value={search ?? ""}
          onChange={(text) => setParams({ search: text, after: null })}
          className="max-w-72 flex-1 basis-32"
        />
        <span className="wrap-anywhere mr-auto text-muted">
          {[countOf(Number(caseCount), "case"), ...listOf(tags)].join(" · ")}
        </span>
        <Menu trigger={<Button icon={Download}>Export</Button>}>
          <MenuItem download={exportPath(name, version.version, "csv")}>CSV</MenuItem>
          <MenuItem download={exportPath(name, version.version, "jsonl")}>JSON Lines</MenuItem>
        </Menu>
      </div>
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton />}
      {page && cases.length === 0 && <EmptyNote>No case matches.</EmptyNote>}
      {cases.length > 0 && (
        <CaseTable
          label="Cases"
          cases={cases}
          open={open}
          onOpen={(id) => setParams({ case: id })}
        />
      )}
      <Pager page={page?.pageInfo} />
      {open && (
        <Drawer
          label="Case"
          title={<span className="truncate font-mono">{String(open.id)}</span>}
          onClose={() => setParams({ case: null })}
          onStep={step}
        >
          {[...new Set(["task", "expected", ...Object.keys(open)])]
            .filter((field) => field !== "id" && open[field] !== undefined)
            .map((field) => (
              <Section key={field} level={3} title={<span className="capitalize">{field}</span>}>
                <CodeBlock
                  prose={field === "tags" || typeof open[field] === "string"}
                  label={field}
                  text={field === "tags" ? listOf(open.tags).join(", ") : formatJson(open[field])}
                />
              </Section>
            ))}
        </Drawer>
      )}
    </div>
  );
}
