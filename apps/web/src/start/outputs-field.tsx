import { useEffect, useEffectEvent, useId, useState } from "react";
import { countOf } from "../lib/format.ts";
import { inPageWords } from "../lib/page-words.ts";
import type { Upload } from "../lib/upload-file.ts";
import { type Reading, useTableReading } from "../lib/use-table-reading.ts";
import {
  Button,
  Checkbox,
  Disclosure,
  ErrorNotice,
  Field,
  FieldError,
  FileDrop,
  Input,
  LayoutFields,
  Notice,
} from "../ui/index.ts";

const roles = {
  case: "Case id column",
  output: "Output column",
  trial: "Trial column",
  trace: "Trace column",
};

/** Uploads a table of recorded outputs. It gives an upload only if that is of what the fields say. */
export function OutputsField(props: {
  label?: string;
  onChange: (upload: Upload | null) => void;
  error?: string;
}) {
  const [reading, setReading] = useState<Reading | null>(null);
  const {
    upload: last,
    error,
    columns,
    mapping,
    sheets,
    pending,
  } = useTableReading(reading, { as: "outputs" });
  const columnList = useId();
  const upload = (!pending && last) || null;
  const report = useEffectEvent(props.onChange);
  useEffect(() => report(upload), [upload]);

  // A file of another name may be of another format, which would refuse the layout.
  const choose = (file: File) =>
    setReading(file.name === reading?.file.name ? { ...reading, file } : { file, fields: {} });
  const name = (role: string, column: string | null) => {
    if (!reading) return;
    const { [role]: _, ...others } = reading.fields;
    setReading({ ...reading, fields: column === "" ? others : { ...others, [role]: column } });
  };
  return (
    <div className="space-y-2">
      <FileDrop
        label={props.label ?? "Recorded outputs file"}
        file={reading?.file}
        onFile={choose}
      />
      {reading && (
        <Disclosure summary="Columns and layout" opens={Boolean(error)}>
          <div className="grid items-start gap-3 sm:grid-cols-3">
            {Object.entries(roles).map(([role, label]) => (
              <div key={role}>
                <Field label={label}>
                  <Input
                    disabled={reading.fields[role] === null}
                    list={columnList}
                    placeholder={
                      mapping.find((found) => found.role === role)?.column ?? "Found by its name"
                    }
                    value={reading.fields[role] ?? ""}
                    onChange={({ target }) => name(role, target.value)}
                  />
                </Field>
                <Checkbox
                  label="None"
                  checked={reading.fields[role] === null}
                  onChange={({ target }) => name(role, target.checked ? null : "")}
                />
              </div>
            ))}
            <LayoutFields
              file={reading.file}
              layout={reading}
              sheets={sheets}
              onChange={(change) => setReading({ ...reading, ...change })}
            />
            <Button className="self-end" onClick={() => setReading({ ...reading })}>
              Read the file again
            </Button>
            <datalist id={columnList}>
              {columns.map((column) => (
                <option key={column} value={column} />
              ))}
            </datalist>
          </div>
        </Disclosure>
      )}
      {pending ? <Notice>Reading the file…</Notice> : <ErrorNotice error={error} />}
      {upload && (
        <Notice
          tone={upload.warnings.length ? "warn" : "pass"}
          title={`${countOf(upload.outputCount, "output")} read`}
        >
          {[
            mapping.map(({ role, column }) => `${role} from “${column}”`).join(", "),
            ...upload.warnings.map(inPageWords),
          ].join("\n")}
        </Notice>
      )}
      {props.error && <FieldError>{props.error}</FieldError>}
    </div>
  );
}
