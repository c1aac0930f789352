import { createServer } from "node:http";
import { createGatewayRuntime, getGraphQLWSOptions } from "@graphql-hive/gateway-runtime";
import * as httpTransport from "@graphql-mesh/transport-http";
import { composeServices } from "@theguild/federation-composition";
import { parse } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";
import { ask, listen } from "./http.js";

/** `apiKey` only reads the schemas, once. Every request after that goes on with its caller's key. */
async function compose(subgraphs, apiKey) {
  const services = [];
  for (const [name, url] of Object.entries(subgraphs)) {
    const { _service } = await ask(url, `Bearer ${apiKey}`, "{ _service { sdl } }");
    services.push({ name, url, typeDefs: parse(_service.sdl) });
  }
  const { supergraphSdl, errors } = composeServices(services);
  if (errors) throw new AggregateError(errors, "The subgraphs do not compose.");
  return supergraphSdl;
}

/** `subgraphs` holds their addresses by name. */
export async function startGateway({ subgraphs, apiKey, port = 0 }) {
  const gateway = createGatewayRuntime({
    supergraph: await compose(subgraphs, apiKey),
    logging: "error",
    // Subscriptions too, as server-sent events. After a drop, the WebSocket transport would
    // subscribe again with the first cursor, and so repeat results.
    transports: { http: httpTransport },
    propagateHeaders: {
      fromClientToSubgraphs: ({ request }) => ({
        authorization: request.headers.get("authorization"),
      }),
    },
  });
  // It would load the schema at its first HTTP request, which a WebSocket never makes.
  await gateway.getSchema();

  const server = createServer(gateway);
  // A WebSocket client sends its key as a connection parameter. From here on it is a header.
  const asRequest = ({ connectionParams }) => ({
    request: new Request("http://gateway/graphql", {
      headers: { authorization: String(connectionParams?.authorization ?? "") },
    }),
  });
  useServer(
    getGraphQLWSOptions(gateway, asRequest),
    new WebSocketServer({ server, path: "/graphql" }),
  );
  return listen(server, port);
}
