import { afterAll, beforeAll, expect, test } from "vitest";
import { startModelServer } from "../../tools/model-server/index.ts";
import { answered, times } from "../../tools/testing/otlp-traces.ts";
import { apiOf } from "../support/api.ts";
import { sendTraces, startMonitors } from "../support/monitors.ts";
import { startServer } from "../support/start-server.ts";
import {
  fileOf,
  fillWorkspace,
  leftEmpty,
  linesOf,
  mutate,
  reach,
  rescore,
  start,
  view,
} from "./workspace.ts";

let server, provider, file, lines, original, empty;
let workspaces = 0;

const exportOf = async (api) =>
  Buffer.from(await (await api.fetch("/api/workspace/export")).arrayBuffer());
const importTo = async (api, body) =>
  (await api.fetch("/api/workspace/import", { method: "POST", body })).json();

async function newWorkspace(on = server) {
  const { adminKey } = await mutate(
    on.api,
    "workspaceCreate",
    ["id", "String", `w${++workspaces}`],
    "... on WorkspaceCreated { adminKey }",
  );
  return apiOf(on.url, adminKey);
}

/** The file with the first row of a table changed. */
function edited(table, change) {
  const at = lines.findIndex((line) => line.startsWith(`{"table":"${table}"`));
  const { columns } = JSON.parse(lines[at]);
  const row = Object.fromEntries(
    JSON.parse(lines[at + 1]).map((value, index) => [columns[index], value]),
  );
  return fileOf(lines.with(at + 1, JSON.stringify(Object.values({ ...row, ...change(row) }))));
}

beforeAll(async () => {
  provider = await startModelServer();
  server = await startServer({ SCORECAST_ALLOW_HOSTS: "127.0.0.1" });
  await fillWorkspace(server.api, provider.openaiBaseUrl);
  original = await view(server.api);
  file = await exportOf(server.api);
  lines = linesOf(file);
  empty = await newWorkspace();
});
afterAll(() => Promise.all([server.close(), provider.close()]));

test("only an admin exports or imports, and no key or secret is in the file", async () => {
  const member = await server.newKey("MEMBER");
  expect((await member.fetch("/api/workspace/export")).status).toBe(403);
  expect((await importTo(member, file)).error.kind).toBe("Forbidden");
  expect(lines.join()).not.toMatch(/never-in-a-file|ciphertext|api_keys/);
  expect(JSON.parse(linesOf(await exportOf(empty)).at(-1))).toEqual({ rows: 0 });
});

