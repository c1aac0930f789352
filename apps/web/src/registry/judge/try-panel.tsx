import { graphql, ProblemFields, type ResultOf, unwrap, type VariablesOf } from "@scorecast/client";
import { judgeKindOf } from "@scorecast/core";
import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { ScoreFields, ScoreList } from "../../case/score-list.tsx";
import { useAction } from "../../lib/use-action.ts";
import { useViewer } from "../../shell/viewer.tsx";
import { Button, Card, ErrorNotice, Field, Notice, Section, Textarea } from "../../ui/index.ts";
import { ModelPicker } from "../model-picker.tsx";
import { specOf } from "../spec.ts";
import { useEntries } from "../use-entries.ts";
import { PromptPreview } from "./prompt-preview.tsx";
import { useCasePicker } from "./use-case-picker.tsx";

const TryJudge = graphql(
  `mutation TryJudge($input: JudgeTryInput!) {
    judgeTry(input: $input) {
      __typename ...ProblemFields
      ... on JudgeTried { scores { ...ScoreFields } }
    }
  }`,
  [ProblemFields, ScoreFields],
);
type TryInput = VariablesOf<typeof TryJudge>["input"];

const example = {
  task: "What is the capital of Australia?",
  expected: "Canberra",
  output: "The capital of Australia is Canberra.",
  against: "",
};

/** Shows the prompt that a judge or a rubric gives for one case, and runs it when asked. */
export function TryPanel({
  subject,
  kind = specOf(subject.draft).kind,
}: {
  /** Of a judge that is named by its ref. */
  kind?: unknown;
  subject: Pick<TryInput, "judge" | "draft" | "rubricDraft">;
}) {
  const { viewer, canWrite } = useViewer();
  const { picked, controls } = useCasePicker();
  const [typed, setTyped] = useState(example);
  const [datasetOutput, setDatasetOutput] = useState("");
  const [chosenModel, setModel] = useState<string | null>(null);
  const [tried, setTried] = useState<{ of: string; scores: ResultOf<typeof ScoreFields>[] }>();

  const { entries: models } = useEntries("MODEL");
  const defaultModel = viewer?.workspace.defaultJudgeModel;
  const model = chosenModel ?? (defaultModel ? "" : (models?.[0]?.name ?? ""));
  const isRubric = subject.rubricDraft !== undefined;
  const pairwise = judgeKindOf(kind)?.comparesOutputs ?? false;
  const isTyped = !picked.dataset && !picked.scorecardId;
  const input: TryInput | null =
    isTyped || picked.caseId
      ? {
          ...subject,
          ...(isRubric && model && { draft: { kind: "model", model } }),
          ...picked,
          ...(pairwise && (typed.against || !picked.scorecardId) && { against: typed.against }),
          ...(picked.dataset && { output: datasetOutput }),
          ...(isTyped && {
            case: { task: typed.task, expected: typed.expected || undefined },
            output: typed.output,
          }),
        }
      : null;

  const { run, busy, error } = useAction(input);
  const tryIt = () =>
    run(async (mutate) => {
      if (!input) return;
      setTried(undefined);
      const { scores } = unwrap((await mutate(TryJudge, { input })).judgeTry, "JudgeTried");
      setTried({ of: JSON.stringify(input), scores });
    });
  const typedField = (name: keyof typeof example, label: string, className?: string) => (
    <Field label={label} className={className}>
      <Textarea
        className="field-sizing-content max-h-40"
        value={typed[name]}
        onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
      />
    </Field>
  );
  return (
    <div className="@container flex min-w-0 flex-col gap-4">
      <Card>
        <Section title="Try on a case">
          <div className="space-y-3">
            {controls}
            {isTyped && (
              <div className="grid gap-3 @md:grid-cols-2">
                {typedField("task", "Task")}
                {typedField("expected", "Expected")}
                {typedField("output", "Output to judge", "col-span-full")}
              </div>
            )}
            {picked.dataset && (
              <Field label="Output to judge">
                <Textarea
                  className="field-sizing-content max-h-40"
                  placeholder="What your system might answer"
                  value={datasetOutput}
                  onChange={({ target }) => setDatasetOutput(target.value)}
                />
              </Field>
            )}
            {pairwise &&
              typedField(
                "against",
                picked.scorecardId
                  ? "Output to compare with, if not the scorecard's own"
                  : "Output to compare with",
              )}
            {isRubric && canWrite && (
              <ModelPicker
                label="Try with"
                none={
                  defaultModel ? `The default judge model (${defaultModel})` : "Choose a model…"
                }
                value={model}
                onChange={setModel}
              />
            )}
            {canWrite && (
              <div className="flex items-center gap-3">
                <Button icon={FlaskConical} busy={busy} disabled={!input} onClick={tryIt}>
                  Try it
                </Button>
                <span className="text-muted text-xs">
                  Calls the judge {pairwise ? "twice" : "once"}. Nothing is stored.
                </span>
              </div>
            )}
            <ErrorNotice error={error} />
            <section aria-label="Result" aria-live="polite" className="space-y-2 empty:hidden">
              {tried && tried.of !== JSON.stringify(input) && (
                <Notice>These scores are from before your last change.</Notice>
              )}
              {tried && <ScoreList scores={tried.scores} />}
            </section>
          </div>
        </Section>
      </Card>
      <PromptPreview input={input} />
    </div>
  );
}
