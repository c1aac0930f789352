import { once } from "node:events";
import { request } from "node:http";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import WebSocket from "ws";
import { createInstallation } from "./support/installation.ts";

const MiB = 2 ** 20;
const rounds = 16;
// 32 copies of a 64 KiB output: each round adds 2 MiB to what every subscriber is owed.
const output = "x".repeat(MiB / 16);
const copies = Array.from({ length: 32 }, (_, n) => `copy${n}: output`).join(" ");
const updates = (name) =>
  `subscription ${name}($id: ID!) { scorecardUpdates(id: $id) { results { settled ${copies} } } }`;
const page = `query ($id: ID!) { scorecard(id: $id) { results(first: 1) { nodes { ${copies} } } } }`;

/** Loaded into the server, which then answers SIGUSR2 with the bytes that it cannot free. */
const scales = `import { isMainThread } from "node:worker_threads";
let weighings = 0;
if (isMainThread) process.on("SIGUSR2", () => {
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  console.error("Weighing " + ++weighings + ": " + (heapUsed + external) + " bytes");
});`;

test("subscribers that stop reading do not grow the server's memory", async () => {
  const site = await createInstallation();
  onTestFinished(site.close);
  site.folder.write({ "scales.mjs": scales });
  const { api, url, signal, waitFor } = await site.serve([], {
    NODE_OPTIONS: `--expose-gc --import=${pathToFileURL(`${site.folder.path}/scales.mjs`)}`,
  });
  async function weigh(number) {
    signal("SIGUSR2");
    return Number((await waitFor(new RegExp(`Weighing ${number}: (\\d+) bytes`)))[1]);
  }

  const cases = Array.from({ length: rounds }, (_, n) => ({ id: `${n}`, task: `t${n}` }));
  const { evalStart } = await api.query(
    `mutation ($bundle: JSON!, $run: ScorecardStartInput!) {
       evalStart(bundle: $bundle, runs: [$run]) { ... on EvalStarted { scorecards { id } } }
     }`,
    {
      bundle: { datasets: [{ id: "d", cases }] },
      run: { dataset: "d", open: true, graders: [{ id: "answer-match" }] },
    },
  );
  const variables = evalStart.scorecards[0];

  // Each has a query of its own, so that none shares its answers.
  const headers = { authorization: `Bearer ${api.key}` };
  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws", {
    headers,
  }).on("error", () => {});
  const ask = (id, query) =>
    socket.send(JSON.stringify({ id, type: "subscribe", payload: { query, variables } }));
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "connection_init" }));
  await once(socket, "message");
  socket.pause();
  ask("updates", updates("OverWebSocket"));
  const sse = request(`${url}/graphql`, {
    method: "POST",
    headers: { ...headers, accept: "text/event-stream", "content-type": "application/json" },
  }).on("error", () => {});
  await once(sse.end(JSON.stringify({ query: updates("OverSse"), variables })), "response");
  const leaving = new AbortController();
  const reading = api.events(updates("Reading"), variables, leaving.signal);
  await reading.next();
  await vi.waitFor(async () => {
    expect(await (await api.fetch("/metrics")).text()).toMatch(/^scorecast_subscriptions 3$/m);
  }, 30_000);

  async function score(some) {
    for (const { id: caseId } of some) {
      await api.query(
        "mutation ($id: ID!, $outputs: [RecordedOutputInput!]!) { scorecardOutputsAdd(id: $id, outputs: $outputs) { __typename } }",
        { ...variables, outputs: [{ caseId, output }] },
      );
      for (let settled = false; !settled; ) {
        const { results } = (await reading.next()).value.data.scorecardUpdates;
        settled = results.some((result) => result.settled);
      }
      // A client that has stopped reading may still be asking.
      ask(caseId, page);
    }
  }
  // The first half fills the kernel's buffers.
  await score(cases.slice(0, rounds / 2));
  const before = await weigh(1);
  await score(cases.slice(rounds / 2));
  const growth = (await weigh(2)) - before;
  leaving.abort();
  sse.destroy();
  socket.terminate();

  // A queue for any one of the three streams would have grown by 16 MiB.
  expect(growth / MiB).toBeLessThan(5);
});
