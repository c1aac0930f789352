import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { useRouter } from "next/navigation";
import { useId, useState } from "react";
import { countOf } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import { useEntries } from "../registry/use-entries.ts";
import { BudgetField, numberOrNull } from "../start/budget-field.tsx";
import { type Grading, GradingFields, gradingInput } from "../start/grading-fields.tsx";
import { ActionDialog, ButtonLink, Field, Input, Notice } from "../ui/index.ts";

const Import = graphql(
  `mutation TracesImport($input: TracesImportInput!) {
    result: tracesImport(input: $input) {
      __typename
      ...ProblemFields
      ... on TracesImported { dataset { name version } scorecard { id } warnings }
    }
  }`,
  [ProblemFields],
);

const Delete = graphql(`mutation TracesDelete($ids: [ID!]!) { tracesDelete(ids: $ids) }`);

export interface Added {
  count: number;
  dataset: { name: string; version: string };
  warnings: string[];
}

export function ImportDialog(props: {
  traceIds: string[];
  score: boolean;
  onAdded: (added: Added) => void;
  onClose: () => void;
}) {
  const { traceIds, score } = props;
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
  const traces = countOf(traceIds.length, "trace");
  const exists = entries?.some(({ name }) => name === dataset.trim());
  return (
    <ActionDialog
      wide={score}
      title={score ? `Score ${traces}` : `Add ${traces} to a dataset`}
      description={
        score
          ? "Each becomes a case of the dataset, and what it answered is scored. Your application does not run again."
          : "Each trace's task becomes a case, with no expected answer."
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
          input: { traceIds, dataset: dataset.trim(), ...(score && plan) },
        });
        const imported = unwrap(result, "TracesImported");
        if (imported.scorecard) router.push(href("/scorecard", { id: imported.scorecard.id }));
        else props.onAdded({ ...imported, count: traceIds.length });
      }}
    >
      <Field
        label="Dataset"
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

export function AddedNotice({ added: { count, dataset, warnings } }: { added: Added }) {
  return (
    <Notice
      tone={warnings.length > 0 ? "warn" : "pass"}
      title={`Added ${countOf(count, "trace")} to ${dataset.name}@${dataset.version}`}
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
      {warnings.join("\n")}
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
