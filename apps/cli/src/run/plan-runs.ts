import { randomInt } from "node:crypto";
import { dirname, resolve } from "node:path";
import type { RunInput } from "@scorecast/client";
import { type EvalFileSpec, entryRefs, formatRef, parseRef, type Ref } from "@scorecast/core";
import { beside, type Source, wrongAt } from "./source.ts";

type FileRun = NonNullable<EvalFileSpec["run"]>;

export interface RunOverrides {
  name?: string;
  concurrency?: number;
  budgetUsd?: number;
  cache?: boolean;
  stopEarly?: boolean;
  seed?: number;
  reuseOutputs?: boolean;
}

export interface PlannedRun {
  /** What tells it from the others of a list; empty for a single run. */
  label: string;
  input: RunInput;
}

export interface RunPlan {
  runs: PlannedRun[];
  /** Recorded outputs: in a table of their own, or in the file of the dataset at this index. */
  outputs?: NonNullable<FileRun["outputs"]> & { dataset?: number };
}

/** How to score, as a run and a re-score both take it. */
export function gradingOf(source: Source, overrides: RunOverrides) {
  const { spec, path } = source;
  const run = spec.run ?? {};
  return {
    name: overrides.name ?? run.name,
    graders: run.graders,
    addGraders: run.addGraders,
    required: run.required,
    judges: run.judges?.map(formatRef) ?? defaultJudges(source),
    judgeModel: run.judgeModel && formatRef(run.judgeModel),
    concurrency: overrides.concurrency ?? run.concurrency,
    budgetUsd: overrides.budgetUsd ?? run.budgetUsd,
    cache: overrides.cache === false ? false : run.cache,
    keepReasoning: run.keepReasoning,
    stopEarly: overrides.stopEarly ?? run.stopEarly,
    seed: overrides.seed ?? run.seed,
    runtime: run.runtime,
    dir: resolve(dirname(path)),
  };
}

/** The file's judges, less those that run as members of another. */
function defaultJudges(source: Source): string[] | undefined {
  const { judges } = source.spec;
  const members = namedByJudges(source, "judge");
  return judges && [...new Set(judges.map(({ id }) => id))].filter((id) => !members.includes(id));
}

function namedByJudges({ spec }: Source, wanted: "harness" | "judge"): string[] {
  return (spec.judges ?? [])
    .flatMap((judge) => entryRefs("judge", judge))
    .flatMap(({ kind, ref }) => (kind === wanted ? parseRef(ref).name : []));
}

function datasetRef(source: Source): string {
  const { run, datasets = [] } = source.spec;
  if (run?.dataset) return formatRef(run.dataset);
  if (datasets[0] && datasets.length === 1) return datasets[0].id;
  const choice = datasets.length
    ? `Set "run.dataset" to one of ${datasets.map(({ id }) => id).join(", ")}.`
    : 'Add "datasets", or name a registered one in "run.dataset".';
  throw wrongAt(source, "run", `Which dataset should run? ${choice}`);
}

function harnessRefs(source: Source): Ref[] {
  const { run, harnesses = [] } = source.spec;
  if (run?.harness) return [run.harness].flat();
  if (run?.outputs) return [];
  // A judge's harness, or the simulated user's, is not the system under test.
  const judging = namedByJudges(source, "harness");
  const playsUser = run?.user?.harness && parseRef(run.user.harness).name;
  const ids = harnesses
    .map(({ id }) => id)
    .filter((id) => !judging.includes(id) && id !== playsUser);
  if (ids.length <= 1) return ids;
  const remedy = `Set "run.harness" to one of ${ids.join(", ")}, or to a list of them.`;
  throw wrongAt(source, "run", `Which harness should run? ${remedy}`);
}

function recordedOutputs(source: Source, dataset: string): NonNullable<RunPlan["outputs"]> {
  const { run, datasets = [] } = source.spec;
  if (run?.outputs?.file) return { ...run.outputs, file: beside(source, run.outputs.file) };
  const index = datasets.findIndex(({ id, file }) => file && id === parseRef(dataset).name);
  if (index >= 0) return { ...run?.outputs, dataset: index };
  throw wrongAt(
    source,
    run?.outputs ? "run.outputs" : "run",
    `There are no outputs to score, as the dataset "${dataset}" has no file here to take them from. Give "run.harness", or "run.outputs" with a "file".`,
  );
}

/** One run for each harness and model, with the eval file's defaults filled in. */
export function planRuns(source: Source, overrides: RunOverrides & { limit?: number }): RunPlan {
  const run = source.spec.run ?? {};
  const dataset = datasetRef(source);
  const harnesses = harnessRefs(source).map(formatRef);
  const models = [run.model ?? []].flat().map(formatRef);
  const user = run.user && {
    ...run.user,
    model: run.user.model && formatRef(run.user.model),
    harness: run.user.harness && formatRef(run.user.harness),
  };
  const reuseOutputs = overrides.reuseOutputs ?? run.reuseOutputs;
  const common = {
    ...gradingOf(source, overrides),
    dataset,
    user,
    trials: run.trials,
    reuseOutputs,
  };
  // The runs of a list share one order, or they would stop with few cases in common to compare.
  if (common.stopEarly) common.seed ??= randomInt(2 ** 31);
  const orNone = (refs: string[]) => (refs.length > 0 ? [...new Set(refs)] : [undefined]);

  const runs = orNone(harnesses).flatMap((harness) =>
    orNone(models).map((model) => {
      const label = [Array.isArray(run.harness) && harness, Array.isArray(run.model) && model]
        .filter(Boolean)
        .join("+");
      // Each has a name of its own, since a baseline is found by name.
      const name = label ? `${common.name ?? parseRef(dataset).name}/${label}` : common.name;
      return { label, input: { ...common, name, harness, model, limit: overrides.limit } };
    }),
  );
  return harnesses.length > 0 ? { runs } : { runs, outputs: recordedOutputs(source, dataset) };
}
