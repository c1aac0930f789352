import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { InvalidState } from "@scorecast/core";
import type { Engine } from "@scorecast/engine";
import type { GraphQLSchema } from "graphql";
import { createGraphQL } from "../graphql/create-graphql.ts";
import { serveSockets } from "../graphql/serve-sockets.ts";
import { Subscriptions } from "../graphql/subscriptions.ts";
import type { Settings } from "../settings.ts";
import { createRouter, pathOf } from "./create-router.ts";
import { createRequestAuth } from "./request-auth.ts";

const drainMs = 10_000;

export async function startHttp(
  engine: Engine,
  settings: Settings,
  { host, port }: { host: string; port: number },
  schema: GraphQLSchema,
) {
  const auth = createRequestAuth(engine, settings);
  const subscriptions = new Subscriptions(settings.subscriptionsPerKey);
  const graphql = createGraphQL(engine, subscriptions, schema);
  const parts = { engine, settings, auth, graphql, subscriptions };
  const sockets = serveSockets(parts);
  let ready = true;

  const server = createServer(
    // An upload may be a gibibyte. Idle connections outlast a load balancer's usual minute.
    { requestTimeout: 60 * 60_000, keepAliveTimeout: 65_000 },
    createRouter({ ...parts, isReady: () => ready }),
  );
  server.on("upgrade", (request, stream, head) => {
    const asksForSocket = request.headers.upgrade?.toLowerCase() === "websocket";
    if (asksForSocket && pathOf(request) === "/graphql")
      return sockets.upgrade(request, stream, head);
    // Clients that offer HTTP/2 this way expect a plain answer, but Node has stopped parsing.
    const headers = Object.entries(request.headersDistinct).filter(([name]) => name !== "upgrade");
    const lines = headers.flatMap(([name, values = []]) =>
      values.map((value) => `${name}: ${value}`),
    );
    const opening = [`${request.method} ${request.url} HTTP/1.1`, ...lines, "", ""].join("\r\n");
    stream.unshift(Buffer.concat([Buffer.from(opening, "latin1"), head]));
    server.emit("connection", stream);
  });
  await once(server.listen({ host, port, backlog: 4096 }), "listening").catch((cause) => {
    const reason = cause.code === "EADDRINUSE" ? "it is in use" : cause.message;
    const message = `Cannot listen on ${host} port ${port}: ${reason}. Choose another with --port or --host.`;
    throw new InvalidState(message, { cause });
  });
  const url = urlOf(server.address() as AddressInfo);
  engine.config.log.info({ url, mode: settings.mode }, "Listening");

  return {
    url,
    stopBeingReady() {
      ready = false;
    },
    /** Lets requests in flight finish, for a while. Subscribers are cut off, and resume elsewhere. */
    async close() {
      const closed = once(server.close(), "close");
      sockets.close();
      graphql.dropStreams();
      const sweeping = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), drainMs);
      await closed;
      clearInterval(sweeping);
      clearTimeout(deadline);
    },
  };
}

function urlOf({ address, port }: AddressInfo): string {
  if (address === "0.0.0.0" || address === "::") return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}
