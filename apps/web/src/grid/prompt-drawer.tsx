import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { canonicalJson, casesIn, limits } from "@scorecast/core";
import { Play, Plus, Save } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { useQuery } from "urql";
import { closeItem } from "../lib/drawer-state.ts";
import { useAction } from "../lib/use-action.ts";
import { useRequestKey } from "../lib/use-request-key.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { registryHref } from "../registry/kinds.ts";
import { specOf } from "../registry/spec.ts";
import { Badge, Button, Checkbox, Drawer, ErrorNotice, Notice, Refused } from "../ui/index.ts";
import { letterOf, showColumns } from "./grid-view.ts";
import { SampleField } from "./sample-field.tsx";
import { SaveDialog, type Saved } from "./save-dialog.tsx";
import { type Run, titleOf } from "./use-grid.ts";
import { modelOf, type Variant, VariantFields, variantInput } from "./variant-fields.tsx";

const Vary = graphql(
  `mutation Vary($input: ScorecardVaryInput!) {
    scorecardVary(input: $input) {
      __typename
      ... on ScorecardStarted { scorecard { id } }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

const Size = graphql(
  `query DatasetSize($ref: String!) { datasetVersion(ref: $ref) { caseCount } }`,
);

const variantOf = ({ variant }: Run): Variant => ({
  harness: specOf(variant?.harness),
  model: variant?.model ?? null,
});
const same = (a: unknown, b: unknown) => canonicalJson(a) === canonicalJson(b);

/** Edits one column's prompt and model, and runs that with the column's own cases and grading. */
export function PromptDrawer(props: {
  runs: Run[];
  run: Run;
  baselineId: string;
  typed: Variant | undefined;
  /** With nothing, the column's own prompt is shown again. */
  onType: (variant?: Variant) => void;
}) {
  const { runs, run, typed, onType } = props;
  const { dataset, trials } = run.plan;
  const ref = `${dataset.name}@${dataset.version}`;
  const [{ data }] = useQuery({ query: Size, variables: { ref } });
  const [sample, setSample] = useState<number | null>();
  const [together, setTogether] = useState(true);
  const [saving, setSaving] = useState(false);
  const [saved, setSaved] = useState<Saved & { harness: unknown }>();
  const limit = sample === undefined ? casesIn(run.progress.total, trials) : sample;
  const [original, variant] = [variantOf(run), typed ?? variantOf(run)];

  // The same prompt on other models, which an edit of the prompt is usually meant for too.
  const edited = !same(variant.harness, original.harness);
  const twins = runs.filter((other) => {
    const { harness, model } = variantOf(other);
    return edited && same(harness, original.harness) && model !== original.model;
  });
  const changes = [run, ...(together ? twins : [])].map((each) => {
    const own = each === run ? variant : { ...variant, model: variantOf(each).model };
    return { id: each.id, limit, ...variantInput(own) };
  });
  const key = useRequestKey(changes);
  const action = useAction(changes);

  const start = (inPlace: boolean) =>
    action.run(async (mutate) => {
      const started = new Map<string, string>();
      for (const change of changes) {
        const input = { ...change, idempotencyKey: `${key} ${change.id}` };
        const { scorecardVary } = await mutate(Vary, { input });
        started.set(change.id, unwrap(scorecardVary, "ScorecardStarted").scorecard.id);
      }
      const ids = runs.map(({ id }) => id);
      const successor = (id: string) => (inPlace && started.get(id)) || id;
      showColumns([...ids.map(successor), ...(inPlace ? [] : started.values())], {
        baseline: successor(props.baselineId),
        edit: started.get(run.id),
      });
      onType();
    });

  function step(by: 1 | -1) {
    const editable = runs.filter((each) => each.variant);
    const next = editable[editable.indexOf(run) + by];
    if (next) setUrlState({ edit: next.id });
  }
  const letter = (each: Run) => letterOf(runs.indexOf(each));
  const blocked = action.busy || !modelOf(variant);
  const fits = runs.length + changes.length <= limits.gridColumns;
  return (
    <Drawer
      label="Column"
      title={
        <>
          <Badge tone="accent">{letter(run)}</Badge>
          <span className="truncate">{titleOf(run)}</span>
          {!same(variant, original) && <Badge tone="warn">Edited</Badge>}
        </>
      }
      onStep={step}
      onClose={() => closeItem("edit")}
    >
      <Refused error={action.error}>
        <VariantFields key={run.id} value={variant} onChange={onType} />
        <SampleField value={limit} onChange={setSample} cases={data?.datasetVersion?.caseCount} />
        {twins.length > 0 && (
          <Checkbox
            label={`Also for ${twins.map(letter).join(", ")}: the same prompt on another model`}
            checked={together}
            onChange={({ target }) => setTogether(target.checked)}
          />
        )}
        <ErrorNotice error={action.error} />
        <div className="flex flex-wrap gap-2">
          <Button
            variant="primary"
            icon={Plus}
            disabled={blocked || !fits}
            onClick={() => start(false)}
          >
            Run as a new column
          </Button>
          <Button icon={Play} disabled={blocked} onClick={() => start(true)}>
            Run in its place
          </Button>
          <Button
            icon={Save}
            disabled={!edited && Boolean(run.variant?.version)}
            onClick={() => setSaving(true)}
          >
            Save as a version
          </Button>
        </div>
        {saved && same(saved.harness, variant.harness) && (
          <Notice tone="pass">
            Saved as{" "}
            <Link
              className="link"
              href={registryHref("harness", { name: saved.name, version: saved.version })}
            >{`${saved.name}@${saved.version}`}</Link>
            .
          </Notice>
        )}
        <p className="text-muted text-xs">
          {!fits && `A grid holds ${limits.gridColumns} columns, so there is no room for more. `}
          The new run is graded as this one was. Replies that the playground has had before are
          reused, and cost nothing.
        </p>
      </Refused>
      {saving && (
        <SaveDialog
          harness={variant.harness}
          onSaved={(made) => setSaved(made && { ...made, harness: variant.harness })}
          onClose={() => setSaving(false)}
        />
      )}
    </Drawer>
  );
}
