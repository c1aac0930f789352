import { resultColumns } from "../formats/csv-form.ts";
import type { ExportFormat } from "../table.ts";
import { type Rows, writeCsv, writeJsonLines } from "./write-rows.ts";

type Maybe<T> = T | null | undefined;

/** The API's `CaseResult`. JSON Lines keeps any further fields. */
export interface ExportedResult {
  caseId: string;
  trial: number;
  task: string;
  expected?: Maybe<string>;
  output?: Maybe<string>;
  verdict?: Maybe<string>;
  scores: readonly {
    metric: string;
    status: string;
    value?: Maybe<number>;
    pass?: Maybe<boolean>;
    label?: Maybe<string>;
    code?: Maybe<string>;
    reason?: Maybe<string>;
  }[];
}

const details = ["status", "pass", "label", "code", "reason"] as const;

export function exportResults(
  results: Rows<ExportedResult>,
  metrics: readonly string[],
  format: ExportFormat,
): AsyncGenerator<string> {
  if (format === "jsonl") return writeJsonLines(results);
  const scoreColumns = metrics.flatMap((metric) =>
    ["value", ...details].map((part) => `${metric} ${part}`),
  );
  return writeCsv([...resultColumns, ...scoreColumns], cellsOf(results, metrics));
}

async function* cellsOf(results: Rows<ExportedResult>, metrics: readonly string[]) {
  for await (const { caseId, trial, task, expected, output, verdict, scores } of results) {
    const cells = metrics.flatMap((metric) => {
      const score = scores.find((candidate) => candidate.metric === metric);
      return [score?.value, ...details.map((part) => score?.[part])];
    });
    yield [caseId, trial, task, expected, output, verdict, ...cells];
  }
}
