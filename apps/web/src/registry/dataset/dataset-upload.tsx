import { asId, idSchema } from "@scorecast/core";
import { type FormEvent, useState } from "react";
import { callApi } from "../../lib/api-fetch.ts";
import { countOf } from "../../lib/format.ts";
import { ignoreEnter } from "../../lib/ignore-enter.ts";
import { inPageWords } from "../../lib/page-words.ts";
import { uploadFile } from "../../lib/upload-file.ts";
import { useAction } from "../../lib/use-action.ts";
import type { Reading } from "../../lib/use-table-reading.ts";
import {
  Button,
  ErrorNotice,
  Field,
  FileDrop,
  Input,
  Notice,
  Section,
  TableSkeleton,
} from "../../ui/index.ts";
import { NewerVersion } from "../editor/newer-version.tsx";
import { SaveBar } from "../editor/save-bar.tsx";
import { Warning } from "../editor/spec-fields.tsx";
import { type Target, useRegister } from "../editor/use-register.ts";
import { fromSpec } from "../editor/use-validation.ts";
import type { Spec } from "../spec.ts";
import { CaseTable } from "./case-table.tsx";
import { ColumnMapping } from "./column-mapping.tsx";
import { exportPath } from "./export-path.ts";
import { useDatasetFile } from "./use-dataset-file.ts";

async function casesOf({ name, version }: Target): Promise<Reading> {
  const response = await callApi(exportPath(name ?? "", version ?? "", "jsonl"), {});
  return { file: new File([await response.blob()], "cases.jsonl"), fields: {} };
}

/** Registers a dataset from a file, or as a copy of another's cases. */
export function DatasetUpload(props: { target: Target; initial: Spec; back: string }) {
  const { target, initial } = props;
  const source = useDatasetFile(target);
  const { reading, table } = source;
  const [typedId, setId] = useState(initial.id as string | undefined);
  const [version, setVersion] = useState("");
  const [description, setDescription] = useState(String(initial.description ?? ""));
  const id = typedId ?? (reading ? idFrom(reading.file.name) : "");
  const { upload: preview, error: refusal, pending } = table;
  const { register, taken, newer } = useRegister(target, id);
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
      onKeyDown={ignoreEnter}
      onChange={reset}
      className="min-w-0 rounded-lg border bg-surface"
    >
      <div className="space-y-5 p-4">
        {!copying && source.ready && (
          <FileDrop label="Dataset file" file={reading?.file} onFile={source.choose} />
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
            {source.carried && (
              <Notice
                action={
                  <Button size="sm" onClick={source.afresh}>
                    Start afresh
                  </Button>
                }
              >
                It has the columns of the file before, so it is read in the same way.
              </Notice>
            )}
            <ColumnMapping reading={reading} table={table} onChange={source.change} />
          </Section>
        )}
        {preview && (
          <Section title="The first cases, as they will be stored">
            {preview.warnings.length > 0 && (
              <Notice tone="warn">{inPageWords(preview.warnings.join("\n"))}</Notice>
            )}
            <CaseTable label="Preview" cases={preview.sample.flatMap((row) => row.case ?? [])} />
          </Section>
        )}
      </div>
      <SaveBar
        {...props}
        busy={busy}
        disabled={!ready}
        error={error}
        obstacle={newer && <NewerVersion newer={newer} />}
      >
        {copying && `${countOf(Number(initial.caseCount), "case")} to copy`}
        {pending ? "Reading the file…" : preview && `${countOf(preview.caseCount, "case")} read`}
      </SaveBar>
    </form>
  );
}

/** An id for a dataset, from its file's name. One with no Latin letter gets a number of its own. */
function idFrom(filename: string): string {
  const stem = filename.replace(/(\.\w+)?(\.gz)?$/i, "");
  const plain = stem.normalize("NFKD").replace(/\p{M}/gu, "");
  if (/[a-z]/i.test(plain) || !/\p{L}/u.test(plain)) return asId(plain) || "dataset";
  const sum = [...plain].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 36 ** 4, 0);
  return `dataset-${sum.toString(36)}`;
}
