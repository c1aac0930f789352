import { z } from "zod";
import { caseFields } from "./case.ts";

const column = (meaning: string) => z.string().min(1).optional().describe(meaning);

/** By name, the case's fields that say for themselves what their column means. */
export const fieldColumns = Object.fromEntries(
  caseFields.flatMap(({ name, column: own }) =>
    own?.meaning ? [[name, column(own.meaning)]] : [],
  ),
);

/** Which column of a table plays which role. A dotted path reaches into JSON. */
export const fieldsSchema = z.strictObject({
  id: column("The case's id."),
  task: column("The input: text, or a list of chat messages."),
  expected: column("The reference answer, or a list of accepted answers."),
  alternatives: column("A list of other accepted answers."),
  messages: column("A list of chat messages."),
  choices: column("The options of a multiple-choice question."),
  context: column("The source material: text, or a list of passages."),
  tags: column("A list of tags."),
  ...(fieldColumns as Record<never, never>),
  vars: z.array(z.string().min(1)).optional().describe("The columns that are named inputs."),
  case: column("For outputs: the id of the case that each one answers."),
  output: column("The recorded output."),
  trial: column("For outputs: the trial's number, from 0."),
  retrieved: column("For outputs: the ids of the documents that were found, best first."),
  trace: column("For outputs: trace events or chat messages."),
  snapshot: column("For outputs: the final page or the changed files."),
});
export type Fields = z.infer<typeof fieldsSchema>;
