import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { limits } from "@scorecast/core";
import { useRouter } from "next/navigation";
import { useId, useState } from "react";
import { countOf, formatCount } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import { useEntries } from "../registry/use-entries.ts";
import { BudgetField, numberOrNull } from "../start/budget-field.tsx";
import { type Grading, GradingFields, gradingInput } from "../start/grading-fields.tsx";
import { ActionDialog, ButtonLink, Field, Input, Notice } from "../ui/index.ts";
import type { TraceFilter } from "./trace-view.ts";

const Import = graphql(
  `mutation TracesImport($input: TracesImportInput!) {
    result: tracesImport(input: $input) {
      __typename
      ...ProblemFields
      ... on TracesImported { dataset { name version } scorecard { id } added alreadyThere warnings }
    }
  }`,
  [ProblemFields],
);

const Delete = graphql(`mutation TracesDelete($ids: [ID!]!) { tracesDelete(ids: $ids) }`);

export interface Added {
  added: number;
  alreadyThere: number;
  dataset: { name: string; version: string };
  warnings: string[];
}

export function ImportDialog(props: {
  picked: { traceIds: string[] } | { filter: TraceFilter };
  score: boolean;
  onAdded: (added: Added) => void;
  onClose: () => void;
}) {
  const { picked, score } = props;
  const router = useRouter();
  const suggestions = useId();
  const { entries } = useEntries("DATASET");
  const [dataset, setDataset] = useState("traces");
  const [grading, setGrading] = useState<Grading>({
    graders: [],
    keepsOwn: false,
    judges: [],
    required: "",
  });
  const [budget, setBudget] = useState("");
  const traces =
    "traceIds" in picked ? countOf(picked.traceIds.length, "trace") : "the matching traces";
  const most =
    "filter" in picked
      ? ` At most the newest ${formatCount(limits.importedTraces)} are taken.`
      : "";
  const exists = entries?.some(({ name }) => name === dataset.trim());
  return (
    <ActionDialog
      wide={score}
      title={score ? `Score ${traces}` : `Add ${traces} to a dataset`}
      description={
        (score
          ? "Each becomes a case of the dataset, and what it answered is scored. Your application does not run again."
          : "Each trace's task becomes a case, with no expected answer.") + most
      }
      submit={score ? "Start scorecard" : "Add cases"}
      onClose={props.onClose}
      action={async (mutate) => {
        const { graders, judges, required } = gradingInput(grading);
        const plan = {
          graders,
          judges,
          required,
          budgetUsd: numberOrNull(budget),
        };
        if (score && !plan.graders?.length && plan.judges.length === 0)
          throw new Error("Choose a grader or a judge.");
        const { result } = await mutate(Import, {
          input: { ...picked, dataset: dataset.trim(), ...(score && plan) },
        });
        const imported = unwrap(result, "TracesImported");
        if (imported.scorecard) router.push(href("/scorecard", { id: imported.scorecard.id }));
        else props.onAdded(imported);
      }}
    >
      <Field
        label="Dataset"
        name="dataset"
        hint={exists ? "It gets a new version, and keeps the cases that it has." : "A new dataset."}
      >
        <Input
          required
          list={suggestions}
          value={dataset}
          onChange={({ target }) => setDataset(target.value)}
        />
      </Field>
      <datalist id={suggestions}>
        {entries?.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {score && (
        <>
          <GradingFields keepsGraders value={grading} onChange={setGrading} />
          <BudgetField value={budget} onChange={setBudget} className="max-w-56" />
        </>
      )}
    </ActionDialog>
  );
}

export function AddedNotice(props: { added: Added }) {
  const { added, alreadyThere, dataset, warnings } = props.added;
  const version = `${dataset.name}@${dataset.version}`;
  const kept = `${countOf(alreadyThere, "trace")} ${alreadyThere === 1 ? "was" : "were"} there already.`;
  return (
    <Notice
      tone={warnings.length > 0 ? "warn" : added > 0 ? "pass" : "neutral"}
      title={
        added > 0
          ? `Added ${countOf(added, "trace")} to ${version}`
          : `Nothing was added to ${version}`
      }
      action={
        <ButtonLink
          size="sm"
          href={href("/registry", {
            kind: "dataset",
            name: dataset.name,
            version: dataset.version,
          })}
        >
          Open dataset
        </ButtonLink>
      }
    >
      {[...(alreadyThere > 0 ? [kept] : []), ...warnings].join("\n")}
    </Notice>
  );
}

export function DeleteDialog(props: { ids: string[]; onDeleted: () => void; onClose: () => void }) {
  return (
    <ActionDialog
      danger
      title={`Delete ${countOf(props.ids.length, "trace")}?`}
      description="Cases and scorecards that were made from them stay. This cannot be undone."
      submit="Delete"
      onClose={props.onClose}
      action={(mutate) => mutate(Delete, { ids: props.ids }).then(props.onDeleted)}
    />
  );
}
