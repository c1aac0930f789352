import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape as decodeSegment } from "node:querystring";
import { EntryNotFound, InvalidSpec, isRecord } from "@scorecast/core";
import { type Actor, type Engine, requireRole } from "@scorecast/engine";
import { registryOperations } from "../operations/registry-operations.ts";
import { exportRoutes, transferRoutes } from "./export-routes.ts";
import { MethodNotAllowed, readJson, sendError, sendJson } from "./respond.ts";
import type { Exchange, Route } from "./route.ts";
import { labelsRoute, uploadRoute } from "./upload-routes.ts";

/** The path, with the body of a POST or PUT, or with the query of a GET or DELETE. */
async function inputOf({ request, params, query }: Exchange): Promise<unknown> {
  if (request.method === "GET" || request.method === "DELETE") return { ...query, ...params };
  // Passed over in silence, an expectedVersion there would guard nothing.
  const [stray] = Object.keys(query);
  if (stray !== undefined)
    throw InvalidSpec.at(stray, "Put this in the JSON body, not in the address.");
  const body = await readJson(request);
  return isRecord(body) ? { ...body, ...params } : body;
}

const registryRoutes: Route[] = registryOperations.flatMap(({ name, routes = [], role, run }) =>
  routes.map((pattern) => ({
    pattern,
    async handle(exchange) {
      const { engine, actor, response } = exchange;
      requireRole(actor, role);
      const answer = await run(engine, actor, await inputOf(exchange));
      sendJson(response, name.startsWith("create_") ? 201 : 200, answer);
    },
  })),
);

export const restRoutes: Route[] = [
  uploadRoute,
  labelsRoute,
  ...exportRoutes,
  ...transferRoutes,
  ...registryRoutes,
];

const matchers = restRoutes.map(({ pattern, handle }) => {
  const [method = "", path = ""] = pattern.split(" ");
  return { method, path: new RegExp(`^/api${path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`), handle };
});

export async function handleRest(
  engine: Engine,
  actor: Actor,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    const here = matchers.filter(({ path }) => path.test(pathname));
    if (here.length === 0)
      throw new EntryNotFound(`There is no route ${request.method} ${pathname}.`);
    const route = here.find(({ method }) => method === request.method);
    if (!route) throw new MethodNotAllowed(here.map(({ method }) => method));

    const segments = Object.entries(route.path.exec(pathname)?.groups ?? {});
    const params = Object.fromEntries(segments.map(([name, text]) => [name, decodeSegment(text)]));
    await route.handle({
      engine,
      actor,
      request,
      response,
      params,
      query: Object.fromEntries(searchParams),
    });
  } catch (error) {
    sendError(engine, response, error);
  }
}
