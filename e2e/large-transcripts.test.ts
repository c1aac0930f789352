import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import WebSocket from "ws";
import type { Api } from "./support/api.ts";
import { watchHealth } from "./support/health.ts";
import { createInstallation } from "./support/installation.ts";

// The server's heap is smaller than what it is asked to handle at once.
const MiB = 2 ** 20;
const count = 70;
const ids = Array.from({ length: count }, (_, n) => `${n}`);
const output = "o".repeat(MiB);
const trace = [{ type: "message", role: "user", content: "t".repeat(MiB) }];

// The young generation counts towards the limit, and its size differs between versions of Node.
const heap = "--max-old-space-size=128 --max-semi-space-size=16";

let site: Awaited<ReturnType<typeof createInstallation>>;
let api: Api;
let id: string;
let printed: { stderr: string };
let stopWatching: () => Promise<number>;

const post = (path, body, headers = {}) =>
  api.fetch(path, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", ...headers },
  });

beforeAll(async () => {
  site = await createInstallation();
  ({ api, output: printed } = await site.serve([], { NODE_OPTIONS: heap }));
  const rows = ids.map((id) => {
    const task = Number(id) < 12 ? "q".repeat(MiB) : "q";
    const row = JSON.stringify({ id, task, expected: "e", output, trace });
    return gzipSync(`{"weight": 1.0, ${row.slice(1)}\n`, { level: 1 });
  });
  const upload = await (
    await post("/api/uploads?filename=t.jsonl.gz&as=both", Buffer.concat(rows))
  ).json();
  expect(upload.caseCount).toBe(count);
  await post("/api/datasets", JSON.stringify({ id: "d", upload: upload.id }));
  const run = {
    dataset: "d",
    outputsUpload: upload.id,
    graders: [{ id: "steps", config: { max: 0 } }],
  };
  ({ id } = await api.client.run(run));
}, 600_000);
afterAll(() => site.close());
beforeEach(() => {
  stopWatching = watchHealth(api.url);
});
afterEach(() => stopWatching().catch(() => Promise.reject(new Error(printed.stderr))));

async function readPages(query: string, pageOf, variables = {}) {
  const pages = [];
  for (let after = null; ; ) {
    const { nodes, pageInfo } = pageOf(await api.query(query, { ...variables, after }));
    pages.push(nodes);
    if (!pageInfo.hasNextPage) return pages;
    after = pageInfo.endCursor;
  }
}
const pageInfo = "pageInfo { hasNextPage endCursor }";

test("every report is written", async () => {
  const env = { SCORECAST_URL: api.url, SCORECAST_API_KEY: api.key };
  await site.run(["show", id, "--junit", "j.xml", "--cases", "c.jsonl"], env);
  const read = (name) => readFileSync(join(site.folder.path, name), "utf8");
  expect(read("j.xml").match(/<testcase /g)).toHaveLength(count);
  const cases = read("c.jsonl").trim().split("\n");
  expect(cases.map((line) => JSON.parse(line).output === output)).toEqual(ids.map(() => true));
});

test("pages of results end early, and lose no row", async () => {
  const pages = await readPages(
    `query ($id: ID!, $after: String) { scorecard(id: $id) {
       results(first: 500, after: $after) { nodes { caseId trace } ...Rest } } }
     fragment Rest on CaseResultConnection { ${pageInfo} }`,
    (data) => data.scorecard.results,
    { id },
  );
  expect(pages.flat().map(({ caseId }) => caseId)).toEqual(ids);
  expect(pages.flat().every((row) => row.trace[0].content === trace[0].content)).toBe(true);
  expect(pages[0]).toHaveLength(7);
});

