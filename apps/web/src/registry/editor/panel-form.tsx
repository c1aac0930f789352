import { parseSelection } from "@scorecast/core";
import { Plus, X } from "lucide-react";
import { Button, FieldError } from "../../ui/index.ts";
import { EntryField } from "../entry-field.tsx";
import { listOf, refText } from "../spec.ts";
import { ChoiceField, FieldGroup, NumberField, Warning } from "./spec-fields.tsx";
import { useCurrentEditor, useSpecField } from "./use-editor.ts";

const rules = {
  "": "More than half pass",
  all: "All pass",
  any: "At least one passes",
  mean: "Their mean score reaches a threshold",
};

export function PanelForm() {
  const { spec } = useCurrentEditor();
  const { value, set, error, warning } = useSpecField(["judges"]);
  const members = listOf(value ?? ["", ""]).map(refText);
  const choose = (place: number, ref: string) => {
    const alias = / as \S+$/.exec(members[place] ?? "")?.[0] ?? "";
    set(members.with(place, ref && ref + alias));
  };
  return (
    <>
      <FieldGroup title="Members" hint="Each judges every output by its own rubric and model.">
        {members.map((member, place) => (
          <fieldset
            // biome-ignore lint/suspicious/noArrayIndexKey: a member has only its place
            key={place}
            aria-label={`Member ${place + 1}`}
            className="flex items-start gap-2 *:first:flex-1"
          >
            <EntryField
              kind="JUDGE"
              value={parseSelection(member).ref}
              onChange={(ref) => choose(place, ref)}
            />
            <Button icon={X} className="mt-5.5" onClick={() => set(members.toSpliced(place, 1))}>
              Remove
            </Button>
          </fieldset>
        ))}
        <Button icon={Plus} onClick={() => set([...members, ""])}>
          Add member
        </Button>
        {error && !members.includes("") && <FieldError>{error}</FieldError>}
        {error && members.includes("") && <FieldError>Choose a judge for each member.</FieldError>}
        {warning && <Warning>{warning}</Warning>}
      </FieldGroup>
      <FieldGroup title="How it decides">
        <ChoiceField
          path={["combine"]}
          label="An output passes when"
          options={spec.combine === "majority" ? { ...rules, majority: rules[""] } : rules}
        />
        {(spec.combine === "mean" || spec.passThreshold !== undefined) && (
          <NumberField path={["passThreshold"]} label="Pass threshold" placeholder="0.5" />
        )}
      </FieldGroup>
    </>
  );
}
