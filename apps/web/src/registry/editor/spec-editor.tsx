import clsx from "clsx";
import { CircleAlert, CircleCheck } from "lucide-react";
import { type FormEvent, lazy, Suspense, useState } from "react";
import { describeIssues, isWithin } from "../../lib/error-message.ts";
import { countOf } from "../../lib/format.ts";
import { ignoreEnter } from "../../lib/ignore-enter.ts";
import { useAction } from "../../lib/use-action.ts";
import { ErrorNotice, Notice, Segmented, Skeleton } from "../../ui/index.ts";
import { TryPanel } from "../judge/try-panel.tsx";
import type { Spec } from "../spec.ts";
import { parsePath, valueAt } from "./draft.ts";
import { HarnessForm } from "./harness-form.tsx";
import { JudgeForm, RubricForm } from "./judging-forms.tsx";
import { ModelForm } from "./model-form.tsx";
import { MonitorForm } from "./monitor-form.tsx";
import { Merge, NewerVersion } from "./newer-version.tsx";
import { SaveBar } from "./save-bar.tsx";
import { TextField, Warning } from "./spec-fields.tsx";
import { type Editor, EditorContext, useEditor } from "./use-editor.ts";
import { type Target, useRegister } from "./use-register.ts";

const YamlView = lazy(() => import("./yaml-view.tsx"));

const views = [
  { value: "form", label: "Form" },
  { value: "yaml", label: "YAML" },
] as const;

export function SpecEditor(props: { target: Target; initial: Spec; back: string }) {
  const { target } = props;
  const { kind } = target;
  const editor = useEditor(target, props.initial);
  const { spec, validation } = editor;
  const { register, taken, newer } = useRegister(target, spec.id);
  const { run, busy, error } = useAction(spec);
  const [view, setView] = useState<"form" | "yaml">("form");

  // Fields that hold text of their own read the spec anew after a merge.
  const [merges, setMerges] = useState(0);

  const save = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = event.currentTarget;
    editor.submit();

    run((mutate) => register(mutate, spec).then(editor.forget)).then(() =>
      form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(),
    );
  };
  // The id is no part of a prompt, and the preview should not wait for one.
  const { id: _id, version: _version, ...content } = spec;
  const subject =
    kind === "judge" ? { draft: content } : kind === "rubric" && { rubricDraft: content };
  // What validation found too is shown at its fields, and not a second time.
  const explained =
    error?.kind === "InvalidSpec" && (!validation.current || validation.issues.length > 0);
  return (
    <div className={clsx("grid items-start gap-4", subject && "@4xl:grid-cols-2")}>
      <form
        noValidate
        aria-label="Definition"
        onSubmit={save}
        onKeyDown={ignoreEnter}
        className="@container min-w-0 rounded-lg border bg-surface **:scroll-mb-24"
      >
        <div key={merges} className="space-y-4 p-4">
          <div className="flex items-center justify-between gap-3">
            <h2 className="font-semibold">Definition</h2>
            <fieldset disabled={editor.unreadable} className="flex disabled:opacity-60">
              <Segmented label="View" options={views} value={view} onChange={setView} />
            </fieldset>
          </div>
          {editor.restored && <Notice>Your unsaved changes are back. Cancel discards them.</Notice>}
          {view === "yaml" ? (
            <Suspense fallback={<Skeleton className="h-80" />}>
              <YamlView kind={kind} editor={editor} />
              {taken && <Warning>{taken}</Warning>}
            </Suspense>
          ) : (
            <EditorContext value={editor}>
              <div className="grid gap-3 @md:grid-cols-[2fr_1fr]">
                <TextField
                  path={["id"]}
                  label="Id"
                  readOnly={target.mode === "edit"}
                  hint={taken && <Warning>{taken}</Warning>}
                />
                <TextField
                  path={["version"]}
                  label="Version"
                  placeholder={target.mode === "edit" ? "The next minor" : "1.0.0"}
                />
              </div>
              <TextField path={["description"]} label="Description" rows={1} />
              {kind === "rubric" && <RubricForm />}
              {kind === "judge" && <JudgeForm />}
              {kind === "model" && <ModelForm />}
              {kind === "harness" && <HarnessForm />}
              {kind === "monitor" && <MonitorForm />}
              <BeyondTheForm editor={editor} />
            </EditorContext>
          )}
          <ErrorNotice error={validation.error} />
        </div>
        <SaveBar
          {...props}
          busy={busy}
          disabled={editor.unreadable}
          onCancel={editor.forget}
          error={explained ? null : error}
          obstacle={
            newer &&
            !busy && (
              <NewerVersion newer={newer}>
                <Merge {...{ newer, editor }} onMerged={() => setMerges(merges + 1)} />
              </NewerVersion>
            )
          }
        >
          <Status editor={editor} />
        </SaveBar>
      </form>
      {subject && (
        <div className="top-16 min-w-0 @4xl:sticky @4xl:max-h-[calc(100dvh-5rem)] @4xl:overflow-y-auto">
          <TryPanel subject={subject} />
        </div>
      )}
    </div>
  );
}

/** The findings and the values that have no field. */
function BeyondTheForm({ editor }: { editor: Editor }) {
  const { spec, shown, validation, submitted } = editor;
  const homeless = ({ path }: { path: string }) => !shown.some((field) => isWithin(path, field));
  const issues = validation.issues
    .filter(homeless)
    .filter(({ path }) => submitted || (path && valueAt(spec, parsePath(path)) !== undefined));

  const warnings = validation.warnings.filter(homeless);
  const unseen = Object.keys(spec).filter((name) => !shown.some((field) => isWithin(field, name)));
  return (
    <>
      {issues.length > 0 && <Notice tone="fail">{describeIssues(issues)}</Notice>}
      {warnings.length > 0 && <Notice tone="warn">{describeIssues(warnings)}</Notice>}
      {unseen.length > 0 && shown.length > 0 && (
        <Notice>
          Also set, and kept as it is: {unseen.join(", ")}. Change it in the YAML view.
        </Notice>
      )}
    </>
  );
}

function Status({ editor: { validation, unreadable, submitted } }: { editor: Editor }) {
  const { issues, warnings, current } = validation;
  if (unreadable)
    return (
      <>
        <CircleAlert className="text-fail" /> Mend the syntax first
      </>
    );
  if (!current) return validation.error ? "Not checked" : "Checking…";
  if (issues.length > 0) {
    return (
      <>
        <CircleAlert className={clsx(submitted && "text-fail")} />
        {submitted ? countOf(issues.length, "problem") : "Not valid yet"}
      </>
    );
  }
  return (
    <>
      <CircleCheck className="text-pass" />
      {warnings.length > 0 ? `Valid, with ${countOf(warnings.length, "warning")}` : "Valid"}
    </>
  );
}
