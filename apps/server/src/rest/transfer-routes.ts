import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { exportWorkspace, importWorkspace } from "@scorecast/engine";
import { bodyOf, sendJson } from "./respond.ts";
import type { Route } from "./route.ts";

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
