import { type Client, ClientError, type Upload, type UploadOptions } from "@scorecast/client";
import { countOf, type Reading, splitReading } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, webStream } from "../files.ts";
import { shorten } from "../report/printable.ts";
import { note, warn } from "../terminal/output.ts";
import type { RunPlan } from "./plan-runs.ts";
import { beside, type Source, wrongAt } from "./source.ts";

/** The paths of the tables that an eval file names. Throws for one that cannot be read. */
export async function checkTables(source: Source): Promise<string[]> {
  const { datasets = [], run } = source.spec;
  const named = [
    ...datasets.map(({ file }, index) => ({ file, at: `datasets[${index}].file` })),
    { file: run?.outputs?.file, at: "run.outputs.file" },
    { file: run?.against?.file, at: "run.against.file" },
  ].flatMap(({ file, at }) => (file ? { path: beside(source, file), at } : []));
  for (const { path, at } of named)
    await checkReadable(path).catch((error: Error) => {
      throw wrongAt(source, at, error.message);
    });
  return named.map(({ path }) => path);
}

/** The reader's remedies speak of an eval file's keys, which are flags when there is none. */
const asFlags = (message: string) =>
  message
    .replace(/"fields", as in fields: \{ (\w+): (?:null|(.*?)) \}/g, "--field $1=$2")
    .replace(/the "(encoding|sheet|rows)" option/gi, "--$1")
    .replace('"header: false"', '--no-header ("header: false" in an eval file)');

/** How to read a dataset's file where `other` also takes outputs from it. */
export function sharedReading(dataset: Reading = {}, other: Reading = {}): Reading {
  const [own, added] = [splitReading(dataset).reading, splitReading(other).reading];
  return { ...added, ...own, fields: { ...own.fields, ...added.fields } };
}

/** A table with graders, or with scores and no answers to match, needs none unless a flag asks. */
export function keepsOwnGraders({ table }: Source, { mapping }: Upload): boolean {
  const has = (wanted: string) => mapping.some(({ role }) => role === wanted);
  return table?.gradersGiven === false && (has("graders") || (has("scores") && !has("expected")));
}

export async function uploadTable(client: Client, source: Source, options: UploadOptions) {
  const { filename, as } = options;
  const body = await webStream(filename);
  const upload = await client.upload(body, options).catch((error: unknown) => {
    // Its message names a place in the table, so it must not be given one in the eval file.
    if (!(error instanceof ClientError) || error.kind !== "InvalidSpec") throw error;
    throw new UsageError(source.table ? asFlags(error.message) : error.message, { cause: error });
  });
  const counts = [
    as !== "outputs" && countOf(upload.caseCount, "case"),
    as !== "cases" && countOf(upload.outputCount, "output"),
  ];
  const mapping = [...new Set(upload.mapping.map(({ role }) => role))].map((role) => {
    const columns = upload.mapping.flatMap((each) => (each.role === role ? each.column : []));
    return `${role} = ${shorten(columns.join(", "), 120)}`;
  });
  note(`${filename}: ${counts.filter(Boolean).join(", ")} (${mapping.join("; ")})`);
  warn(source.table ? upload.warnings.map(asFlags) : upload.warnings);
  const matches = source.table && source.spec.run?.graders?.some(({ id }) => id === "answer-match");
  const hasAnswers = upload.mapping.some(({ role }) => role === "expected" || role === "graders");
  if (matches && !hasAnswers && !keepsOwnGraders(source, upload))
    warn([
      'No column holds the expected answer. Name one with --field expected=COLUMN, or have a model judge the outputs: --rubric "…" --judge-model provider:name.',
    ]);
  return upload;
}

/** Uploads the tables, and answers with the bundle in which the uploads stand for them. */
export async function uploadTables(
  client: Client,
  source: Source,
  outputs?: RunPlan["outputs"],
): Promise<{ bundle: object; recorded: Upload | undefined }> {
  const { $schema, run, gate, datasets: written, ...entries } = source.spec;
  let recorded: Upload | undefined;
  const datasets = [];
  for (const [index, { file, ...settings }] of (written ?? []).entries()) {
    const { reading, rest: dataset } = splitReading(settings);
    if (!file) {
      datasets.push(dataset);
      continue;
    }
    const own = outputs?.dataset === index ? outputs : undefined;
    const upload = await uploadTable(client, source, {
      filename: beside(source, file),
      as: own ? "both" : "cases",
      ...sharedReading(reading, own),
    });
    const rival = run?.against?.file ? undefined : run?.against?.fields?.output;
    if (upload.mapping.some(({ role, column }) => role === "vars" && column === rival)) {
      const remedy = 'Name the inputs in the dataset\'s "fields", under "task" or "vars".';
      throw wrongAt(
        source,
        "run.against",
        `The column "${rival}" would be one of the cases' inputs, which the harness and the judge see. ${remedy}`,
      );
    }
    if (own) recorded = upload;
    datasets.push({ ...dataset, upload: upload.id });
  }
  if (outputs?.file) {
    const { reading } = splitReading(outputs);
    recorded = await uploadTable(client, source, {
      ...reading,
      filename: outputs.file,
      as: "outputs",
    });
  }
  return { bundle: { ...entries, datasets }, recorded };
}
