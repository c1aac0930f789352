import { z } from "zod";
import { caseFields } from "./case.ts";

const column = (meaning: string) => z.string().min(1).nullish().describe(meaning);

/** By name, the case's fields that say for themselves what their column means. */
export const fieldColumns = Object.fromEntries(
  caseFields.flatMap(({ name, column: own }) =>
    own?.meaning ? [[name, column(own.meaning)]] : [],
  ),
);

/** Which column of a table plays which role. A dotted path reaches into JSON, and null means none. */
export const fieldsSchema = z.strictObject({
  id: column("The case's id."),
  task: column("The input: text, or a list of chat messages."),
  expected: column("The reference answer, or a list of accepted answers."),
  alternatives: column("A list of other accepted answers."),
  messages: column("A list of chat messages."),
  choices: z
    .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
    .nullish()
    .describe("The options of a multiple-choice question: a list, or a column for each."),
  context: column("The source material: text, or a list of passages."),
  tags: column("A list of tags."),
  ...(fieldColumns as Record<never, never>),
  vars: z.array(z.string().min(1)).nullish().describe("The columns that are named inputs."),
  case: column("For outputs: the id of the case that each one answers."),
  output: column("The recorded output."),
  trial: column("For outputs: the trial's number, from 0."),
  retrieved: column("For outputs: the ids of the documents that were found, best first."),
  trace: column("For outputs: trace events or chat messages."),
  snapshot: column("For outputs: the final page or the changed files."),
  scores: column("For outputs: your own scores, as a list or by metric."),
});
export type Fields = z.infer<typeof fieldsSchema>;

/** How to read a table, wherever one is named. */
export const readingSchema = z.strictObject({
  fields: fieldsSchema.optional().describe("Columns by role, where their names are unusual."),
  encoding: z.string().min(1).optional().describe("Such as windows-1252. Default: UTF-8."),
  sheet: z
    .string()
    .min(1)
    .optional()
    .describe("A workbook's sheet: its name, or its number from 1."),
  header: z
    .boolean()
    .optional()
    .describe("False where the first row is data. Columns are then 1, 2…"),
  rows: z.string().min(1).optional().describe("The dotted path to a nested list of rows."),
});
export type Reading = z.infer<typeof readingSchema>;

/** Parts the settings that say how to read a table from those beside them. */
export function splitReading<T extends Reading>(settings: T) {
  const { fields, encoding, sheet, header, rows, ...rest } = settings;
  const reading: Reading = Object.fromEntries(
    Object.entries({ fields, encoding, sheet, header, rows }).filter(([, v]) => v !== undefined),
  );
  return { reading, rest };
}
