import { parseRef, type RegistryKind, registryKinds, schemaChoices } from "@scorecast/core";
import { EntryField } from "../entry-field.tsx";
import { ModelPicker } from "../model-picker.tsx";
import { refText, specOf } from "../spec.ts";
import { ChoiceField, Warning } from "./spec-fields.tsx";
import { useCurrentEditor, useSpecField } from "./use-editor.ts";

export function ModelField({ none }: { none: string }) {
  const { value, set, error, warning } = useSpecField(["model"]);
  return (
    <div className="space-y-1.5">
      <ModelPicker
        label="Model"
        none={none}
        value={refText(value)}
        onChange={(ref) => set(ref || undefined)}
        error={error}
      />
      {warning && <Warning>{warning}</Warning>}
    </div>
  );
}

/** Always written as `{id, version}`: a judge's `rubric` would take a bare string as its text. */
export function RefField({ kind }: { kind: "rubric" | "harness" }) {
  const { value, set, error, warning } = useSpecField([kind]);
  const choose = (ref: string) => {
    const { name, selector } = parseRef(ref);
    set(name ? { id: name, ...(selector && { version: selector }) } : undefined);
  };
  return (
    <div className="space-y-1.5">
      <EntryField
        kind={kind === "rubric" ? "RUBRIC" : "HARNESS"}
        value={refText(value)}
        onChange={choose}
        error={error}
      />
      {warning && <Warning>{warning}</Warning>}
    </div>
  );
}

/** Fields that only another kind has are set aside, and come back with their kind. */
export function KindField(props: { of: RegistryKind; options: Record<string, string> }) {
  const { spec, replace, aside } = useCurrentEditor();

  const fieldsOf = (kind: unknown) =>
    schemaChoices(registryKinds[props.of].schema, { kind }).flatMap(({ def }) =>
      "shape" in def ? Object.keys(def.shape as object) : [],
    );
  const choose = (kind: string) => {
    const [known, wanted] = [fieldsOf(undefined), fieldsOf(kind)];
    const all = Object.entries({ ...spec, ...specOf(aside.get("kind")), kind });
    const fits = ([name]: [string, unknown]) => wanted.includes(name) || !known.includes(name);
    aside.set("kind", Object.fromEntries(all.filter((field) => !fits(field))));
    replace(Object.fromEntries(all.filter(fits)));
  };
  return <ChoiceField path={["kind"]} label="Kind" options={props.options} onChange={choose} />;
}
