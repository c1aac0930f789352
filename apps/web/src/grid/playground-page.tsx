import { graphql, unwrap } from "@scorecast/client";
import { Start } from "@scorecast/client/operations/scorecards";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type FormEvent, useState } from "react";
import { useQuery } from "urql";
import { gridHref } from "../lib/grid-href.ts";
import { useAction } from "../lib/use-action.ts";
import { useRequestKey } from "../lib/use-request-key.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { EntryField } from "../registry/entry-field.tsx";
import { specOf } from "../registry/spec.ts";
import { useViewer } from "../shell/viewer.tsx";
import { GradingFields, gradingInput } from "../start/grading-fields.tsx";
import { firstDraft } from "../start/run-draft.ts";
import {
  Button,
  Card,
  ErrorNotice,
  Field,
  Notice,
  Page,
  PageHeader,
  Refused,
  Section,
  Select,
} from "../ui/index.ts";
import { SampleField } from "./sample-field.tsx";
import { modelOf, type Variant, VariantFields, variantInput } from "./variant-fields.tsx";

const Choices = graphql(`
  query PlaygroundChoices($dataset: String!) {
    datasetVersion(ref: $dataset) { caseCount }
    registryEntries(kind: HARNESS, first: 500) { nodes { name latest { spec } } }
  }
`);

const blank = { id: "prompt", kind: "model" };

/** Starts a grid's first column. All further ones are made from it, on the grid. */
export function PlaygroundPage() {
  const [params] = useUrlState();
  const router = useRouter();
  const { viewer, canWrite } = useViewer();
  const [first] = useState(() => firstDraft(params));
  const [dataset, setDataset] = useState(first.dataset);
  const [grading, setGrading] = useState(first.grading);
  const [from, setFrom] = useState(first.harness);
  const [typed, setTyped] = useState<Partial<Variant>>({});
  const [limit, setLimit] = useState<number | null>(20);
  const [started, setStarted] = useState(false);
  const [{ data, error }] = useQuery({ query: Choices, variables: { dataset } });
  const prompts =
    data?.registryEntries.nodes.filter(({ latest }) => specOf(latest?.spec).kind === "model") ?? [];
  const { version: _, ...spec } = specOf(prompts.find(({ name }) => name === from)?.latest?.spec);
  const harness = typed.harness ?? (spec.kind ? { ...spec, id: from } : blank);
  const variant = { harness, model: "model" in harness ? null : (typed.model ?? null) };
  const asked = { dataset, limit, variant, grading };
  const [action, idempotencyKey] = [useAction(asked), useRequestKey(asked)];

  const submit = (event: FormEvent) => {
    event.preventDefault();
    action.run(async (mutate) => {
      const { required, ...scoring } = gradingInput(grading);
      const input = {
        ...{ dataset, limit, idempotencyKey, ...scoring, ...variantInput(variant) },
        name: `playground/${harness.id}+${modelOf(variant)}`.slice(0, 200),
        required: required.length > 0 ? required : null,
        reuseOutputs: true,
      };
      const { id } = unwrap(
        (await mutate(Start, { input })).scorecardStart,
        "ScorecardStarted",
      ).scorecard;
      setStarted(true);
      router.push(gridHref([id]));
    });
  };

  return (
    <Page narrow title="Playground">
      <PageHeader
        title="Playground"
        description="Try a prompt on some cases. Then change it, and see each version beside the others."
      />
      {viewer && !canWrite && (
        <Notice tone="warn">A viewer cannot start a run. Ask an admin to make you a member.</Notice>
      )}
      <ErrorNotice error={error} />
      <Refused error={action.error}>
        <form onSubmit={submit} className="grid items-start gap-4 @3xl:grid-cols-2">
          <Card className="space-y-4">
            <Section title="Prompt and model">
              <Field label="Start from">
                <Select
                  value={spec.kind ? from : ""}
                  onChange={({ target }) => {
                    setFrom(target.value);
                    setTyped({ model: typed.model });
                  }}
                  options={prompts.map(({ name }) => name)}
                >
                  <option value="">A new prompt</option>
                </Select>
              </Field>
            </Section>
            <VariantFields value={variant} onChange={setTyped} />
          </Card>
          <Card className="space-y-5">
            <Section title="Cases">
              <EntryField kind="DATASET" value={dataset} onChange={setDataset} />
              <SampleField
                value={limit}
                onChange={setLimit}
                cases={data?.datasetVersion?.caseCount}
              />
            </Section>
            <GradingFields value={grading} onChange={setGrading} />
            <ErrorNotice error={action.error} />
            <Button
              type="submit"
              variant="primary"
              icon={Play}
              className="w-full"
              busy={action.busy || started}
              disabled={!canWrite || !dataset || !modelOf(variant)}
            >
              {modelOf(variant) && dataset ? "Run" : "Choose a model and a dataset"}
            </Button>
          </Card>
        </form>
      </Refused>
    </Page>
  );
}
