import {
  childSchemas,
  evidenceKinds,
  judgeKindOf,
  placeholders,
  withheldKinds,
} from "@scorecast/core";
import { useState } from "react";
import { Checkbox, Disclosure, FieldError, Segmented } from "../../ui/index.ts";
import { listOf } from "../spec.ts";
import { CriteriaEditor } from "./criteria-editor.tsx";
import { PanelForm } from "./panel-form.tsx";
import { KindField, ModelField, RefField } from "./ref-fields.tsx";
import { FieldGroup, NumberField, TextField } from "./spec-fields.tsx";
import { useCurrentEditor, useSpecField } from "./use-editor.ts";

const guidance = "How should an output be judged? Write it as you would for a colleague.";

export function RubricForm() {
  return (
    <>
      <TextField path={["text"]} label="Text" rows={3} placeholder={guidance} />
      <CriteriaEditor hint="Each gets its own score, and their weighted mean is the overall one." />
      <EvidenceChoice
        name="requires"
        kinds={evidenceKinds}
        title="Required evidence"
        hint="A case without it is skipped as not applicable."
      />
      <EvidenceChoice
        name="withholds"
        kinds={withheldKinds}
        title="Withheld from the judge"
        hint="It is left out of every prompt."
      />
      <Template />
    </>
  );
}

const sources = [
  { value: "registered", label: "From the registry" },
  { value: "own", label: "Written here" },
] as const;

export function JudgeForm() {
  const { spec, set, aside } = useCurrentEditor();
  const [chosen, setSource] = useState<"own" | "registered">("registered");
  const given = typeof spec.rubric === "string" ? "own" : "registered";
  const source = spec.rubric === undefined ? chosen : given;
  if (source !== chosen) setSource(source);
  const kind = judgeKindOf(spec.kind) ?? judgeKindOf("model");
  const takes = (field: string) => kind && childSchemas([kind.config], field).length > 0;

  const switchSource = (next: typeof source) => {
    setSource(next);
    aside.set(`${source} rubric`, spec.rubric);
    set(["rubric"], aside.get(`${next} rubric`));
  };
  const kindField = (
    <KindField
      of="judge"
      options={{
        model: "A model",
        harness: "An agent, run as a harness",
        pairwise: "A model that compares two outputs",
        panel: "A panel of judges",
      }}
    />
  );
  if (spec.kind === "panel") {
    return (
      <>
        <FieldGroup title="Who judges">{kindField}</FieldGroup>
        <PanelForm />
      </>
    );
  }
  return (
    <>
      <FieldGroup title="Who judges">
        {kindField}
        {spec.kind === "harness" ? (
          <>
            <RefField kind="harness" />
            <TextField path={["runtime"]} label="Runtime" placeholder="That of the run" />
          </>
        ) : (
          <ModelField none="Choose a model…" />
        )}
      </FieldGroup>
      <FieldGroup title="How it judges">
        <Segmented
          label="Source of the rubric"
          options={sources}
          value={source}
          onChange={switchSource}
        />
        {source === "own" ? (
          <TextField
            path={["rubric"]}
            label="Rubric text"
            rows={3}
            placeholder={
              kind?.comparesOutputs ? "What makes one answer better than another?" : guidance
            }
          />
        ) : (
          <RefField kind="rubric" />
        )}
        {takes("eachTurn") && (
          <Checkbox
            label="In a conversation, score each turn"
            checked={spec.eachTurn === true}
            onChange={({ target }) => set(["eachTurn"], target.checked || undefined)}
          />
        )}
        {takes("passThreshold") && (
          <NumberField
            path={["passThreshold"]}
            label="Pass threshold"
            placeholder="0 to 1"
            hint="For the overall score. Left empty, every criterion must pass."
          />
        )}
      </FieldGroup>
      {takes("criteria") && (
        <CriteriaEditor hint="Optional. A judge's own criteria take the place of its rubric's." />
      )}
      <Template />
    </>
  );
}

function EvidenceChoice({
  name,
  kinds,
  ...heading
}: {
  name: string;
  kinds: readonly string[];
  title: string;
  hint: string;
}) {
  const { value, set, error } = useSpecField([name]);
  const chosen = listOf(value);
  const toggle = (kind: string) => {
    const next = chosen.includes(kind)
      ? chosen.filter((other) => other !== kind)
      : [...chosen, kind];
    set(next.length > 0 ? next : undefined);
  };
  return (
    <FieldGroup {...heading}>
      <div className="flex flex-wrap gap-x-5">
        {kinds.map((kind) => (
          <Checkbox
            key={kind}
            label={
              name === "withholds"
                ? `Hide the ${kind === "expected" ? "reference" : "output"}`
                : kind
            }
            checked={chosen.includes(kind)}
            onChange={() => toggle(kind)}
          />
        ))}
      </div>
      {error && <FieldError>{error}</FieldError>}
    </FieldGroup>
  );
}

function Template() {
  const { spec } = useCurrentEditor();
  const [present] = useState(spec.promptTemplate !== undefined);
  const own = judgeKindOf(spec.kind)?.template ?? { placeholders, needs: {} };
  const braced = (names: string[]) => names.map((name) => `{${name}}`).join(" ");
  const needed = braced([...Object.keys(own.needs), "verdict_instruction"]);
  const field = (
    <TextField
      code
      path={["promptTemplate"]}
      label="Prompt template"
      rows={5}
      hint={`Must hold ${needed}. Placeholders: ${braced([...own.placeholders, "vars.name", "metadata.name"])}`}
    />
  );
  return (
    <div className="border-t pt-4">
      {present ? field : <Disclosure summary="Write your own prompt template">{field}</Disclosure>}
    </div>
  );
}
