import { kinds } from "@scorecast/engine";
import { schema } from "@scorecast/graphql";
import { openEmbedded } from "@scorecast/store";
import type { GraphQLObjectType, GraphQLUnionType } from "graphql";
import pg from "pg";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { restRoutes } from "../../apps/server/src/rest/handle-rest.ts";
import type { Api } from "../support/api.ts";
import { startServer } from "../support/start-server.ts";
import { mcpClient } from "./mcp-client.ts";
import { operationFor, selectAll, type Targets } from "./walk-schema.ts";

// All that the owner has is called "prize" and holds this word, which no request of the walk does.
const mark = "confidential";
const description = mark;
const traceId = "ab".repeat(16);
const bundle = {
  datasets: [{ id: "prize", description, cases: [{ id: "prize", task: mark, expected: mark }] }],
  rubrics: [{ id: "prize", description, text: mark }],
  models: [{ id: "prize", description, provider: "openai", model: mark }],
  harnesses: [{ id: "prize", description, kind: "model", model: "prize" }],
  judges: [{ id: "prize", description, kind: "model", model: "prize", rubric: { id: "prize" } }],
};

let server: Awaited<ReturnType<typeof startServer>>;
let embedded: Awaited<ReturnType<typeof openEmbedded>>;
let db: pg.Client;
let owner: Api;
let viewer: Api;
let member: Api;
let outsider: Api;
let ids: { scorecard: string; open: string; key: string; result: string; versions: string[] };
let before: unknown;

const start = `mutation ($input: ScorecardStartInput!) {
  scorecardStart(input: $input) { ... on ScorecardStarted { scorecard { id } } } }`;
const run = { name: mark, dataset: "prize", graders: [{ id: "answer-match" }] };

/** Every row of the owner's workspace, in whatever tables there are. Anyone may sign in. */
async function ownersRows() {
  const { rows: tables } = await db.query(
    `select table_name as name from information_schema.columns
     where column_name = 'workspace_id' and table_name <> 'sessions' order by 1`,
  );
  const rows = [(await db.query("select * from workspaces where id = 'owner'")).rows];
  for (const { name } of tables) {
    rows.push(
      (await db.query(`select t::text from ${name} t where workspace_id = 'owner' order by 1`))
        .rows,
    );
  }
  return rows;
}

beforeAll(async () => {
  server = await startServer();
  for (const id of ["owner", "outsider"])
    await server.api.query(`mutation { workspaceCreate(id: "${id}") { __typename } }`);
  owner = await server.newKey("ADMIN", "owner");
  member = await server.newKey("MEMBER", "owner");
  viewer = await server.newKey("VIEWER", "owner");
  outsider = await server.newKey("ADMIN", "outsider");

  const made = await owner.query(
    `mutation ($bundle: JSON!) {
       bundleApply(bundle: $bundle) { ... on BundleApplied { versions { id } } }
       ${kinds.map((kind) => `${kind}: versionTagMove(input: {kind: ${kind.toUpperCase()}, ref: "prize", tag: "prize"}) { __typename }`)}
       secretSet(name: "prize", value: "never-read-back", origins: ["https://${mark}.example.com"]) { __typename }
       keyCreate(name: "${mark}", role: VIEWER) { ... on KeyCreated { key { id } } }
       workspaceUpdate(defaultJudgeModel: "${mark}") { __typename }
     }`,
    { bundle },
  );
  const started = async (input: object) =>
    (await owner.query(start, { input: { ...run, ...input } })).scorecardStart.scorecard.id;
  const scorecard = await started({ outputs: [{ caseId: "prize", output: "wrong" }] });
  const result = await vi.waitFor(async () => {
    const read = await owner.query(
      `{ scorecard(id: "${scorecard}") { status results { nodes { id } } } }`,
    );
    expect(read.scorecard.status).toBe("COMPLETED");
    return read.scorecard.results.nodes[0].id;
  }, 30_000);
  const span = {
    traceId,
    spanId: "cd".repeat(8),
    name: mark,
    startTimeUnixNano: "1",
    endTimeUnixNano: "2",
  };
  await owner.fetch("/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }),
  });
  const versions = made.bundleApply.versions.map(({ id }) => id);
  ids = {
    scorecard,
    open: await started({ open: true }),
    key: made.keyCreate.key.id,
    result,
    versions,
  };

  embedded = await openEmbedded(server.settings.dataDir);
  db = new pg.Client(embedded.connection);
  await db.connect();
  before = await ownersRows();
});

afterAll(async () => {
  await db.end();
  await embedded.close();
  await server.close();
});

const targets = (ID: string): Targets => ({
  ID,
  String: "prize",
  version: "1.0.0",
  ref: "prize@1.0.0",
  from: "prize",
  to: "prize",
  metric: "answer-match",
  label: "pass",
  judge: "prize",
  caseId: "prize",
  output: "prize",
});