test("a copy in the same database gets ids of its own, and stands without the original", async () => {
  const copy = await newWorkspace();
  const { rows, warnings } = await importTo(copy, file);
  expect(Object.keys(rows)).toEqual(
    lines
      .flatMap((line) => /^\{"table":"(\w+)"/.exec(line)?.[1] ?? [])
      .filter((table) => !leftEmpty.test(table)),
  );
  expect(warnings).toEqual([
    expect.stringContaining("TOKEN"),
    expect.stringContaining("new ones (8)"),
  ]);

  const seen = JSON.stringify(await view(copy));
  const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
  expect(seen.replace(uuid, "id")).toBe(JSON.stringify(original).replace(uuid, "id"));
  expect(seen.match(uuid).filter((id) => JSON.stringify(original).includes(id))).toEqual([]);
  const { registryEntry } = await copy.query(
    '{ registryEntry(kind: RUBRIC, name: "correctness") { latest { usedByScorecards { nodes { id } } } } }',
  );
  expect(registryEntry.latest.usedByScorecards.nodes).toHaveLength(2);

  provider.reset();
  await reach(copy, await rescore(copy, { id: JSON.parse(seen).scorecards.nodes[0].id }));
  expect(provider.calls).toBe(0);
  expect((await importTo(copy, file)).error.message).toContain("is not empty");
  expect(await view(server.api)).toEqual(original);
});

const replaced = (from, to) => () => fileOf(lines.map((line) => line.replace(from, to)));
const without = (table) => () => {
  const from = lines.findIndex((line) => line.startsWith(`{"table":"${table}"`));
  const to = lines.findIndex((line, at) => at > from && line.startsWith("{"));
  return fileOf(lines.toSpliced(from, to - from));
};

test.each([
  ["is no export", () => "id,task\n", "not a file from"],
  ["is empty", () => "", "cut short"],
  ["is cut short", () => file.subarray(0, -4), "cut short"],
  [
    "has a wrong checksum",
    () => file.map((byte, at) => (at === file.length - 6 ? ~byte : byte)),
    "changed",
  ],
  ["lacks its end", () => fileOf(lines.slice(0, -1)), "cut short"],
  [
    "lacks a row",
    () =>
      fileOf(
        lines.toSpliced(
          lines.findLastIndex((line) => line.startsWith("[")),
          1,
        ),
      ),
    "should have",
  ],
  ["is of a later format", replaced('"version":1,', '"version":2,'), "format version 2"],
  [
    "names a table that does not move",
    replaced('{"table":"labels"', '{"table":"api_keys"'),
    'the table "api_keys"',
  ],
  [
    "names a workspace for its rows",
    replaced('"columns":["dataset"', '"columns":["workspace_id"'),
    'the column "workspace_id"',
  ],
  ["has cases of an upload that it lacks", without("uploads"), "not in the file"],
  ["has tags on versions that it lacks", without("registry_versions"), "not in the file"],
  ["has results of scorecards that it lacks", without("scorecards"), "not in the file"],
  [
    "has a value of the wrong type",
    () => edited("labels", () => ({ created_at: "soon" })),
    "a row of labels",
  ],
  [
    "has a case that is no case",
    () => edited("cases", () => ({ data: '{"task":1}' })),
    "no valid row of cases",
  ],
  [
    "has a plan that would be refused",
    () => edited("scorecards", ({ plan }) => ({ plan: plan.replace('"openai"', '"nobody"') })),
    "provider",
  ],
])("a file that %s is refused, and nothing of it stays", async (_name, body, words) => {
  expect((await importTo(empty, body())).error).toMatchObject({
    kind: "InvalidSpec",
    message: expect.stringContaining(words),
  });
  expect(linesOf(await exportOf(empty)).at(-1)).toBe('{"rows":0}');
});

test("the database answers others while a file is still arriving, and a sender that leaves stores nothing", async () => {
  const leaving = new AbortController();
  const body = new ReadableStream({ start: (stream) => stream.enqueue(file.subarray(0, -100)) });
  const sending = empty.fetch("/api/workspace/import", {
    method: "POST",
    body,
    duplex: "half",
    signal: leaving.signal,
  });
  expect(await view(server.api)).toEqual(original);
  leaving.abort();
  await expect(sending).rejects.toThrow();
  expect(linesOf(await exportOf(empty)).at(-1)).toBe('{"rows":0}');
});

test("a run under way, on a shared dataset that the target lacks, arrives paused and can be finished", async () => {
  const cases = ["a", "b", "c"].map((id) => ({ id, task: `Task ${id}` }));
  await server.api.fetch("/api/datasets", {
    method: "POST",
    headers: { "x-scorecast-workspace": "_shared" },
    body: JSON.stringify({ id: "common", cases }),
  });
  const source = await newWorkspace();
  await mutate(source, "bundleApply", [
    "bundle",
    "JSON",
    {
      models: [
        { id: "small", provider: "openai", model: "small", baseUrl: provider.openaiBaseUrl },
      ],
      judges: [{ id: "quality", kind: "model", model: "small", rubric: "Is it right?" }],
    },
  ]);
  provider.reset(({ number }) => ({ hang: number === 2 }));
  const outputs = cases.map(({ id }) => ({ caseId: id, output: id }));
  const id = await start(source, {
    dataset: "common",
    outputs,
    judges: ["quality"],
    concurrency: 1,
  });
  await expect.poll(() => provider.calls, { timeout: 60_000 }).toBe(2);
  const underWay = await exportOf(source);
  await mutate(source, "scorecardCancel", ["id", "ID", id]);

  const target = await startServer({ SCORECAST_ALLOW_HOSTS: "127.0.0.1" });
  try {
    provider.reset();
    expect((await importTo(target.api, underWay)).warnings).toEqual([
      expect.stringContaining("paused (1)"),
      expect.stringContaining("dataset common@1.0.0"),
    ]);
    await reach(target.api, id, "PAUSED");
    await mutate(target.api, "scorecardResume", ["id", "ID", id]);
    await reach(target.api, id);
    const [{ results }] = (await view(target.api)).scorecards.nodes;
    expect(results.nodes.map(({ task, verdict }) => [task, verdict])).toEqual(
      cases.map(({ task }) => [task, "PASS"]),
    );
    expect(provider.calls).toBe(2);
  } finally {
    await target.close();
  }
});

test("a monitor comes along with its figures and scores, and is stopped", async () => {
  const [source, copy] = [await newWorkspace(), await newWorkspace()];
  const graders = [{ id: "answer-match", config: { expect: "yes" } }];
  const monitor = { id: "live", graders, settleSec: 0, alert: { minPassRate: 0.9 } };
  await startMonitors(source, { monitors: [monitor] });
  await sendTraces(source, { resourceSpans: times(10, () => answered("no")) });
  const query = `{ monitor(id: "live") {
    started firing { subject } alerts { message } failures { traceId }
    totals { scored verdicts { fail } } window(range: MONTH) { figures { seen } } } }`;
  const read = async (api) => (await api.query(query)).monitor;
  await expect.poll(async () => (await read(source)).totals.scored, { timeout: 30_000 }).toBe(10);
  const before = await read(source);
  expect(before).toMatchObject({ started: true, firing: [{ subject: "QUALITY" }] });

  const { warnings } = await importTo(copy, await exportOf(source));
  expect(warnings).toContainEqual(expect.stringContaining("are stopped (1)"));
  expect(await read(copy)).toEqual({ ...before, started: false, firing: [] });
});
