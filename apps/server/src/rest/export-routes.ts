import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { limits, parseSpec } from "@scorecast/core";
import {
  allAuditEntries,
  allCases,
  allResults,
  exportWorkspace,
  importWorkspace,
  requireRole,
  requireScorecard,
  requireVersion,
  savedText,
  summaryOf,
} from "@scorecast/engine";
import {
  type ExportFormat,
  exportCases,
  exportResults,
  writeCsv,
  writeJsonLines,
} from "@scorecast/tables";
import { z } from "zod";
import { memoryTurns, takeOnNetwork } from "../memory-turns.ts";
import { bodyOf, sendJson } from "./respond.ts";
import type { Route } from "./route.ts";

const querySchema = z.strictObject({ format: z.enum(["jsonl", "csv"]).default("jsonl") });
const mediaTypes = { jsonl: "application/jsonl", csv: "text/csv" };

/** `name` is made of ids, which are safe in a header. */
async function download(
  response: ServerResponse,
  name: string,
  format: ExportFormat,
  text: AsyncIterable<string>,
) {
  await takeOnNetwork(response.req, memoryTurns.sending, 4 * limits.batchBytes);
  response.writeHead(200, {
    "content-type": `${mediaTypes[format]}; charset=utf-8`,
    "content-disposition": `attachment; filename="${name}.${format}"`,
  });
  return pipeline(text, response);
}

const auditColumns = ["at", "actor", "actorId", "keyId", "action", "target", "details"];

export const exportRoutes: Route[] = [
  {
    pattern: "GET /workspace/audit",
    async handle({ engine, actor, response, query }) {
      requireRole(actor, "admin");
      const { format } = parseSpec(querySchema, query);
      const entries = allAuditEntries(engine, actor);
      const text = format === "csv" ? writeCsv(auditColumns, entries) : writeJsonLines(entries);
      await download(response, `audit-${actor.workspaceId}`, format, text);
    },
  },
  {
    pattern: "GET /datasets/:id/versions/:version/cases",
    async handle({ engine, actor, response, params: { id = "", version }, query }) {
      requireRole(actor, "viewer");
      const { format } = parseSpec(querySchema, query);
      const dataset = await requireVersion(engine.db, actor.workspaceId, "dataset", {
        id,
        version,
      });
      await download(
        response,
        `${dataset.name}-${dataset.version}`,
        format,
        exportCases(allCases(engine, dataset), format),
      );
    },
  },
  {
    pattern: "GET /scorecards/:id/cases",
    async handle({ engine, actor, response, params: { id = "" }, query }) {
      const { format } = parseSpec(querySchema, query);
      const scorecard = await requireScorecard(engine, actor, id);
      const metrics = summaryOf(scorecard).metrics.map(({ metric }) => metric);
      await download(
        response,
        `scorecard-${scorecard.id}`,
        format,
        exportResults(allResults(engine, actor, scorecard.id), metrics, format),
      );
    },
  },
  {
    pattern: "GET /scorecards/:id/saved",
    async handle({ engine, actor, response, params: { id = "" } }) {
      const scorecard = await requireScorecard(engine, actor, id);
      response.writeHead(200, { "content-type": "application/json; charset=utf-8" });
      await pipeline(savedText(engine, scorecard), response);
    },
  },
];

/** A large workspace takes minutes. "102 Processing" keeps a client from giving up meanwhile. */
function keepingAlive<T>(response: ServerResponse, work: Promise<T>): Promise<T> {
  const timer = setInterval(() => response.writeProcessing(), 30_000);
  return work.finally(() => clearInterval(timer));
}

export const transferRoutes: Route[] = [
  {
    pattern: "GET /workspace/export",
    async handle({ engine, actor, response }) {
      const { file, rows } = await keepingAlive(response, exportWorkspace(engine, actor));
      response.writeHead(200, {
        "content-type": "application/gzip",
        "content-length": file.bytes,
        "content-disposition": `attachment; filename="${actor.workspaceId}.scorecast.gz"`,
        "x-scorecast-rows": JSON.stringify(rows),
      });
      await pipeline(file.read(), response).finally(file.close);
    },
  },
  {
    pattern: "POST /workspace/import",
    async handle({ engine, actor, request, response }) {
      sendJson(
        response,
        200,
        await keepingAlive(response, importWorkspace(engine, actor, bodyOf(request))),
      );
    },
  },
];
