import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape as decodeSegment } from "node:querystring";
import { EntryNotFound } from "@scorecast/core";
import type { Actor, Engine } from "@scorecast/engine";
import { exportRoutes } from "./export-routes.ts";
import { labelsRoute } from "./labels-route.ts";
import { registryRoutes } from "./registry-routes.ts";
import { MethodNotAllowed, sendError } from "./respond.ts";
import type { Route } from "./route.ts";
import { transferRoutes } from "./transfer-routes.ts";
import { uploadRoute } from "./upload-route.ts";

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
