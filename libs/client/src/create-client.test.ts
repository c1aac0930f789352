import { once } from "node:events";
import { createServer } from "node:http";
import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { afterAll, beforeAll, expect, test } from "vitest";
import WebSocket, { WebSocketServer } from "ws";
import { freePort } from "../../../tools/testing/free-port.ts";
import { createClient, graphql, unwrap } from "./index.ts";

const Updates = graphql(`
  subscription Updates($id: ID!, $after: String) {
    scorecardUpdates(id: $id, after: $after) { cursor final }
  }
`);

const schema = buildSchema(`
  type Query { unused: Int }
  type Update { cursor: String!, final: Boolean! }
  type Subscription { scorecardUpdates(id: ID!, after: String): Update! }
`);

/** Two updates a connection, of five in all: a client gets no further unless it comes back. */
async function* scorecardUpdates({ id, after }) {
  if (id !== "s1") throw new Error(`There is no scorecard "${id}".`);
  for (const cursor of [Number(after ?? 0) + 1, Number(after ?? 0) + 2])
    yield { scorecardUpdates: { cursor: String(cursor), final: cursor === 5 } };
  await new Promise(() => {});
}

const http = createServer((request, response) => {
  const refusal = { error: { kind: "InvalidSpec", message: request.url, issues: [] } };
  response.writeHead(400).end(request.url === "/graphql" ? "<html>" : JSON.stringify(refusal));
});
const sockets = new WebSocketServer({ server: http });
let url = "";
const client = (apiKey = "key") => createClient({ url, apiKey, webSocket: WebSocket });

beforeAll(async () => {
  const onConnect = ({ connectionParams }) => connectionParams.authorization === "Bearer key";
  useServer({ schema, roots: { subscription: { scorecardUpdates } }, onConnect }, sockets);
  await once(http.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${http.address().port}/graphql`;
});
afterAll(() => void http.close());

test("a dropped subscription goes on from its last cursor, and says so", async () => {
  const states = [];
  const cursors = [];
  const onConnection = (state) => states.push(state);
  for await (const { cursor } of client().watchScorecard(Updates, "s1", { onConnection })) {
    cursors.push(cursor);
    if (cursors.length % 2 === 0) for (const socket of sockets.clients) socket.terminate();
  }
  expect(cursors).toEqual(["1", "2", "3", "4", "5"]);
  expect(states.join(" ")).toBe("connecting live reconnecting live reconnecting live closed");
});

test("an abort ends a silent subscription", async () => {
  const stop = new AbortController();
  const cursors = [];
  const options = { after: "2", signal: stop.signal };
  for await (const { cursor } of client().watchScorecard(Updates, "s1", options))
    if (cursors.push(cursor) === 2) setImmediate(() => stop.abort());
  expect(cursors).toEqual(["3", "4"]);
});

test("a wrong key or id is thrown, not tried again", async () => {
  await expect(client("wrong").watchScorecard(Updates, "s1").next()).rejects.toMatchObject({
    kind: "Unauthenticated",
  });
  await expect(client().watchScorecard(Updates, "s2").next()).rejects.toThrow(/no scorecard "s2"/);
});

test("a server that has gone is given up on", async () => {
  const lost = createClient({ url: `http://127.0.0.1:${await freePort()}`, webSocket: WebSocket });
  const unreachable = { kind: "Unreachable" };
  await expect(lost.watchScorecard(Updates, "s1", { maxAttempts: 2 }).next()).rejects.toMatchObject(
    unreachable,
  );
  await expect(lost.scorecard("s1")).rejects.toMatchObject(unreachable);
});

test("a refusal keeps its kind, and another server's page is named as such", async () => {
  await expect(client().upload("a", { filename: "a&b.csv" })).rejects.toMatchObject({
    kind: "InvalidSpec",
    message: "/api/uploads?filename=a%26b.csv&as=cases",
  });
  await expect(client().scorecard("s1")).rejects.toThrow(/did not answer as a Scorecast server/);
});

test("unwrap throws every member but the one hoped for", () => {
  const problem = { __typename: "EntryNotFound", message: "No.", path: "dataset" };
  expect(() => unwrap(problem, "Scorecard")).toThrow(
    expect.objectContaining({
      kind: "EntryNotFound",
      issues: [{ path: "dataset", message: "No." }],
    }),
  );
});
