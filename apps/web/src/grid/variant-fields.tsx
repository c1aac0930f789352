import { ModelPicker } from "../registry/model-picker.tsx";
import { refText, type Spec, textOf } from "../registry/spec.ts";
import { Field, Textarea } from "../ui/index.ts";
import { useRefusalAt } from "../ui/refused.tsx";

/** A model harness as it is typed. The model is its own if it names one, and else the run's. */
export interface Variant {
  harness: Spec;
  model: string | null;
}

export const modelOf = ({ harness, model }: Variant) =>
  "model" in harness ? refText(harness.model) : (model ?? "");

/** What starts a run of it. */
export const variantInput = ({ harness, model }: Variant) => ({ harnessDraft: harness, model });

export function VariantFields(props: { value: Variant; onChange: (value: Variant) => void }) {
  const { value, onChange } = props;
  const { harness } = value;
  const set = (changes: Spec) => onChange({ ...value, harness: { ...harness, ...changes } });
  const text = (name: string) => ({
    value: textOf(harness[name]),
    onChange: ({ target }: { target: { value: string } }) =>
      set({ [name]: target.value || undefined }),
  });
  const errors = [useRefusalAt("model"), useRefusalAt("harnessDraft.model")];
  return (
    <>
      <ModelPicker
        label="Model"
        none="Choose a model…"
        value={modelOf(value)}
        error={errors.find(Boolean)}
        onChange={(model) => ("model" in harness ? set({ model }) : onChange({ harness, model }))}
      />
      <Field label="System message" name="harnessDraft.system">
        <Textarea rows={4} {...text("system")} />
      </Field>
      <Field
        label="Prompt"
        name="harnessDraft.prompt"
        hint="{{task}}, {{context}} and {{vars.name}} are filled in from each case."
      >
        <Textarea rows={8} placeholder="The case's messages, or its task" {...text("prompt")} />
      </Field>
    </>
  );
}