function fieldsOf(type: GraphQLObjectType | null | undefined) {
  return Object.values(type?.getFields() ?? {}).filter(({ name }) => !name.startsWith("_"));
}

/** Each root field's answers, aimed at each of the owner's ids. */
async function walk(api: Api, root: "query" | "mutation", only = (_name: string) => true) {
  const answers = new Map<string, string>();
  for (const field of fieldsOf(
    root === "query" ? schema.getQueryType() : schema.getMutationType(),
  )) {
    if (!only(field.name)) continue;
    const aimed = [ids.scorecard, ids.open, ids.key, traceId].map((id) =>
      JSON.stringify(operationFor(schema, root, field, targets(id))),
    );
    for (const operation of new Set(aimed)) {
      const { query, variables } = JSON.parse(operation);
      const answer = await api.ask(query, variables);
      // The field itself was reached, and nothing broke.
      expect(answer, `${field.name}: ${JSON.stringify(answer)}`).toHaveProperty("data");
      expect(JSON.stringify(answer), field.name).not.toMatch(/"Internal"|never-read-back/);
      answers.set(field.name, `${answers.get(field.name) ?? ""}${JSON.stringify(answer)}`);
    }
  }
  return answers;
}

const holding = (answers: Map<string, string>, text: string) =>
  [...answers].filter(([, answer]) => answer.includes(text)).map(([name]) => name);
const lacking = (answers: Map<string, string>, text: string) =>
  [...answers.keys()].filter((name) => !holding(answers, text).includes(name));

test("queries show the owner's data to the owner's viewer, and none of it to another workspace", async () => {
  const seen = await walk(viewer, "query");
  expect(holding(seen, mark)).toEqual(
    expect.arrayContaining([
      "registryVersion",
      "registryEntries",
      "registryDiff",
      "judgeVersion",
      "scorecard",
      "scorecards",
      "viewer",
    ]),
  );
  expect(holding(seen, "Forbidden")).toEqual(
    expect.arrayContaining(["keys", "secrets", "workspaces"]),
  );
  expect(
    holding(await walk(owner, "query", (name) => ["keys", "secrets"].includes(name)), mark),
  ).toHaveLength(2);
  expect(holding(await walk(outsider, "query"), mark)).toEqual([]);
});

test("entities resolve only in their own workspace", async () => {
  const union = schema.getType("_Entity") as GraphQLUnionType;
  const query = `query ($keys: [_Any!]!) { _entities(representations: $keys) ${selectAll(schema, union, 0)} }`;
  for (const { name: __typename } of union.getTypes()) {
    const keys = [ids.scorecard, ids.result, traceId, ...ids.versions].map((id) => ({
      __typename,
      id,
    }));
    expect(
      (await viewer.query(query, { keys }))._entities.filter(Boolean),
      __typename,
    ).toHaveLength(1);
    expect((await outsider.query(query, { keys }))._entities.filter(Boolean), __typename).toEqual(
      [],
    );
  }
  const posing = { __typename: "RegistryVersion", kind: "rubric", id: ids.versions[1] };
  expect(JSON.stringify(await outsider.ask(query, { keys: [posing] }))).not.toContain(mark);
});

test("a viewer may use no mutation but signing in, and a member none of an admin's", async () => {
  expect(lacking(await walk(viewer, "mutation"), "Forbidden")).toEqual(["signInTokenCreate"]);
  const admins = await walk(member, "mutation", (name) =>
    /^(key|secret|workspace)|rotect$/.test(name),
  );
  expect(admins.size).toBeGreaterThanOrEqual(6);
  expect(lacking(admins, "Forbidden")).toEqual([]);
  expect(await ownersRows()).toEqual(before);
});

test("REST shows another workspace nothing, and lets neither it nor a viewer change anything", async () => {
  for (const { pattern } of restRoutes) {
    const [method = "", template = ""] = pattern.split(" ");
    const id = template.startsWith("/scorecards") ? ids.scorecard : "prize";
    const query = template.endsWith("/diff") ? "?from=1&to=1" : "";
    const path = `/api${template.replace(":id", id).replace(":version", "1.0.0").replace(":tag", "prize")}${query}`;
    const body =
      method === "GET"
        ? undefined
        : JSON.stringify(template.endsWith("/tags") ? { tags: [] } : { version: "1.0.0" });

    const reads = method === "GET" || template.endsWith("/validate");
    const own = await viewer.fetch(path, { method, body });
    expect(own.status, `${pattern}: ${await own.text()}`).toBe(reads ? 200 : 403);
    const other = await outsider.fetch(path, { method, body });
    expect(await other.text(), pattern).not.toContain(mark);
    if (template.includes(":id")) expect(other.status, pattern).toBe(404);
    expect((await fetch(server.url + path, { method, body })).status, pattern).toBe(401);
  }
  const headers = { "x-scorecast-workspace": "owner" };
  expect((await outsider.fetch("/api/rubrics/prize", { headers })).status).toBe(403);
  expect((await server.api.fetch("/api/rubrics/prize", { headers })).status).toBe(200);
  expect(await ownersRows()).toEqual(before);
});

