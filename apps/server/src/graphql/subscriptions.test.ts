import { on, once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import WebSocket from "ws";
import { apiOf } from "../../../../e2e/support/api.ts";
import { startServer } from "../../../../e2e/support/start-server.ts";
import { startScorecast } from "../start-scorecast.ts";

const total = 3000;
const changes = "subscription { scorecardsChanged { id } }";
const updates = (fields) =>
  `subscription ($id: ID!, $after: String) { scorecardUpdates(id: $id, after: $after) { final results { caseId ${fields} } } }`;

let server;
let id;
beforeAll(async () => {
  server = await startServer({ SCORECAST_SUBSCRIPTIONS_PER_KEY: "6" });
  const cases = Array.from({ length: total }, (_, n) => ({
    id: `c${n}`,
    task: `t${n}`,
    expected: "x",
  }));
  const outputs = cases.map(({ id }) => ({ caseId: id, output: "x".repeat(1000) }));
  const { scorecardStart } = await server.api.query(
    `mutation ($bundle: JSON!, $input: ScorecardStartInput!) {
       bundleApply(bundle: $bundle) { __typename }
       scorecardStart(input: $input) { ... on ScorecardStarted { scorecard { id } } }
     }`,
    {
      bundle: { datasets: [{ id: "d", cases }] },
      input: { dataset: "d", outputs, graders: [{ id: "answer-match" }] },
    },
  );
  id = scorecardStart.scorecard.id;
  await caseIds(server.api.events(updates(""), { id }));
});
afterAll(() => server.close());
afterEach(() => vi.waitFor(async () => expect(await metric("subscriptions")).toBe(0), 30_000));

async function metric(name) {
  const metrics = await (await server.api.fetch("/metrics")).text();
  return Number(new RegExp(`^scorecast_${name} (\\d+)`, "m").exec(metrics)[1]);
}

async function caseIds(answers) {
  const ids = [];
  for await (const { data } of answers)
    ids.push(...data.scorecardUpdates.results.map(({ caseId }) => caseId));
  return ids;
}

const transports = {
  WebSocket: (api, query, variables) => api.socket().iterate({ query, variables }),
  SSE: (api, query, variables) => api.events(query, variables),
};

describe.each(Object.entries(transports))("over %s", (name, subscribe) => {
  test("every case comes once, and the stream completes", async () => {
    const ids = await caseIds(subscribe(server.api, updates(""), { id }));
    expect([ids.length, new Set(ids).size]).toEqual([total, total]);
  });

  test("another workspace's scorecard is not found", async () => {
    await server.api.query(
      `mutation { workspaceCreate(id: "${name.toLowerCase()}") { __typename } }`,
    );
    const answers = subscribe(await server.newKey("ADMIN", name.toLowerCase()), updates(""), {
      id,
    });
    expect((await answers.next()).value.errors[0].extensions.code).toBe("EntryNotFound");
    await answers.return();
  });

  test("revoking the key ends it", async () => {
    const api = await server.newKey();
    const answers = subscribe(api, changes);
    await answers.next();
    const ending = answers.next().then(
      ({ value }) => value.errors[0].message,
      ({ reason }) => reason,
    );
    await api.revoke();
    expect(await ending).toBe("This key or session has ended.");
  });

  test("a key may hold only so many", async () => {
    const open = Array.from({ length: 7 }, () => subscribe(server.api, changes));
    const firsts = await Promise.all(open.map((answers) => answers.next()));
    expect(firsts.flatMap(({ value }) => value.errors ?? [])).toMatchObject([
      { extensions: { code: "LimitExceeded" } },
    ]);
    await Promise.all(open.map((answers) => answers.return()));
  });

  test("a server that stops cuts it off rather than completing it", async () => {
    const other = await startScorecast(server.settings, {
      http: { host: "127.0.0.1", port: 0 },
      notice() {},
    });
    const answers = subscribe(apiOf(other.url, other.adminKey), changes);
    await answers.next();
    await Promise.all([expect(answers.next()).rejects.toBeDefined(), other.close()]);
  });
});

test("subscribers that stop reading are given nothing more, and miss nothing later", async () => {
  // Each update is then 10 MB, more than the kernel buffers, and comes in two parts.
  const query = updates(Array.from({ length: 20 }, (_, n) => `copy${n}: output`).join(" "));
  const authorization = `Bearer ${server.adminKey}`;
  const counts = async () => ({
    executed: await metric("updates_executed_total"),
    delivered: await metric("updates_delivered_total"),
  });
  const before = await counts();

  // The server's pings would cut this socket off on a slow machine, so their timer never runs.
  vi.useFakeTimers({ toFake: ["setInterval"] });
  const socket = new WebSocket(
    `${server.url.replace("http", "ws")}/graphql`,
    "graphql-transport-ws",
    { headers: { authorization } },
  );
  await once(socket, "open").finally(() => vi.useRealTimers());
  socket.send(JSON.stringify({ type: "connection_init" }));
  await once(socket, "message");
  socket.pause();
  socket.send(
    JSON.stringify({ id: "1", type: "subscribe", payload: { query, variables: { id } } }),
  );
  const headers = {
    authorization,
    accept: "text/event-stream",
    "content-type": "application/json",
  };
  const sse = request(`${server.url}/graphql`, { method: "POST", headers });
  const [stream] = await once(
    sse.end(JSON.stringify({ query, variables: { id, after: "0" } })),
    "response",
  );
  await vi.waitFor(async () => expect(await metric("subscriptions")).toBe(2), 30_000);

  let read = 0;
  for await (const _ of server.api.events(query, { id })) read += 1;
  const after = await counts();
  expect(read).toBeGreaterThanOrEqual(12);
  expect(after.delivered - before.delivered).toBeLessThanOrEqual(read + 6);

  // Small updates are kept for whoever comes to the same cursor.
  let small = 0;
  for (const _ of ["first", "second"])
    for await (const _ of server.api.events(updates(""), { id })) small += 1;
  expect((await counts()).executed - after.executed).toBe(small / 2);

  const messages = [];
  const arriving = on(socket, "message", { close: ["close"] });
  socket.resume();
  for await (const [data] of arriving) {
    messages.push(String(data));
    if (messages.at(-1).endsWith('"complete"}')) break;
  }
  socket.close();
  for (const all of [messages.join(), await text(stream)])
    expect(all.match(/"caseId"/g)).toHaveLength(total);
});
