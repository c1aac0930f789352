import { z } from "zod";
import { entryFields, refSchema } from "../parsing/common.ts";
import { datasetSchema } from "./dataset.ts";
import { type Reading, readingSchema, splitReading } from "./fields.ts";
import { gateSchema } from "./gate.ts";
import { bundleSchema } from "./kinds.ts";
import { runFields } from "./run.ts";
import { userSchema } from "./user.ts";

const tableFields = {
  file: z.string().min(1).optional().describe("A table, relative to the eval file."),
  ...readingSchema.shape,
};

const saysHowToRead = (settings: Reading) => Object.keys(splitReading(settings).reading).length > 0;

/** With no file of their own, outputs are a column of the dataset's rows. */
const hasOwnRows = ({ file, sheet, header, rows }: Reading & { file?: string | undefined }) =>
  file !== undefined || (sheet ?? header ?? rows) === undefined;
const NO_OWN_ROWS =
  '"sheet", "header" and "rows" need a "file" here. Give one, or write them on the dataset.';

const fileDatasetSchema = z
  .strictObject({ ...entryFields, ...tableFields, cases: datasetSchema.shape.cases })
  .refine(
    ({ file, cases }) => (file === undefined) !== (cases === undefined),
    'Give either "file" or "cases".',
  )
  .refine(
    (dataset) => !dataset.cases || !saysHowToRead(dataset),
    '"fields", "encoding", "sheet", "header" and "rows" describe a "file". Remove them, as these cases are written inline.',
  );

const refsSchema = z.union([...refSchema.options, z.array(refSchema).min(1)]);

const fileRunSchema = z
  .strictObject({
    ...runFields,
    dataset: refSchema.optional().describe("Left out: the file's only dataset."),
    harness: refsSchema.optional().describe("Left out: the file's only one. A list runs each."),
    model: refsSchema.optional().describe("The harness's model. A list runs each."),
    user: userSchema.optional().describe("Plays the user of each case's conversation."),
    outputs: z
      .strictObject(tableFields)
      .refine(hasOwnRows, NO_OWN_ROWS)
      .optional()
      .describe("Recorded outputs. Without `file`, a column of the dataset's own file."),
    against: z
      .strictObject({
        scorecard: z
          .string()
          .min(1)
          .optional()
          .describe("An id, or a name: its latest completed run."),
        ...tableFields,
      })
      .refine(
        ({ scorecard, file, ...reading }) =>
          scorecard === undefined
            ? file || reading.fields?.output
            : !(file || saysHowToRead(reading)),
        'Give either "scorecard", or a "file", or the column of the dataset\'s own file in "fields.output".',
      )
      .refine(hasOwnRows, NO_OWN_ROWS)
      .optional()
      .describe("The outputs that pairwise judges compare with."),
  })
  .refine(({ harness, outputs }) => harness === undefined || outputs === undefined, {
    path: ["outputs"],
    error: 'Recorded outputs take the place of a harness. Remove "harness" or "outputs".',
  });

export const evalFileSchema = z.strictObject({
  $schema: z.string().optional().describe("Where editors find this schema."),
  ...bundleSchema.shape,
  datasets: z.array(fileDatasetSchema).optional(),
  run: fileRunSchema.optional(),
  gate: gateSchema.optional(),
});

/** An eval file as written: defaults are not filled in. */
export type EvalFileSpec = z.input<typeof evalFileSchema>;