test("so do pages of cases, pairs and traces", async () => {
  const cases = await readPages(
    `query ($after: String) { registryVersion(kind: DATASET, ref: "d") { ... on DatasetVersion {
       cases(first: 500, after: $after) { nodes { caseId spec } ${pageInfo} } } } }`,
    (data) => data.registryVersion.cases,
  );
  expect(cases.length).toBeGreaterThan(1);
  expect(cases.flat().map(({ spec }) => spec.id)).toEqual(ids);
  expect(cases[0][0].spec.metadata).toEqual({ weight: 1 });

  const { scorecardComparison } = await api.query(
    `query ($id: ID!) { scorecardComparison(baselineId: $id, candidateId: $id) {
       pairs(first: 500) { nodes { baseline { output } candidate { output } } ${pageInfo} } } }`,
    { id },
  );
  expect(scorecardComparison.pairs.pageInfo.hasNextPage).toBe(true);
  expect(scorecardComparison.pairs.nodes).toHaveLength(3);

  const attributes = [{ key: "output.value", value: { stringValue: output } }];
  const spans = ids
    .slice(1, 11)
    .map((n) => ({ traceId: n.padStart(32, "0"), spanId: "1".repeat(16), attributes }));
  const body = gzipSync(JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
  expect((await post("/v1/traces", body, { "content-encoding": "gzip" })).status).toBe(200);
  const traces = await readPages(
    `query ($after: String) { traces(after: $after) { nodes { output } ${pageInfo} } }`,
    (data) => data.traces,
  );
  expect(traces.map((page) => page.filter((row) => row.output === output).length)).toEqual([7, 3]);
});

test.each([
  ["a page without pageInfo", "results(first: 500) { nodes { output } }"],
  [
    "one text under many names",
    `result(caseId: "1") { ${ids.map((n) => `o${n}: output`).join(" ")} }`,
  ],
])("%s is refused, not cut short", async (_name, selection) => {
  const { data, errors } = await api.ask(`{ scorecard(id: "${id}") { ${selection} } }`);
  expect(data).toBeUndefined();
  expect(errors).toMatchObject([{ message: expect.stringMatching(/64 MiB.*pageInfo/) }]);
});

test("a subscriber to the outputs gets each once, and may resume from any cursor", async () => {
  const socket = api.socket();
  const follow = (after) =>
    socket.iterate({
      query: `subscription ($id: ID!, $after: String) {
        scorecardUpdates(id: $id, after: $after) { cursor final results { caseId output } } }`,
      variables: { id, after },
    });
  const updates = [];
  for await (const { data } of follow(null)) {
    const { results, ...update } = data.scorecardUpdates;
    expect(results.every((result) => result.output === output)).toBe(true);
    updates.push({ ...update, caseIds: results.map(({ caseId }) => caseId) });
  }
  expect(updates.flatMap(({ caseIds }) => caseIds).sort()).toEqual(ids.toSorted());
  expect(updates.findIndex(({ final }) => final)).toBe(updates.length - 1);

  const resumed = [];
  for await (const { data } of follow(updates.at(-3).cursor))
    resumed.push(...data.scorecardUpdates.results.map(({ caseId }) => caseId));
  expect(resumed).toEqual(updates.slice(-2).flatMap(({ caseIds }) => caseIds));
  await socket.dispose();
});

test("large requests that come at once take turns, over any interface", async () => {
  const description = "d".repeat(8 * MiB - 1000);
  const query = "query ($bundle: JSON!) { bundleValidate(bundle: $bundle) { valid } }";
  const variables = { bundle: { datasets: [{ id: "x", cases: [{ task: "t" }], description }] } };
  const five = (send) => Promise.all(Array.from({ length: 5 }, send));
  // Connected first, as a socket has only ten seconds to greet.
  const connected = await five(async () => {
    const socket = api.socket();
    await socket.iterate({ query: "subscription { scorecardsChanged { id } }" }).next();
    return socket;
  });
  const overSocket = async (socket) => {
    const { value } = await socket.iterate({ query, variables }).next();
    await socket.dispose();
    return value.data;
  };
  const overMcp = async () => {
    const call = { jsonrpc: "2.0", id: 1, method: "ping", params: { description } };
    const accept = "application/json, text/event-stream";
    return (await post("/mcp", JSON.stringify(call), { accept })).json();
  };
  const [http, sockets, mcp] = await Promise.all([
    five(() => api.query(query, variables)),
    Promise.all(connected.map(overSocket)),
    five(overMcp),
  ]);
  for (const answer of [...http, ...sockets])
    expect(answer).toHaveProperty("bundleValidate.valid", true);
  for (const answer of mcp) expect(answer).toMatchObject({ id: 1, result: {} });
});

/** Takes more than half of the server's room, so it would wait for ever behind a turn that was kept. */
const largePing = { jsonrpc: "2.0", id: 1, method: "ping", params: { text: "t".repeat(8 * MiB) } };
const toMcp = (message, signal?: AbortSignal) =>
  api.fetch("/mcp", {
    method: "POST",
    body: JSON.stringify(message),
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    signal,
  });

test.each(["€", "\\u20ac"])(
  "a request is weighed as it will be held: one %s doubles it",
  async (sign) => {
    const send = async (path, description) => {
      const query = "query ($bundle: JSON!) { bundleValidate(bundle: $bundle) { valid } }";
      const bundle = { datasets: [{ id: "x", cases: [{ task: "t" }], description }] };
      const body = JSON.stringify({ query, variables: { bundle } }).replace("€", sign);
      const response = await post(path, body);
      return `${response.status} ${await response.text()}`;
    };
    for (const path of ["/graphql", "/api/datasets", "/mcp", "/v1/traces"])
      expect(await send(path, "€".padEnd(8 * MiB, "d"))).toMatch(
        /^413 .*takes 17 MiB.*larger heap/,
      );
    expect(await send("/graphql", "€".padEnd(4 * MiB, "d"))).toMatch(/^200 .*"valid":true/);
    // These take three bytes each on the way, and two in memory.
    expect(await send("/graphql", "質".repeat(2.5 * MiB))).toMatch(/^200 .*"valid":true/);
  },
);

test("an MCP call that is given up ends its turn", async () => {
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  await expect(toMcp([largePing, cancel], AbortSignal.timeout(1000))).rejects.toThrow();
  expect(await (await toMcp(largePing)).json()).toMatchObject({ id: 1, result: {} });
});

test("weeks of pings and pongs take no turn", async () => {
  const sockets = [1, 2].map(async () => {
    const socket = new WebSocket(
      `${api.url.replace("http", "ws")}/graphql`,
      "graphql-transport-ws",
      {
        headers: { authorization: `Bearer ${api.key}` },
      },
    );
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "connection_init" }));
    await once(socket, "message");
    for (let n = 0; n < 3000; n++) socket.pong("p".repeat(120));
    socket.ping();
    await once(socket, "pong");
    return socket;
  });
  const open = await Promise.all(sockets);
  expect(await (await toMcp(largePing)).json()).toMatchObject({ id: 1, result: {} });
  for (const socket of open) socket.close();
});

