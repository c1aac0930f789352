import { z } from "zod";
import { limits } from "../limits.ts";
import { entryFields } from "../parsing/common.ts";
import { caseSpecSchema } from "./case.ts";

export const datasetSchema = z
  .strictObject({
    ...entryFields,
    cases: z.array(caseSpecSchema).min(1).max(limits.datasetCases).optional(),
    upload: z.string().optional().describe("The id of an uploaded table, in place of `cases`."),
  })
  .refine(
    ({ cases, upload }) => (cases === undefined) !== (upload === undefined),
    'Give either "cases" or "upload".',
  );
export type DatasetSpec = z.infer<typeof datasetSchema>;

/** What the registry keeps of a dataset. The cases themselves are rows of their own. */
export interface DatasetContent {
  description?: string | undefined;
  tags?: string[] | undefined;
  caseCount: number;
  casesHash: string;
}
