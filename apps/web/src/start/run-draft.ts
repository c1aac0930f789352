import type { RunInput } from "@scorecast/client";
import type { Upload } from "../lib/upload-file.ts";
import { draftOf } from "../registry/scorers/grader-drafts.ts";
import { numberOrNull } from "./budget-field.tsx";
import { type Grading, gradingInput } from "./grading-fields.tsx";
import { noUser, type UserDraft, userInput } from "./user-fields.tsx";

/** The start form, as it is typed. */
export interface RunDraft {
  dataset: string;
  source: "harness" | "outputs";
  harness: string;
  model: string;
  user: UserDraft;
  upload: Upload | null;
  grading: Grading;
  name: string;
  budgetUsd: string;
  limit: string;
  trials: string;
  concurrency: string;
  judgeModel: string;
  runtime: string;
  cache: boolean;
}

/** A link may choose the dataset, the harness and judges. */
export function firstDraft(params: URLSearchParams): RunDraft {
  const judges = params.getAll("judge");
  return {
    dataset: params.get("dataset") ?? "",
    source: "harness",
    harness: params.get("harness") ?? "",
    model: "",
    user: noUser,
    upload: null,
    grading: {
      graders: judges.length ? [] : [draftOf({ id: "answer-match" })],
      keepsOwn: judges.length > 0,
      judges,
      required: "",
    },
    name: "",
    budgetUsd: "",
    limit: "",
    trials: "",
    concurrency: "",
    judgeModel: "",
    runtime: "",
    cache: true,
  };
}

/** The run that a draft describes, or what it still lacks. */
export function runOf(
  draft: RunDraft,
): { run: RunInput; lacks?: never } | { run?: never; lacks: string } {
  const { dataset, source, harness, upload, grading } = draft;
  if (!dataset) return { lacks: "Choose a dataset to see what the run will take." };
  if (source === "harness" && !harness)
    return { lacks: "Choose a harness, or upload recorded outputs." };
  if (source === "outputs" && !upload) return { lacks: "Upload a file of recorded outputs." };
  try {
    const { required, ...scoring } = gradingInput(grading);
    const run = {
      dataset,
      ...(source === "harness"
        ? { harness, model: draft.model.trim() || null, user: userInput(draft.user) }
        : { outputsUpload: upload?.id }),
      ...scoring,
      // An empty list would say that no judge is meant to count, and silence the warning.
      required: required.length > 0 ? required : null,
      name: draft.name.trim() || null,
      budgetUsd: numberOrNull(draft.budgetUsd),
      limit: numberOrNull(draft.limit),
      trials: numberOrNull(draft.trials),
      concurrency: numberOrNull(draft.concurrency),
      judgeModel: draft.judgeModel.trim() || null,
      runtime: draft.runtime.trim() || null,
      cache: draft.cache,
    };
    return { run };
  } catch (problem) {
    return { lacks: (problem as Error).message };
  }
}