test("nor does MCP", async () => {
  const [asViewer, asOutsider] = [await mcpClient(viewer), await mcpClient(outsider)];
  const { tools } = await asOutsider.client.listTools();
  const offered = (await asViewer.client.listTools()).tools.map(({ name }) => name);
  for (const { name, inputSchema } of tools) {
    const known = {
      id: /scorecard|cases/.test(name) ? ids.scorecard : "prize",
      version: "1",
      from: "1",
      to: "1",
      tags: [],
      metric: "answer-match",
    };
    const aim = (key: string) => known[key] ?? (key.endsWith("Id") ? ids.scorecard : "prize");
    const input = Object.fromEntries((inputSchema.required ?? []).map((key) => [key, aim(key)]));
    const reads = /^(get|list|diff|compare|validate)_/.test(name);
    expect(offered.includes(name), name).toBe(reads);
    expect((await asViewer.call(name, input)).error?.kind, name).toBe(
      reads ? undefined : "Forbidden",
    );
    // What it registers is its own, and would hide a leak from the tools that come later.
    const theirs = await asOutsider.call(
      name,
      name.startsWith("create_") ? { ...input, id: "own" } : input,
    );
    expect(JSON.stringify(theirs), name).not.toContain(mark);
    if (inputSchema.required?.length && !/^(create|validate)_/.test(name))
      expect(theirs.error?.kind, name).toBe("EntryNotFound");
  }
  expect(await ownersRows()).toEqual(before);
});

test("another workspace's mutations read and change nothing of the owner's", async () => {
  const registers = (name: string) => name.endsWith("Register");
  expect(holding(await walk(outsider, "mutation", (name) => !registers(name)), mark)).toEqual([]);
  expect(holding(await walk(outsider, "mutation", registers), mark)).toEqual([]);
  const key = await outsider.ask(
    'mutation { keyCreate(name: "k", role: ADMIN, workspace: "owner") { __typename } }',
  );
  expect(key.errors[0].extensions.kind).toBe("Forbidden");
  expect(await ownersRows()).toEqual(before);
});

test("another workspace cannot name the owner's versions, uploads or scorecards in a run of its own", async () => {
  const post = (api: Api, path: string, body: string) => api.fetch(path, { method: "POST", body });
  const upload = await post(
    owner,
    "/api/uploads?filename=o.csv&as=outputs",
    `id,output\n1,${mark}`,
  );
  await post(outsider, "/api/datasets", '{"id": "mine", "cases": [{"task": "t"}]}');
  const outcome = async (input: object) => {
    const query =
      "mutation ($input: ScorecardStartInput!) { scorecardStart(input: $input) { __typename } }";
    return (
      await outsider.query(query, { input: { ...run, name: "mine", dataset: "mine", ...input } })
    ).scorecardStart.__typename;
  };
  const outputs = [{ caseId: "1", output: "o" }];
  expect(await outcome({ outputs })).toBe("ScorecardStarted");
  for (const input of [
    { outputs, pins: ids.versions },
    { outputs, gate: { baseline: ids.scorecard } },
    { outputsUpload: JSON.parse(await upload.text()).id },
  ]) {
    expect(await outcome(input)).toBe("EntryNotFound");
  }
});

test("subscriptions bring another workspace nothing", async () => {
  const stop = new AbortController();
  const listen = (api: Api) =>
    fieldsOf(schema.getSubscriptionType()).map((field) => {
      const { query, variables } = operationFor(schema, "subscription", field, targets(ids.open));
      const heard = { name: field.name, text: "" };
      const gather = async () => {
        for await (const event of api.events(query, variables, stop.signal))
          heard.text += JSON.stringify(event);
      };
      gather().catch(() => {});
      return heard;
    });
  const [own, others] = [listen(viewer), listen(outsider)];

  // The outsider's own change comes after the owner's, so by then a leak would have arrived.
  let round = 0;
  await vi.waitFor(async () => {
    round += 1;
    for (const [api, id] of [
      [owner, mark],
      [outsider, "theirs"],
    ] as const) {
      await api.fetch("/api/rubrics", {
        method: "POST",
        body: JSON.stringify({ id, text: `${round}` }),
      });
    }
    expect(own.filter(({ text }) => !text.includes(mark))).toEqual([]);
    expect(others.filter(({ text }) => text === "")).toEqual([]);
    expect(others.find(({ name }) => name === "registryChanged")?.text).toMatch(/theirs.*theirs/);
  }, 30_000);
  stop.abort();
  expect(others.filter(({ text }) => text.includes(mark))).toEqual([]);
});
