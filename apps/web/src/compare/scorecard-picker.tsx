import { graphql, type ResultOf } from "@scorecast/client";
import { casesIn } from "@scorecast/core";
import { useQuery } from "urql";
import { errorMessage } from "../lib/error-message.ts";
import { countOf, formatTime } from "../lib/format.ts";
import { Field, ScorecardLink, Select } from "../ui/index.ts";

const Choice = graphql(`
  fragment ScorecardChoice on Scorecard @_unmask {
    id name status createdAt progress { total } stoppedEarly { cases }
    plan { trials dataset { name version } harness { name } model { name } }
  }
`);
type Choice = ResultOf<typeof Choice>;

// The chosen one is asked for by itself, as a link may name one that is older than the list.
const Choices = graphql(
  `query ScorecardChoices($id: ID!) {
    chosen: scorecard(id: $id) { ...ScorecardChoice }
    scorecards(first: 200) { nodes { ...ScorecardChoice } }
  }`,
  [Choice],
);

function describe({ name, status, createdAt, plan, stoppedEarly }: Choice): string {
  const time = formatTime(createdAt);
  const state = stoppedEarly ? "stopped early" : status !== "COMPLETED" && status.toLowerCase();
  return [name, plan.model?.name, time, state].filter(Boolean).join(" · ");
}

/** Recent scorecards by dataset, with the dataset of the `other` side first. */
export function ScorecardPicker(props: {
  label: string;
  value: string;
  other: string;
  onChange: (id: string) => void;
}) {
  const [{ data, error }] = useQuery({ query: Choices, variables: { id: props.value } });
  const listed = [...(data?.scorecards.nodes ?? []), ...(data?.chosen ? [data.chosen] : [])];
  const choices = new Map(listed.map((choice) => [choice.id, choice]));
  const chosen = choices.get(props.value);
  const datasets = new Set(
    [choices.get(props.other), ...listed].flatMap((choice) => choice?.plan.dataset.name ?? []),
  );
  return (
    <Field
      label={props.label}
      error={error && errorMessage(error)}
      hint={chosen && <About choice={chosen} />}
    >
      <Select value={chosen?.id ?? ""} onChange={({ target }) => props.onChange(target.value)}>
        <option value="">Choose a scorecard…</option>
        {[...datasets].map((dataset) => (
          <optgroup key={dataset} label={dataset}>
            {[...choices.values()]
              .filter(({ plan }) => plan.dataset.name === dataset)
              .map((choice) => (
                <option key={choice.id} value={choice.id}>
                  {describe(choice)}
                </option>
              ))}
          </optgroup>
        ))}
      </Select>
    </Field>
  );
}

function About({ choice: { id, plan, progress, stoppedEarly } }: { choice: Choice }) {
  const { dataset, harness, trials } = plan;
  const cases = stoppedEarly?.cases ?? casesIn(progress.total, trials);
  return (
    <span className="wrap-anywhere">
      {harness?.name ?? "Recorded outputs"} on {countOf(cases, "case")} of {dataset.name}@
      {dataset.version}.{" "}
      <ScorecardLink className="link" id={id}>
        Open the scorecard
      </ScorecardLink>
    </span>
  );
}
