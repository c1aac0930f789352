import type { RunInput } from "@scorecast/client";
import { defaultMaxTurns, limits } from "@scorecast/core";
import { ModelPicker } from "../registry/model-picker.tsx";
import { Disclosure, Field, Input, Textarea } from "../ui/index.ts";
import { numberOrNull } from "./budget-field.tsx";

export const noUser = { model: "", instructions: "", maxTurns: "" };
export type UserDraft = typeof noUser;

export function userInput({ model, instructions, maxTurns }: UserDraft): RunInput["user"] {
  return model.trim()
    ? { model: model.trim(), instructions, maxTurns: numberOrNull(maxTurns) }
    : null;
}

export function UserFields(props: {
  value: UserDraft;
  onChange(value: UserDraft): void;
  errorAt(field: string): string | undefined;
}) {
  const { value, onChange, errorAt } = props;
  return (
    <Disclosure summary="Simulated user">
      <ModelPicker
        label="Played by"
        none="Nobody"
        value={value.model}
        onChange={(model) => onChange({ ...value, model })}
        error={errorAt("user.model")}
      />
      {value.model && (
        <div className="grid gap-3 sm:grid-cols-[1fr_8rem]">
          <Field
            label="Instructions"
            hint="Who the user is and what they want. {{vars.goal}} is a case's own."
            error={errorAt("user.instructions")}
          >
            <Textarea
              rows={3}
              value={value.instructions}
              onChange={({ target }) => onChange({ ...value, instructions: target.value })}
            />
          </Field>
          <Field label="Most turns" error={errorAt("user.maxTurns")}>
            <Input
              type="number"
              min={1}
              max={limits.turns}
              placeholder={`${defaultMaxTurns}`}
              value={value.maxTurns}
              onChange={({ target }) => onChange({ ...value, maxTurns: target.value })}
            />
          </Field>
        </div>
      )}
    </Disclosure>
  );
}
