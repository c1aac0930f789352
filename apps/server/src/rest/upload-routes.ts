import { fieldsSchema, parseSpec, splitReading } from "@scorecast/core";
import { importLabels, requireRole, uploadTable } from "@scorecast/engine";
import { z } from "zod";
import { readSentLabels, readSentTable } from "./read-sent-table.ts";
import { parseJson, sendJson } from "./respond.ts";
import type { Route } from "./route.ts";

/** For a route whose body is a file. */
const fileQuery = {
  filename: z
    .string({ error: "Name the file, as in ?filename=cases.csv: its ending gives the format." })
    .min(1)
    .max(1000),
  encoding: z.string().optional(),
};

const querySchema = z.strictObject({
  ...fileQuery,
  as: z.enum(["cases", "outputs", "both"]).default("cases"),
  fields: z.string().optional(),
  sheet: z.string().optional(),
  header: z.enum(["true", "false"]).optional(),
  rows: z.string().optional(),
  preview: z.enum(["true", "false"]).optional(),
});

/** The body is the file itself. */
export const uploadRoute: Route = {
  pattern: "POST /uploads",
  async handle({ engine, actor, request, response, query }) {
    requireRole(actor, "member");
    const { filename, as, fields, encoding, sheet, header, rows, preview } = parseSpec(
      querySchema,
      query,
    );
    const options = {
      as,
      encoding: encoding || undefined,
      sheet: sheet || undefined,
      header: header !== "false",
      rows: rows || undefined,
      fields: fields
        ? parseSpec(fieldsSchema, parseJson(Buffer.from(fields), "fields"), ["fields"])
        : undefined,
    };
    const table = await readSentTable(request, filename, options);
    const reading = fields || sheet || header || rows ? splitReading(options).reading : undefined;
    const upload = await uploadTable(engine, actor, table, preview === "true", reading);
    sendJson(response, upload.id === null ? 200 : 201, upload);
  },
};

const labelsQuery = z.strictObject({
  ...fileQuery,
  metric: z.string().optional(),
  question: z.string().optional(),
  author: z.string().optional(),
  randomSample: z.stringbool().optional(),
  dryRun: z.stringbool().optional(),
});

/** The body is a table of labels. */
export const labelsRoute: Route = {
  pattern: "POST /scorecards/:id/labels",
  async handle({ engine, actor, request, response, params, query }) {
    requireRole(actor, "member");
    const { filename, encoding, ...given } = parseSpec(labelsQuery, query);
    const table = await readSentLabels(request, filename, encoding || undefined);
    const target = { ...given, scorecardId: params.id ?? "" };
    sendJson(response, 200, await importLabels(engine, actor, target, table));
  },
};
