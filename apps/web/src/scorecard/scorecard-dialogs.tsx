import { unwrap } from "@scorecast/client";
import {
  Cancel,
  Delete,
  DeleteWarning,
  Rescore,
  Resume,
  Retry,
} from "@scorecast/client/operations/scorecards";
import type { GraderSpec } from "@scorecast/core";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useQuery } from "urql";
import { useRequestKey } from "../lib/use-request-key.ts";
import { href } from "../lib/use-url-state.ts";
import { draftOf } from "../registry/scorers/grader-drafts.ts";
import { BudgetField, numberOrNull } from "../start/budget-field.tsx";
import { GradingFields, gradingInput } from "../start/grading-fields.tsx";
import { useAgainstField } from "../start/use-against-field.tsx";
import { ActionDialog, ErrorNotice, Notice } from "../ui/index.ts";
import type { Scorecard } from "./live-scorecard.ts";

interface Props {
  scorecard: Scorecard;
  onClose: () => void;
}

const budgetInput = (text: string) => ({ budgetUsd: numberOrNull(text), noBudget: text === "" });

export function ResumeDialog({ scorecard: { id, budgetUsd }, onClose }: Props) {
  const [budget, setBudget] = useState(String(budgetUsd ?? ""));
  return (
    <ActionDialog
      title="Resume this run"
      description="It goes on where it stopped. The budget includes what is already spent."
      submit="Resume run"
      onClose={onClose}
      action={async (mutate) =>
        unwrap((await mutate(Resume, { id, ...budgetInput(budget) })).result, "Scorecard")
      }
    >
      <BudgetField value={budget} onChange={setBudget} />
    </ActionDialog>
  );
}

export function CancelDialog({
  scorecard: { id },
  onClose,
}: Omit<Props, "scorecard"> & { scorecard: { id: string } }) {
  return (
    <ActionDialog
      danger
      title="Cancel this run?"
      description="Calls in flight are aborted. Its results so far are kept, but it cannot be resumed."
      submit="Cancel run"
      onClose={onClose}
      action={async (mutate) => unwrap((await mutate(Cancel, { id })).result, "Scorecard")}
    />
  );
}

export function DeleteDialog({ scorecard: { id, name }, onClose }: Props) {
  const router = useRouter();
  const [{ data, error }] = useQuery({ query: DeleteWarning, variables: { id } });
  const warning = data?.scorecard?.deleteWarning;
  return (
    <ActionDialog
      danger
      title={`Delete ${name}?`}
      description="The scorecard and its scores are removed for everyone. This cannot be undone."
      submit="Delete scorecard"
      disabled={!data}
      onClose={onClose}
      action={async (mutate) => {
        unwrap((await mutate(Delete, { id })).result, "ScorecardDeleted");
        router.push("/");
      }}
    >
      <ErrorNotice error={error} />
      {warning && <Notice tone="warn">{warning}</Notice>}
    </ActionDialog>
  );
}

export function RetryDialog({ scorecard: { id, budgetUsd }, onClose }: Props) {
  const router = useRouter();
  const [budget, setBudget] = useState(String(budgetUsd ?? ""));
  const key = useRequestKey(budget);
  return (
    <ActionDialog
      title="Retry what was not measured"
      description="A new scorecard keeps every measured score, and tries the rest again."
      submit="Start retry"
      onClose={onClose}
      action={async (mutate) => {
        const { result } = await mutate(Retry, { id, ...budgetInput(budget), key });
        router.push(href("/scorecard", { id: unwrap(result, "ScorecardStarted").scorecard.id }));
      }}
    >
      <BudgetField value={budget} onChange={setBudget} />
    </ActionDialog>
  );
}

export function RescoreDialog({ scorecard: { id, plan, budgetUsd }, onClose }: Props) {
  const router = useRouter();
  const [budget, setBudget] = useState(String(budgetUsd ?? ""));
  const [grading, setGrading] = useState(() => ({
    graders: ([plan.graders ?? [], plan.addGraders].flat() as GraderSpec[]).map(draftOf),
    keepsOwn: plan.graders === null,
    required: plan.required.join(", "),
    judges: plan.judges.map(({ ref }) => ref),
  }));
  const kept = plan.against ? "With none chosen, it keeps the ones that this scorecard had." : "";
  const { against, lacks, field: againstField } = useAgainstField(grading.judges, kept);
  const idempotencyKey = useRequestKey([grading, against, budget]);
  return (
    <ActionDialog
      wide
      title="Re-score these outputs"
      description="A new scorecard grades the stored outputs. The harness does not run again."
      submit="Start re-score"
      byButton
      disabled={Boolean(lacks)}
      onClose={onClose}
      action={async (mutate) => {
        const { result } = await mutate(Rescore, {
          input: {
            id,
            ...gradingInput(grading),
            against,
            budgetUsd: numberOrNull(budget),
            idempotencyKey,
          },
        });
        router.push(href("/scorecard", { id: unwrap(result, "ScorecardStarted").scorecard.id }));
      }}
    >
      <GradingFields value={grading} onChange={setGrading} keepsGraders={plan.graders !== null} />
      {againstField()}
      <BudgetField value={budget} onChange={setBudget} className="max-w-56" />
    </ActionDialog>
  );
}
