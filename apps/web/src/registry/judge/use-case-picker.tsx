import { graphql } from "@scorecast/client";
import { useState } from "react";
import { useQuery } from "urql";
import { formatTime } from "../../lib/format.ts";
import { ErrorNotice, Field, SearchInput, Select } from "../../ui/index.ts";
import { useEntries } from "../use-entries.ts";

const Scorecards = graphql(`
  query TryScorecards { scorecards(first: 20) { nodes { id name createdAt } } }
`);
const DatasetCases = graphql(`
  query TryCases($ref: String!, $search: String) {
    registryVersion(kind: DATASET, ref: $ref) {
      ... on DatasetVersion { cases(first: 50, search: $search) { nodes { caseId task } } }
    }
  }
`);
const ScorecardCases = graphql(`
  query TryResults($id: ID!, $search: String) {
    scorecard(id: $id) {
      results(first: 50, filter: { text: $search }) { nodes { caseId trial taskPreview verdict } }
    }
  }
`);

/** With neither a dataset nor a scorecard, the case is typed in. */
export interface PickedCase {
  dataset?: string;
  scorecardId?: string;
  caseId?: string;
  trial?: number;
}

/** The choice of a case to try a judge on, and the controls that make it. */
export function useCasePicker() {
  const [source, setSource] = useState("");
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState("");
  const { entries: datasets } = useEntries("DATASET");
  const [{ data: recent }] = useQuery({ query: Scorecards });
  const from: PickedCase = source ? JSON.parse(source) : {};
  const { cases, loading, error } = useCases(from, search);
  const current = cases.find(({ key }) => key === chosen) ?? cases[0];

  const controls = (
    <div className="grid gap-3 @md:grid-cols-2">
      <Field label="Case from">
        <Select value={source} onChange={({ target }) => setSource(target.value)}>
          <option value="">Typed here</option>
          <optgroup label="Datasets">
            {datasets?.map(({ name }) => (
              <option key={name} value={JSON.stringify({ dataset: name })}>
                {name}
              </option>
            ))}
          </optgroup>
          <optgroup label="Scorecards, with their outputs">
            {recent?.scorecards.nodes.map(({ id, name, createdAt }) => (
              <option key={id} value={JSON.stringify({ scorecardId: id })}>
                {name}, {formatTime(createdAt)}
              </option>
            ))}
          </optgroup>
        </Select>
      </Field>
      {source && (
        <>
          <SearchInput
            label="Search its cases"
            className="self-end"
            value={search}
            onChange={setSearch}
          />
          <Field label="Case" className="col-span-full">
            <Select value={current?.key ?? ""} onChange={({ target }) => setChosen(target.value)}>
              {!current && <option value="">{loading ? "Loading…" : "No case matches"}</option>}
              {cases.map(({ key, label }) => (
                <option key={key} value={key}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <ErrorNotice error={error} />
        </>
      )}
    </div>
  );
  const picked: PickedCase = { ...from, caseId: current?.caseId, trial: current?.trial };
  return { picked, controls };
}

function useCases({ dataset, scorecardId }: PickedCase, search: string) {
  const [ofDataset] = useQuery({
    query: DatasetCases,
    variables: { ref: dataset ?? "", search },
    pause: !dataset,
  });
  const [ofScorecard] = useQuery({
    query: ScorecardCases,
    variables: { id: scorecardId ?? "", search },
    pause: !scorecardId,
  });
  // While it fetches, urql still holds the cases of the source before.
  const { fetching, error } = dataset ? ofDataset : ofScorecard;
  const version = dataset && !fetching ? ofDataset.data?.registryVersion : null;
  const results = scorecardId && !fetching ? ofScorecard.data?.scorecard?.results.nodes : null;
  const cases = [
    ...(version && "cases" in version ? version.cases.nodes : []).map(({ caseId, task }) => ({
      caseId,
      trial: undefined,
      label: `${caseId}: ${task.slice(0, 120)}`,
    })),
    ...(results ?? []).map(({ caseId, trial, taskPreview, verdict }) => ({
      caseId,
      trial,
      label: `${caseId}${trial ? `, trial ${trial}` : ""} (${verdict?.toLowerCase() ?? "pending"}): ${taskPreview.slice(0, 120)}`,
    })),
  ].map((item) => ({ ...item, key: `${item.trial} ${item.caseId}` }));
  return { cases, loading: fetching, error };
}
