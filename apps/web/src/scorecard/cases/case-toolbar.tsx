import { formatValue } from "@scorecast/core";
import { countOf, formatCode } from "../../lib/format.ts";
import { setUrlState } from "../../lib/use-url-state.ts";
import { TakeButton } from "../../registry/dataset/take-dialog.tsx";
import { FilterChip, Kbd, SearchInput, Segmented } from "../../ui/index.ts";
import type { Scorecard } from "../live-scorecard.ts";
import { type CaseFilter, isFiltered, scoreConditions, without } from "./case-view.ts";
import { FilterPopover } from "./filter-popover.tsx";

const verdicts = [
  { value: "ALL", label: "All" },
  { value: "FAIL", label: "Fail" },
  { value: "UNDECIDED", label: "Undecided" },
  { value: "PASS", label: "Pass" },
];

function describeScore(filter: CaseFilter, { metrics }: Scorecard): string {
  const { metric, status, code, pass, label, atLeast, below } = filter;
  const unit = metrics.find((summary) => summary.metric === metric)?.unit ?? "NUMBER";
  const reason = code ?? status;
  return [
    metric,
    reason && formatCode(reason).toLowerCase(),
    pass != null && (pass ? "passed" : "failed"),
    label && `is ${label}`,
    atLeast != null && `≥ ${formatValue(atLeast, unit)}`,
    below != null && `< ${formatValue(below, unit)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function CaseToolbar(props: { scorecard: Scorecard; filter: CaseFilter; count?: number }) {
  const { scorecard, filter, count } = props;
  const filtered = isFiltered(filter);
  const chips = [
    { text: describeScore(filter, scorecard), names: scoreConditions },
    { text: filter.tag && `tag ${filter.tag}`, names: ["tag"] },
    {
      text:
        filter.metadataField && `${filter.metadataField} is ${filter.metadataValue ?? "missing"}`,
      names: ["metadataField", "metadataValue"],
    },
  ].filter(({ text }) => text);
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Segmented
        label="Verdict"
        options={verdicts}
        value={filter.verdict ?? "ALL"}
        onChange={(verdict) => setUrlState({ verdict: verdict === "ALL" ? null : verdict })}
      />
      <FilterPopover scorecard={scorecard} filter={filter} />
      <SearchInput
        label="Search cases"
        value={filter.text ?? ""}
        onChange={(text) => setUrlState({ text })}
        className="max-w-64 flex-1 basis-28"
      />
      {chips.map(({ text, names }) => (
        <FilterChip key={names[0]} text={text ?? ""} onRemove={() => setUrlState(without(names))} />
      ))}
      <p className="ml-auto flex items-center gap-1 text-muted text-xs tabular-nums">
        <span hidden={filtered} className="flex items-center gap-1 @max-2xl/cases:hidden">
          <Kbd>j</Kbd>
          <Kbd>k</Kbd> to step
        </span>
        <span>
          {filtered &&
            count !== undefined &&
            countOf(count, scorecard.plan.trials > 1 ? "trial" : "case")}
        </span>
      </p>
      {filtered && Boolean(count) && (
        <TakeButton
          size="md"
          scorecard={scorecard}
          chosen={{ filter }}
          what="the cases that match"
        />
      )}
    </div>
  );
}
