import { graphql } from "@scorecast/client";
import { useQuery } from "urql";
import { formatCount } from "../../lib/format.ts";
import { setUrlState } from "../../lib/use-url-state.ts";
import { Field, FilterButton, Select } from "../../ui/index.ts";
import type { Metric, Scorecard } from "../live-scorecard.ts";
import { type CaseFilter, filterChanges, scoreConditions, without } from "./case-view.ts";

const Tags = graphql(`
  query Tags($id: ID!) { scorecard(id: $id) { slices(by: "tag") { value cases } } }
`);

interface Props {
  scorecard: Scorecard;
  filter: CaseFilter;
}

export function FilterPopover(props: Props) {
  return (
    <FilterButton>
      <div className="w-66 space-y-3">
        <FilterFields {...props} />
      </div>
    </FilterButton>
  );
}

function outcomesOf(summary: Metric | undefined): [name: string, condition: CaseFilter][] {
  return [
    ["Passed", { pass: true }],
    ["Failed", { pass: false }],
    ["Skipped", { status: "SKIPPED" }],
    ["Errored", { status: "ERROR" }],
    ...(summary?.distribution ?? []).map(({ label }): [string, CaseFilter] => [
      `Labelled ${label}`,
      { label },
    ]),
  ];
}

function FilterFields({ scorecard, filter }: Props) {
  const [{ data, error }] = useQuery({ query: Tags, variables: { id: scorecard.id } });
  const tags = data?.scorecard?.slices;
  const outcomes = outcomesOf(scorecard.metrics.find(({ metric }) => metric === filter.metric));
  const outcome = outcomes.find(
    ([, { pass, status, label }]) =>
      pass === filter.pass && status === filter.status && label === filter.label,
  );
  const setScore = (condition: CaseFilter) =>
    setUrlState({ ...without(scoreConditions), ...filterChanges(condition) });
  return (
    <>
      <Field label="Metric">
        <Select
          value={filter.metric ?? ""}
          onChange={({ target }) =>
            setScore({ metric: target.value, pass: filter.pass, status: filter.status })
          }
          options={scorecard.metrics.map(({ metric }) => metric)}
        >
          <option value="">Any metric</option>
        </Select>
      </Field>
      <Field label="Outcome">
        <Select
          value={outcome?.[0] ?? ""}
          onChange={({ target }) =>
            setScore({
              metric: filter.metric,
              ...outcomes.find(([name]) => name === target.value)?.[1],
            })
          }
          options={outcomes.map(([name]) => name)}
        >
          <option value="">Any outcome</option>
        </Select>
      </Field>
      <Field
        label="Tag"
        error={error && "The tags could not be read."}
        hint={tags?.length === 0 && "These cases have no tags."}
      >
        <Select
          value={filter.tag ?? ""}
          onChange={({ target }) => setUrlState({ tag: target.value })}
        >
          <option value="">Any tag</option>
          {tags?.map(({ value, cases }) => (
            <option key={value} value={value}>
              {value} ({formatCount(cases)})
            </option>
          ))}
        </Select>
      </Field>
    </>
  );
}
