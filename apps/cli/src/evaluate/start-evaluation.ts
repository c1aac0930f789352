import { resolve } from "node:path";
import { type Client, type Evaluation, unwrap } from "@scorecast/client";
import { EvalStart } from "@scorecast/client/operations/scorecards";
import { asId, type EvalFileSpec, isRecord, ownMetricSchema } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { gateInput } from "../run/gate-input.ts";
import { gitMetadata } from "../run/git-metadata.ts";
import { located, type Source } from "../run/source.ts";
import { uploadTables } from "../run/upload-tables.ts";
import { warn } from "../terminal/output.ts";

const tablePath = /[\\/]|\.(csv|tsv|jsonl?|ndjson|ya?ml|xlsx|parquet|gz)$/i;

/** What can be refused before a server starts. */
export function checkEvaluation({ task, scorers = {}, cases, dataset, resume }: Evaluation): void {
  if (typeof task !== "function")
    throw new UsageError('Give "task": a function from a case to its output.');
  if (!cases && !dataset && !resume)
    throw new UsageError('Give "cases", or a "dataset": a ref or the path of a table.');
  if (cases && !Array.isArray(cases))
    throw new UsageError('Give "cases" as a list. The path of a table goes in "dataset".');
  for (const [metric, scorer] of Object.entries(scorers)) {
    const problem = ownMetricSchema.safeParse(metric).error?.issues[0]?.message;
    if (problem || typeof scorer !== "function")
      throw new UsageError(`scorers.${metric}: ${problem ?? "Give a function."}`);
  }
}

/** A whole number has only one spelling, so it may stand for text. */
function withTexts(item: unknown) {
  if (!isRecord(item)) return item;
  const numbers = ["id", "task", "expected"].filter((name) => Number.isSafeInteger(item[name]));
  return { ...item, ...Object.fromEntries(numbers.map((name) => [name, `${item[name]}`])) };
}

function datasetOf({ name, cases, dataset = "", fields }: Evaluation) {
  if (cases) return { id: dataset || asId(name ?? "") || "cases", cases: cases.map(withTexts) };
  if (!tablePath.test(dataset)) return undefined;
  return {
    id: asId(dataset.replace(/^.*[\\/]|\.\w+(\.gz)?$/g, "")) || "cases",
    file: dataset,
    fields,
  };
}

/** Registers what the evaluation defines, and starts an open scorecard on it. */
export async function startEvaluation(client: Client, given: Evaluation): Promise<string> {
  const { task, check, quiet, signal, resume, cases, dataset, fields, ...settings } = given;
  const { scorers = {}, judges = [], models, rubrics, gate, ...run } = settings;
  const own = datasetOf(given);
  const defined = judges.filter((judge) => typeof judge !== "string");
  const source: Source = {
    // Paths are relative to the working folder, as if an eval file stood in it.
    path: "evaluate",
    spec: { datasets: own ? [own] : [], judges: defined, models, rubrics, gate } as EvalFileSpec,
    refusal: (issues) =>
      new UsageError(
        issues
          .map(({ path, message }) => `${path.replace(/^(run|datasets\[0\])\./, "")}: ${message}`)
          .join("\n"),
      ),
  };
  const input = {
    ...run,
    ...(await gateInput(source, { allowMissingBaseline: run.allowMissingBaseline ?? false })),
    open: true,
    dataset: own?.id ?? dataset ?? "",
    judges: judges.map((judge) => (typeof judge === "string" ? judge : judge.id)),
    addGraders: [
      ...(run.addGraders ?? []),
      ...Object.keys(scorers).map((name) => ({ id: "recorded", name })),
    ],
    metadata: { ...(await gitMetadata(source)), ...(run.metadata as object) },
    dir: resolve(),
  };
  const { bundle } = await uploadTables(client, source);
  const { scorecards, warnings } = await located(source, async () =>
    unwrap((await client.request(EvalStart, { bundle, runs: [input] })).evalStart, "EvalStarted"),
  );
  if (!quiet) warn(warnings);
  return scorecards[0]?.id ?? "";
}
