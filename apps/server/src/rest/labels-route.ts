import { parseSpec } from "@scorecast/core";
import { importLabels, requireRole } from "@scorecast/engine";
import { z } from "zod";
import { readSentLabels } from "./read-sent-table.ts";
import { sendJson } from "./respond.ts";
import type { Route } from "./route.ts";
import { fileQuery } from "./upload-route.ts";

const querySchema = z.strictObject({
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
    const { filename, encoding, ...given } = parseSpec(querySchema, query);
    const table = await readSentLabels(request, filename, encoding || undefined);
    const target = { ...given, scorecardId: params.id ?? "" };
    sendJson(response, 200, await importLabels(engine, actor, target, table));
  },
};
