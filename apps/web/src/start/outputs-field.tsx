import { useId, useState } from "react";
import { countOf } from "../lib/format.ts";
import { type Layout, type Upload, uploadFile } from "../lib/upload-file.ts";
import { useAction } from "../lib/use-action.ts";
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

/** Uploads a table of recorded outputs, and shows how its columns were read. */
export function OutputsField(props: {
  label?: string;
  upload: Upload | null;
  onChange: (upload: Upload | null) => void;
  error?: string;
}) {
  const { upload, onChange } = props;
  const [file, setFile] = useState<File | null>(null);
  const [fields, setFields] = useState<Record<string, string | null>>({});
  const [layout, setLayout] = useState<Layout>({});
  const columnList = useId();
  const { run, busy, error } = useAction();

  const read = (chosen: File) =>
    run(async () => {
      // A file of another name may be of another format, which would refuse these settings.
      const kept = chosen.name === file?.name ? layout : { encoding: layout.encoding };
      setLayout(kept);
      setFile(chosen);
      onChange(null);
      const named = Object.fromEntries(
        Object.entries(fields).filter(([, column]) => column !== ""),
      );
      onChange(await uploadFile(chosen, { ...kept, as: "outputs", fields: named }));
    });

  // A refusal about the mapping lists the columns too.
  const columns = upload?.columns ?? (error?.cause as Partial<Upload> | undefined)?.columns;
  const settings = file && (
    <div className="grid items-start gap-3 sm:grid-cols-3">
      {Object.entries(roles).map(([role, label]) => (
        <div key={role}>
          <Field label={label}>
            <Input
              disabled={fields[role] === null}
              list={columnList}
              placeholder={
                upload?.mapping.find((found) => found.role === role)?.column ?? "Found by its name"
              }
              value={fields[role] ?? ""}
              onChange={({ target }) => setFields({ ...fields, [role]: target.value })}
            />
          </Field>
          <Checkbox
            label="None"
            checked={fields[role] === null}
            onChange={({ target }) => setFields({ ...fields, [role]: target.checked ? null : "" })}
          />
        </div>
      ))}
      <LayoutFields
        file={file}
        layout={layout}
        onChange={(change) => setLayout({ ...layout, ...change })}
      />
      <Button className="self-end" busy={busy} onClick={() => read(file)}>
        Read the file again
      </Button>
      <datalist id={columnList}>
        {columns?.map((column) => (
          <option key={column} value={column} />
        ))}
      </datalist>
    </div>
  );
  return (
    <div className="space-y-2">
      <fieldset disabled={busy}>
        <FileDrop label={props.label ?? "Recorded outputs file"} file={file} onFile={read} />
      </fieldset>
      {busy && <Notice>Reading the file…</Notice>}
      <ErrorNotice error={error} />
      {upload && (
        <Notice
          tone={upload.warnings.length ? "warn" : "pass"}
          title={`${countOf(upload.outputCount, "output")} read`}
        >
          {[
            upload.mapping.map(({ role, column }) => `${role} from “${column}”`).join(", "),
            ...upload.warnings,
          ].join("\n")}
        </Notice>
      )}
      {props.error && <FieldError>{props.error}</FieldError>}
      {error ? settings : file && <Disclosure summary="Columns and layout">{settings}</Disclosure>}
    </div>
  );
}
