import { z } from "zod";
import { isRecord } from "../json.ts";
import { folderFilesSchema } from "../parsing/folder-path.ts";
import { caseField } from "./case-field.ts";

export const env = caseField(
  z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("prompt") }),
    z.strictObject({
      kind: z.literal("repo"),
      files: folderFilesSchema.describe("Relative paths and their text."),
      setup: z.array(z.string()).min(1).optional().describe("A command, as an argument list."),
    }),
  ]),
  { column: { wanted: 'a JSON object with a "kind"', claims: (v) => isRecord(v) && "kind" in v } },
);
