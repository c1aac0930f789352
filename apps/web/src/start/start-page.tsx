import { unwrap } from "@scorecast/client";
import { Start } from "@scorecast/client/operations/scorecards";
import { limits } from "@scorecast/core";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ComponentProps, type FormEvent, useState } from "react";
import { issueAt } from "../lib/error-message.ts";
import { ignoreEnter } from "../lib/ignore-enter.ts";
import { useAction } from "../lib/use-action.ts";
import { useRequestKey } from "../lib/use-request-key.ts";
import { href, useUrlState } from "../lib/use-url-state.ts";
import { EntryField } from "../registry/entry-field.tsx";
import { useViewer } from "../shell/viewer.tsx";
import {
  Button,
  Card,
  Checkbox,
  Disclosure,
  ErrorNotice,
  Field,
  Input,
  Notice,
  Page,
  PageHeader,
  Section,
  Segmented,
} from "../ui/index.ts";
import { BudgetField } from "./budget-field.tsx";
import { EstimateFigures } from "./estimate-figures.tsx";
import { GradingFields } from "./grading-fields.tsx";
import { OutputsField } from "./outputs-field.tsx";
import { firstDraft, type RunDraft, runOf } from "./run-draft.ts";
import { useAgainstField } from "./use-against-field.tsx";
import { useEstimate } from "./use-estimate.ts";
import { UserFields } from "./user-fields.tsx";

const sources = [
  { value: "harness", label: "Harness" },
  { value: "outputs", label: "Recorded outputs" },
] as const;

type TextField = "name" | "model" | "limit" | "trials" | "concurrency" | "judgeModel" | "runtime";

export function StartPage() {
  const [params] = useUrlState();
  const router = useRouter();
  const { viewer, canWrite } = useViewer();
  const [draft, setDraft] = useState(() => firstDraft(params));
  const set = (changes: Partial<RunDraft>) => setDraft((last) => ({ ...last, ...changes }));
  const {
    against,
    lacks: lacksAgainst,
    field: againstField,
  } = useAgainstField(draft.grading.judges);
  const { run: drafted, lacks = lacksAgainst } = runOf(draft);
  const run = drafted && !lacks ? { ...drafted, against } : undefined;
  const estimate = useEstimate(canWrite ? run : undefined);
  const start = useAction(run);
  const idempotencyKey = useRequestKey(run);
  const [started, setStarted] = useState(false);
  const errorAt = (field: string) => issueAt(estimate.issues, field);

  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!run) return;
    start.run(async (mutate) => {
      const { scorecard } = unwrap(
        (await mutate(Start, { input: { ...run, idempotencyKey } })).scorecardStart,
        "ScorecardStarted",
      );
      setStarted(true);
      router.push(href("/scorecard", { id: scorecard.id }));
    });
  };

  const field = (name: TextField, label: string, input: ComponentProps<"input">, hint?: string) => (
    <Field label={label} hint={hint} error={errorAt(name)}>
      <Input
        {...input}
        value={draft[name]}
        onChange={({ target }) => set({ [name]: target.value })}
      />
    </Field>
  );

  return (
    <Page narrow title="New scorecard">
      <PageHeader title="New scorecard" parent={{ href: "/", label: "Scorecards" }} />
      {viewer && !canWrite && (
        <Notice tone="warn">
          A viewer's key cannot start a run. Ask an admin for a member's key.
        </Notice>
      )}
      <form
        onSubmit={submit}
        onKeyDown={ignoreEnter}
        className="grid items-start gap-4 @3xl:grid-cols-[minmax(0,1fr)_18rem]"
      >
        <div className="min-w-0 space-y-4">
          <Card className="space-y-5">
            <Section title="Cases">
              <EntryField
                kind="DATASET"
                value={draft.dataset}
                onChange={(dataset) => set({ dataset })}
                error={errorAt("dataset")}
              />
            </Section>
            <Section
              title="Outputs"
              actions={
                <Segmented
                  label="Source of the outputs"
                  options={sources}
                  value={draft.source}
                  onChange={(source) => set({ source })}
                />
              }
            >
              {draft.source === "harness" && (
                <EntryField
                  kind="HARNESS"
                  value={draft.harness}
                  onChange={(harness) => set({ harness })}
                  error={errorAt("harness")}
                />
              )}
              {draft.source === "harness" && (
                <UserFields
                  value={draft.user}
                  onChange={(user) => set({ user })}
                  errorAt={errorAt}
                />
              )}
              <div hidden={draft.source !== "outputs"}>
                <OutputsField
                  onChange={(upload) => set({ upload })}
                  error={errorAt("outputsUpload")}
                />
              </div>
            </Section>
          </Card>
          <Card className="space-y-5">
            <GradingFields
              value={draft.grading}
              onChange={(grading) => set({ grading })}
              issues={estimate.issues}
            />
            {againstField(errorAt("against"))}
          </Card>
          <Card className="space-y-2">
            <Section title="Run">
              <div className="grid gap-3 sm:grid-cols-3">
                {field(
                  "name",
                  "Name",
                  { placeholder: estimate.estimate?.runs[0]?.name },
                  "Runs of one name form a trend.",
                )}
                <BudgetField
                  value={draft.budgetUsd}
                  onChange={(budgetUsd) => set({ budgetUsd })}
                  error={errorAt("budgetUsd")}
                />
                {field("limit", "First cases only", { type: "number", min: 1, placeholder: "All" })}
              </div>
            </Section>
            <Disclosure summary="More options">
              <div className="grid gap-3 sm:grid-cols-3">
                {field("trials", "Trials", {
                  type: "number",
                  min: 1,
                  max: limits.trials,
                  placeholder: "1",
                })}
                {field("concurrency", "Concurrency", {
                  type: "number",
                  min: 1,
                  max: limits.concurrency,
                  placeholder: "4",
                })}
                {field("runtime", "Runtime", { placeholder: "default" })}
                {draft.source === "harness" &&
                  field("model", "Model", {}, "What {{model}} means in the harness.")}
                {field("judgeModel", "Inline judge model", {
                  placeholder: viewer?.workspace.defaultJudgeModel ?? undefined,
                })}
              </div>
              <Checkbox
                label="Reuse cached judge replies"
                checked={draft.cache}
                onChange={({ target }) => set({ cache: target.checked })}
              />
            </Disclosure>
          </Card>
        </div>
        <Card role="group" aria-label="Estimate" className="sticky top-16 space-y-3">
          <h2 className="font-semibold">Estimate</h2>
          {lacks ? (
            <p className="text-muted">{lacks}</p>
          ) : (
            canWrite && <EstimateFigures {...estimate} />
          )}
          {!estimate.issues && <ErrorNotice error={start.error} />}
          <Button
            type="submit"
            variant="primary"
            icon={Play}
            className="w-full"
            busy={start.busy || started}
            disabled={!run || !canWrite}
          >
            Start scorecard
          </Button>
        </Card>
      </form>
    </Page>
  );
}
