import type { IncomingMessage, ServerResponse } from "node:http";
import { EntryNotFound, limits } from "@scorecast/core";
import { type Actor, deliverObservation, type Engine } from "@scorecast/engine";
import type { GraphQL } from "../graphql/create-graphql.ts";
import type { Subscriptions } from "../graphql/subscriptions.ts";
import { endClaim, startClaim } from "../memory-turns.ts";
import { keyOf } from "../rate-limit.ts";
import { readJson, sendError, sendJson, sendRefusal } from "../rest/respond.ts";
import type { Settings } from "../settings.ts";
import { handleSession } from "./handle-session.ts";
import type { RequestAuth } from "./request-auth.ts";
import { RequestCounts } from "./request-counts.ts";

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;
type KeyedHandler = (engine: Engine, actor: Actor, ...exchange: Parameters<Handler>) => unknown;

interface Parts {
  engine: Engine;
  settings: Settings;
  auth: RequestAuth;
  graphql: GraphQL;
  subscriptions: Subscriptions;
  isReady(): boolean;
}

export function pathOf({ url = "/" }: IncomingMessage): string {
  return url.split("?", 1)[0] ?? url;
}

/** Every route of the one port. What a plain run does not need is loaded on its first request. */
export function createRouter({ engine, settings, auth, graphql, subscriptions, isReady }: Parts) {
  const counts = new RequestCounts(engine.config.log);
  let metrics: ((actor: Actor, response: ServerResponse) => Promise<void>) | undefined;

  const keyed =
    (handle: KeyedHandler): Handler =>
    async (request, response) => {
      const actor = await auth.identify(request);
      auth.requireSameSession(actor, request, response);
      const wait = auth.overRate(actor);
      startClaim(request, keyOf(actor));
      if (!wait) return handle(engine, actor, request, response);
      response.setHeader("retry-after", wait.seconds);
      sendRefusal(response, 429, { kind: "LimitExceeded", message: wait.message });
    };

  const ready: Handler = async (_request, response) => {
    const reachable = await engine.db.query("select").catch(() => false);
    const status = !isReady() ? "stopping" : reachable ? "ok" : "database unreachable";
    sendJson(response, status === "ok" ? 200 : 503, { status });
  };
  const scrape: KeyedHandler = async (_engine, actor, _request, response) => {
    const { createMetrics } = await import("./create-metrics.ts");
    metrics ??= createMetrics(engine, counts, subscriptions);
    await metrics(actor, response);
  };
  const egress: Handler = async (request, response) => {
    const token = pathOf(request).slice("/api/egress/".length);
    await deliverObservation(engine, token, await readJson(request, limits.observationBytes));
    sendJson(response, 200, {});
  };
  const query: KeyedHandler = (_engine, actor, request, response) => {
    const sent = new AbortController();
    if (response.closed) sent.abort();
    response.once("close", () => sent.abort());
    return graphql.yoga.handle(request, response, { engine, actor, sent: sent.signal });
  };
  const queryOrExplore: Handler = async (request, response) =>
    request.method === "GET" && request.headers.accept?.includes("text/html")
      ? (await import("./serve-graphiql.ts")).serveGraphiQL(response)
      : keyed(query)(request, response);
  const rest: KeyedHandler = async (...args) =>
    (await import("../rest/handle-rest.ts")).handleRest(...args);
  const mcp: KeyedHandler = async (...args) =>
    (await import("../mcp/handle-mcp.ts")).handleMcp(...args);
  const otlp: KeyedHandler = async (...args) =>
    (await import("../otlp/handle-otlp.ts")).handleOtlp(...args);
  const web: Handler = async (request, response) =>
    (await import("./serve-web.ts")).serveWeb(settings.webDir, pathOf(request), request, response);
  let singleSignOn: Promise<Handler> | undefined;
  const signOn: Handler = async (request, response) => {
    const { oidc } = settings;
    if (!oidc) throw new EntryNotFound("Single sign-on is off. See SCORECAST_OIDC_ISSUER.");
    singleSignOn ??= import("../sso/single-sign-on.ts").then(({ createSingleSignOn }) =>
      createSingleSignOn(engine, auth, oidc),
    );
    return (await singleSignOn)(request, response);
  };
  const unknown: Handler = (request) => {
    throw new EntryNotFound(`There is no route ${request.method} ${pathOf(request)}.`);
  };

  // The first whose pattern fits the method and path. Its name labels the metrics.
  const routes: [name: string, pattern: RegExp, handle: Handler][] = [
    ["graphql", / \/graphql$/, queryOrExplore],
    [
      "healthz",
      /^(GET|HEAD) \/healthz$/,
      (_request, response) => sendJson(response, 200, { status: "ok" }),
    ],
    ["readyz", /^(GET|HEAD) \/readyz$/, ready],
    ["metrics", /^GET \/metrics$/, keyed(scrape)],
    [
      "session",
      /^(GET|POST|PATCH|DELETE) \/api\/session$/,
      (...exchange) => handleSession(engine, auth, ...exchange),
    ],
    ["sso", /^GET \/api\/sso\/(start|callback)$/, signOn],
    ["egress", /^POST \/api\/egress\/[\w-]+$/, egress],
    ["api", / \/api(\/|$)/, keyed(rest)],
    ["otlp", / \/v1\/traces$/, keyed(otlp)],
    ["mcp", / \/mcp$/, keyed(mcp)],
    ["web", /^(GET|HEAD) /, web],
  ];

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const line = `${request.method} ${pathOf(request)}`;
    const [name = "unknown", , handle = unknown] =
      routes.find(([, pattern]) => pattern.test(line)) ?? [];
    counts.track(name, response);
    response.setHeader("x-content-type-options", "nosniff");
    // A sign-in link has its token in the address.
    response.setHeader("referrer-policy", "same-origin");
    if (name !== "web") response.setHeader("cache-control", "no-store");
    // All who show no key share one's turns.
    startClaim(request, "");
    try {
      await handle(request, response);
    } catch (error) {
      sendError(engine, response, error);
    } finally {
      endClaim(request);
    }
  };
}
