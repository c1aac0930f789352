import { parseRef } from "@scorecast/core";
import { useState } from "react";
import { Field, Input, Select } from "../ui/index.ts";
import { useEntries } from "./use-entries.ts";
import { VersionSelect } from "./version-select.tsx";

// No id holds a colon.
const byName = ":name";

/** Chooses a registered model and its version, or takes a provider's own name for one. */
export function ModelPicker(props: {
  label: string;
  /** What having none means. */
  none: string;
  value: string;
  onChange: (ref: string) => void;
  hint?: string;
  error?: string;
}) {
  const { value, onChange } = props;
  const { entries } = useEntries("MODEL");
  const [typing, setTyping] = useState(false);
  const { name } = parseRef(value);
  const named = typing || Boolean(value && entries?.every((entry) => entry.name !== name));
  const choose = (choice: string) => {
    setTyping(choice === byName);
    onChange(choice === byName ? "" : choice);
  };
  const notes = { hint: props.hint, error: props.error };
  return (
    <div className="flex flex-wrap items-start gap-2">
      <Field label={props.label} className="flex-1 basis-36" {...(!named && notes)}>
        <Select value={named ? byName : name} onChange={({ target }) => choose(target.value)}>
          <option value="">{props.none}</option>
          {entries?.map((entry) => (
            <option key={entry.name}>{entry.name}</option>
          ))}
          <option value={byName}>By the provider's name…</option>
        </Select>
      </Field>
      {named && (
        <Field label="Provider and name" className="flex-1 basis-48" {...notes}>
          <Input
            placeholder="openai:gpt-5.4-mini"
            spellCheck={false}
            value={value}
            onChange={({ target }) => {
              setTyping(true);
              onChange(target.value.trim());
            }}
          />
        </Field>
      )}
      {!named && name && entries && (
        <div className="pt-5.5">
          <VersionSelect kind="MODEL" value={value} onChange={onChange} />
        </div>
      )}
    </div>
  );
}