test("a request of very many small values is refused before it is parsed", async () => {
  const values = `[${"{},".repeat(2_600_000)}{}]`;
  for (const path of ["/graphql", "/api/rubrics", "/v1/traces"])
    expect(await (await post(path, values)).text()).toContain("5,000,000 values");
});

test("a subscription may not keep a large request", async () => {
  const query = "subscription { scorecardsChanged { id } }";
  const { value } = await api.events(query, { output }).next();
  expect(value.errors[0].message).toContain("256 KiB");
});

const preview = async (filename, body) =>
  (await post(`/api/uploads?filename=${filename}&as=both&preview=true`, body)).json();

test("a file that is parsed whole cannot take the server's memory", async () => {
  const { error } = await preview("t.yaml", `[${"[],".repeat(300_000)}]`);
  expect(error.message).toMatch(/^t.yaml: .*more memory than the server has.*JSON Lines/);
});

test("such a file gives the rows and the refusals that any other does", async () => {
  const rows = Array.from({ length: 1100 }, (_, n) => ({ task: `${n}`.repeat(99), output: "o" }));
  const lines = [...rows, { task: "last", output: "o", late: 1 }].map((row) => JSON.stringify(row));
  const yaml = lines.map((line) => `- ${line}\n`).join("");
  const plain = await preview("t.jsonl", lines.join("\n"));
  expect(plain).toMatchObject({ caseCount: 1101, columns: ["task", "output", "late"] });
  expect(JSON.stringify(await preview("t.yaml", yaml))).toBe(
    JSON.stringify(plain).replaceAll("t.jsonl", "t.yaml"),
  );
  expect((await preview("t.yaml", `${yaml}- a: b: c\n`)).error).toMatchObject({
    kind: "InvalidSpec",
    message: expect.stringContaining("t.yaml, line 1102"),
  });
  const labels = gzipSync("- { case: '1', label: pass }\n- { case: '2' }\n");
  const path = `/api/scorecards/${id}/labels?filename=l.yaml.gz&metric=steps`;
  expect(await (await post(path, labels)).json()).toMatchObject({
    count: 1,
    warnings: [expect.stringContaining("no label")],
  });
});
