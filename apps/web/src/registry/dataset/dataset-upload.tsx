import { idSchema } from "@scorecast/core";
import { type FormEvent, useState } from "react";
import { callApi } from "../../lib/api-fetch.ts";
import { countOf } from "../../lib/format.ts";
import { uploadFile } from "../../lib/upload-file.ts";
import { useAction } from "../../lib/use-action.ts";
import {
  ErrorNotice,
  Field,
  FileDrop,
  Input,
  Notice,
  Section,
  TableSkeleton,
} from "../../ui/index.ts";
import { SaveBar } from "../editor/save-bar.tsx";
import { Warning } from "../editor/spec-fields.tsx";
import { type Target, useRegister } from "../editor/use-register.ts";
import { fromSpec } from "../editor/use-validation.ts";
import type { Spec } from "../spec.ts";
import { CaseTable } from "./case-table.tsx";
import { ColumnMapping } from "./column-mapping.tsx";
import { exportPath } from "./export-path.ts";
import { type Reading, useTablePreview } from "./use-table-preview.ts";

const idFrom = (filename: string) =>
  filename
    .replace(/(\.\w+)?(\.gz)?$/i, "")
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 100);

async function casesOf({ name, version }: Target): Promise<Reading> {
  const response = await callApi(exportPath(name ?? "", version ?? "", "jsonl"), {});
  return { file: new File([await response.blob()], "cases.jsonl"), fields: {} };
}

/** Registers a dataset from a file, or as a copy of another's cases. */
export function DatasetUpload(props: { target: Target; initial: Spec; back: string }) {
  const { target, initial } = props;
  const [reading, setReading] = useState<Reading | null>(null);
  const [typedId, setId] = useState(initial.id as string | undefined);
  const [version, setVersion] = useState("");
  const [description, setDescription] = useState(String(initial.description ?? ""));
  const id = typedId ?? idFrom(reading?.file.name ?? "");
  const { preview, columns, error: refusal, pending } = useTablePreview(reading);
  const { register, taken } = useRegister(target, id);
  const { run, busy, error, reset } = useAction();
  const copying = target.mode === "copy";
  const ready = idSchema.safeParse(id).success && (copying || (preview && !pending));

  const save = (event: FormEvent) => {
    event.preventDefault();
    run(async (mutate) => {
      const { file, ...options } = reading ?? (await casesOf(target));
      const upload = await uploadFile(file, { ...options, as: "cases" });
      await register(mutate, {
        id,
        version: version.trim() || undefined,
        description: description || undefined,
        tags: initial.tags,
        upload: upload.id,
      });
    });
  };
  const versionError = fromSpec(error?.issues).find(({ path }) => path === "version")?.message;
  const idError = id || typedId === "" ? idSchema.safeParse(id).error?.issues[0]?.message : null;
  return (
    <form
      noValidate
      onSubmit={save}
      onChange={reset}
      className="min-w-0 rounded-lg border bg-surface"
    >
      <div className="space-y-5 p-4">
        {!copying && (
          <FileDrop
            label="Dataset file"
            file={reading?.file}
            onFile={(file) => setReading({ file, fields: {} })}
          />
        )}
        <div className="grid gap-3 @2xl:grid-cols-[2fr_1fr_3fr]">
          <Field label="Id" error={idError} hint={taken && <Warning>{taken}</Warning>}>
            <Input
              className="read-only:bg-subtle"
              readOnly={target.mode === "edit"}
              value={id}
              onChange={({ target }) => setId(target.value)}
            />
          </Field>
          <Field label="Version" error={versionError}>
            <Input
              placeholder={target.mode === "edit" ? "The next minor" : "1.0.0"}
              value={version}
              onChange={({ target }) => setVersion(target.value)}
            />
          </Field>
          <Field label="Description">
            <Input value={description} onChange={({ target }) => setDescription(target.value)} />
          </Field>
        </div>
        {reading && !preview && !refusal && <TableSkeleton rows={4} />}
        {reading && (preview || refusal) && (
          <Section title="Columns" description="Correct any role that was read wrongly.">
            <ErrorNotice error={refusal} />
            <ColumnMapping
              {...{ reading, columns }}
              mapping={preview?.mapping}
              onChange={setReading}
            />
          </Section>
        )}
        {preview && (
          <Section title="The first cases, as they will be stored">
            {preview.warnings.length > 0 && (
              <Notice tone="warn">{preview.warnings.join("\n")}</Notice>
            )}
            <CaseTable label="Preview" cases={preview.sample.flatMap((row) => row.case ?? [])} />
          </Section>
        )}
        {!versionError && <ErrorNotice error={error} />}
      </div>
      <SaveBar {...props} busy={busy} disabled={!ready}>
        {copying && `${countOf(Number(initial.caseCount), "case")} to copy`}
        {pending ? "Reading the file…" : preview && `${countOf(preview.caseCount, "case")} read`}
      </SaveBar>
    </form>
  );
}
