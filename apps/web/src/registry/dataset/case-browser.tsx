import { Download } from "lucide-react";
import { closeItem, openItem } from "../../lib/drawer-state.ts";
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
  Notice,
  Pager,
  SearchInput,
  Section,
  TableSkeleton,
} from "../../ui/index.ts";
import type { Version } from "../entry/use-entry.ts";
import { listOf, specOf } from "../spec.ts";
import { DraftActions } from "./case-editor.tsx";
import { CaseTable } from "./case-table.tsx";
import { exportPath } from "./export-path.ts";
import { useCasePage } from "./use-case-page.ts";

export function CaseBrowser({ name, version }: { name: string; version: Version }) {
  const [params, setParams] = useUrlState();
  const search = params.get("search");
  const { page, cases, error, loading, open, missing, step, leave } = useCasePage(
    `${name}@${version.version}`,
  );
  useHotkeys({ j: () => step(1), k: () => step(-1) });
  const { caseCount, tags } = specOf(version.spec);
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <SearchInput
          label="Search cases"
          value={search ?? ""}
          onChange={(text) => {
            leave();
            setParams({ search: text, after: null });
          }}
          className="max-w-72 flex-1 basis-32"
        />
        <span className="wrap-anywhere mr-auto text-muted">
          {[countOf(Number(caseCount), "case"), ...listOf(tags)].join(" · ")}
        </span>
        <DraftActions name={name} version={version.version} />
        <Menu trigger={<Button icon={Download}>Export</Button>}>
          <MenuItem download={exportPath(name, version.version, "csv")}>CSV</MenuItem>
          <MenuItem download={exportPath(name, version.version, "jsonl")}>JSON Lines</MenuItem>
        </Menu>
      </div>
      <ErrorNotice error={error} retry={refresh} />
      {missing && (
        <Notice>
          There is no case “{missing}” {search ? "among those found" : "in this version"}.
        </Notice>
      )}
      {loading && <TableSkeleton />}
      {page && cases.length === 0 && <EmptyNote>No case matches.</EmptyNote>}
      {cases.length > 0 && (
        <CaseTable
          label="Cases"
          cases={cases}
          open={open}
          onOpen={(id) => openItem({ case: id })}
        />
      )}
      <Pager
        page={page?.pageInfo}
        onTurn={() => {
          leave();
          window.scrollTo({ top: 0 });
        }}
      />
      {open && (
        <Drawer
          label="Case"
          title={<span className="truncate font-mono">{String(open.id)}</span>}
          onClose={() => closeItem("case")}
          onStep={step}
        >
          <DraftActions name={name} version={version.version} item={open} />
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
