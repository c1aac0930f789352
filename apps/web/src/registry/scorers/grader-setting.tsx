import { useState } from "react";
import { labelOf } from "../../lib/page-words.ts";
import { Field, Input, Select, Textarea } from "../../ui/index.ts";

/** The part of JSON Schema that chooses a control. */
export interface SettingSchema {
  type?: string | string[];
  enum?: unknown[];
  default?: unknown;
  description?: string;
  anyOf?: SettingSchema[];
}

interface Props {
  name: string;
  schema: SettingSchema;
  value: unknown;
  error?: string;
  onChange: (value: unknown) => void;
}

const longText = ["code", "rubric", "promptTemplate", "testPatch"];

const hintOf = ({ description }: SettingSchema) => description?.replaceAll("`", "");

/** One setting of a grader. Left empty, it is left out. */
export function GraderSetting(props: Props) {
  const { name, schema, value, onChange } = props;
  const options = schema.type === "boolean" ? [true, false] : schema.enum;
  const numeric = schema.type === "number" || schema.type === "integer";
  const textual = [schema, ...(schema.anyOf ?? [])].some(({ type }) =>
    [type].flat().includes("string"),
  );
  if (name === "expect") return <AnswersSetting {...props} />;
  if (!options && !numeric && (!textual || typeof value === "object"))
    return <JsonSetting {...props} />;

  const text = String(value ?? "");
  const placeholder = schema.default === undefined ? undefined : String(schema.default);
  const long = longText.includes(name);
  const setText = ({ target }: { target: { value: string } }) => {
    if (target.value === "") onChange(undefined);
    else if (options) onChange(options.find((option) => String(option) === target.value));
    else onChange(numeric ? Number(target.value) : target.value);
  };
  return (
    <Field
      label={labelOf(name)}
      hint={hintOf(schema)}
      error={props.error}
      className={long ? "col-span-full" : undefined}
    >
      {options && (
        <Select value={text} onChange={setText} options={options.map(String)}>
          <option value="">{placeholder ? `${placeholder} (default)` : "Default"}</option>
        </Select>
      )}
      {long && <Textarea rows={4} className="font-mono text-xs" value={text} onChange={setText} />}
      {!options && !long && (
        <Input
          type={numeric ? "number" : "text"}
          step={numeric ? "any" : undefined}
          placeholder={placeholder}
          defaultValue={text}
          onChange={setText}
        />
      )}
    </Field>
  );
}

/** One answer, or several: each has a field of its own, and an empty one waits for the next. */
function AnswersSetting({ name, schema, value, error, onChange }: Props) {
  const [answers, setAnswers] = useState(() => [value ?? []].flat().map(String));
  const change = (place: number, text: string) => {
    const next = answers.toSpliced(place, 1, text);
    const given = next.filter(Boolean);
    setAnswers(next);
    onChange(given.length > 1 ? given : given[0]);
  };
  const [first = "", ...others] = answers.at(-1) ? [...answers, ""] : answers;
  return (
    <div className="space-y-1.5">
      <Field label={labelOf(name)} hint={hintOf(schema)} error={error}>
        <Input value={first} onChange={({ target }) => change(0, target.value)} />
      </Field>
      {[...others.keys()].map((place) => (
        <Input
          key={place}
          aria-label={`Answer ${place + 2}`}
          placeholder="Another answer"
          value={others[place]}
          onChange={({ target }) => change(place + 1, target.value)}
        />
      ))}
    </div>
  );
}

function JsonSetting({ name, schema, value, error, onChange }: Props) {
  const [text, setText] = useState(() => JSON.stringify(value, null, 2) ?? "");
  const change = (next: string) => {
    setText(next);
    try {
      onChange(next.trim() ? JSON.parse(next) : undefined);
    } catch (problem) {
      onChange(problem);
    }
  };
  return (
    <Field
      label={`${labelOf(name)}, as JSON`}
      hint={hintOf(schema)}
      error={value instanceof Error ? value.message : error}
      className="col-span-full"
    >
      <Textarea
        rows={2}
        className="font-mono text-xs"
        value={text}
        onChange={(event) => change(event.target.value)}
      />
    </Field>
  );
}
