import { exactJson, parseExactJson } from "@scorecast/core";
import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Field, Input, Select, Textarea } from "../../ui/index.ts";
import { textOf } from "../spec.ts";
import { type Path, readNumber } from "./draft.ts";
import { useCurrentEditor, useSpecField } from "./use-editor.ts";

interface Props {
  path: Path;
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  className?: string;
}

export function Warning({ children }: { children: ReactNode }) {
  return (
    <span className="wrap-anywhere flex gap-1 text-warn text-xs">
      <TriangleAlert className="mt-px" />
      {children}
    </span>
  );
}

function frame(props: Props, { error, warning }: ReturnType<typeof useSpecField>) {
  const hint = warning ? <Warning>{warning}</Warning> : props.hint;
  return { label: props.label, className: props.className, hint, error };
}

/** An empty one leaves its value out. With `rows` it takes several lines. */
export function TextField(props: Props & { rows?: number; code?: boolean; readOnly?: boolean }) {
  const field = useSpecField(props.path);
  const control = {
    value: textOf(field.value),
    placeholder: props.placeholder,
    readOnly: props.readOnly,
    spellCheck: Boolean(props.rows && !props.code),
    onChange: ({ target }: { target: { value: string } }) => field.set(target.value || undefined),
  };
  return (
    <Field {...frame(props, field)}>
      {props.rows ? (
        <Textarea
          {...control}
          style={{ minHeight: `calc(${props.rows}lh + 14px)` }}
          className={clsx("field-sizing-content max-h-96", props.code && "font-mono")}
        />
      ) : (
        <Input {...control} className="read-only:bg-subtle" />
      )}
    </Field>
  );
}

export function NumberField(props: Props) {
  const field = useSpecField(props.path);
  // "0." and "0.50" stay as they are typed.
  const [typed, setTyped] = useState("");
  return (
    <Field {...frame(props, field)}>
      <Input
        inputMode="decimal"
        placeholder={props.placeholder}
        value={readNumber(typed) === field.value ? typed : textOf(field.value)}
        onChange={({ target }) => {
          setTyped(target.value);
          field.set(readNumber(target.value));
        }}
      />
    </Field>
  );
}

/** The option "" leaves the value out. */
export function ChoiceField(
  props: Props & { options: Record<string, string>; onChange?: (value: string) => void },
) {
  const field = useSpecField(props.path);
  const value = textOf(field.value);
  const { onChange = (next) => field.set(next || undefined) } = props;
  return (
    <Field {...frame(props, field)}>
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        {!Object.hasOwn(props.options, value) && (
          <option value={value}>{value || "Choose…"}</option>
        )}
        {Object.entries(props.options).map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function JsonField(props: Props) {
  const field = useSpecField(props.path);
  const { setUnreadable } = useCurrentEditor();
  const [text, setText] = useState(() => exactJson(field.value, 2));
  const broken = text.trim() !== "" && parseExactJson(text) === undefined;
  useEffect(() => {
    setUnreadable(field.name, broken);
    return () => setUnreadable(field.name, false);
  }, [setUnreadable, field.name, broken]);
  const error = broken ? "This is not JSON. Put names and text in double quotes." : field.error;
  return (
    <Field {...frame(props, { ...field, error })}>
      <Textarea
        spellCheck={false}
        className="field-sizing-content max-h-96 min-h-14 font-mono"
        placeholder={props.placeholder}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          const value = parseExactJson(target.value);
          if (value !== undefined || target.value.trim() === "") field.set(value);
        }}
      />
    </Field>
  );
}

export function FieldGroup(props: { title: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <fieldset aria-label={props.title} className="min-w-0 space-y-3 border-t pt-4">
      <div>
        <h3 className="font-semibold">{props.title}</h3>
        {props.hint && <p className="text-muted text-xs">{props.hint}</p>}
      </div>
      {props.children}
    </fieldset>
  );
}
