import { limits } from "@scorecast/core";
import { Plus, Trash2, X } from "lucide-react";
import { Button, Field, IconButton, Select } from "../../ui/index.ts";
import { listOf, type Spec, specOf } from "../spec.ts";
import { type Path, valueAt } from "./draft.ts";
import { FieldGroup, NumberField, TextField } from "./spec-fields.tsx";
import { useCurrentEditor } from "./use-editor.ts";

const answers = {
  unit: { label: "From 0 to 1", fields: {} },
  scale: { label: "On a scale", fields: { scale: { min: 1, max: 5 } } },
  labels: {
    label: "With a label",
    fields: {
      labels: [
        { label: "no", value: 0 },
        { label: "yes", value: 1 },
      ],
    },
  },
};

export function CriteriaEditor({ hint }: { hint: string }) {
  const { spec, set } = useCurrentEditor();
  const criteria = listOf(spec.criteria);
  return (
    <FieldGroup title="Criteria" hint={hint}>
      {[...criteria.keys()].map((place) => (
        <CriterionFields key={place} place={place} />
      ))}
      <Button
        icon={Plus}
        disabled={criteria.length >= limits.criteria}
        onClick={() => set(["criteria", criteria.length], {})}
      >
        Add criterion
      </Button>
    </FieldGroup>
  );
}

function CriterionFields({ place }: { place: number }) {
  const { spec, set, aside } = useCurrentEditor();
  const at = (...keys: Path) => ["criteria", place, ...keys];
  const { scale, labels, ...rest } = specOf(valueAt(spec, at()));
  const answer = labels ? "labels" : scale ? "scale" : "unit";
  const typed = listOf(aside.get("criteria"));
  const choose = (next: keyof typeof answers) => {
    const own: Spec = { ...specOf(typed[place]), [answer]: labels ?? scale };
    typed[place] = own;
    aside.set("criteria", typed);
    set(at(), { ...rest, ...(own[next] ? { [next]: own[next] } : answers[next].fields) });
  };
  const remove = () => {
    aside.set("criteria", typed.toSpliced(place, 1));
    set(at(), undefined);
  };
  return (
    <fieldset
      aria-label={`Criterion ${place + 1}`}
      className="relative min-w-0 space-y-3 rounded-lg border bg-canvas p-3"
    >
      <div className="grid grid-cols-2 gap-3 @lg:grid-cols-[1.5fr_1.5fr_1fr_1fr]">
        <TextField path={at("id")} label="Criterion id" placeholder="correct" />
        <Field label="The judge answers">
          <Select
            value={answer}
            onChange={({ target }) => choose(target.value as keyof typeof answers)}
            options={Object.entries(answers).map(([value, { label }]) => [value, label] as const)}
          />
        </Field>
        <NumberField path={at("weight")} label="Weight" placeholder="1" />
        <NumberField path={at("passThreshold")} label="Passes at" placeholder="0 to 1" />
      </div>
      <TextField
        path={at("description")}
        label="What to look for"
        rows={1}
        placeholder="Agrees with the expected answer"
      />
      {answer === "scale" && (
        <div className="grid max-w-60 grid-cols-2 gap-3">
          <NumberField path={at("scale", "min")} label="Lowest" />
          <NumberField path={at("scale", "max")} label="Highest" />
        </div>
      )}
      {answer === "labels" && <Labels path={at("labels")} />}
      <IconButton
        size="sm"
        icon={Trash2}
        label={`Remove criterion ${place + 1}`}
        className="absolute top-1 right-1"
        onClick={remove}
      />
    </fieldset>
  );
}

function Labels({ path }: { path: Path }) {
  const { spec, set } = useCurrentEditor();
  const labels = listOf(valueAt(spec, path));
  return (
    <div className="max-w-96 space-y-2">
      {[...labels.keys()].map((place) => (
        <div key={place} className="flex items-start gap-3">
          <TextField
            path={[...path, place, "label"]}
            label={`Label ${place + 1}`}
            className="flex-2"
          />
          <NumberField
            path={[...path, place, "value"]}
            label={`Value ${place + 1}`}
            placeholder="0 to 1"
            className="flex-1"
          />
          <IconButton
            icon={X}
            label={`Remove label ${place + 1}`}
            className="mt-5.5"
            disabled={labels.length <= 2}
            onClick={() => set([...path, place], undefined)}
          />
        </div>
      ))}
      <Button size="sm" icon={Plus} onClick={() => set([...path, labels.length], {})}>
        Add label
      </Button>
    </div>
  );
}
