import { kinds } from "@scorecast/engine";
import { openEmbedded } from "@scorecast/store";
import pg from "pg";
import { expect, vi } from "vitest";
import type { DatabaseKind } from "../../tools/testing/databases.ts";
import type { Api } from "../support/api.ts";
import { startServer } from "../support/start-server.ts";

// All that the owner has is called "prize" and holds this word, which no request of the walk does.
export const mark = "confidential";
const description = mark;
export const traceId = "ab".repeat(16);
const bundle = {
  datasets: [{ id: "prize", description, cases: [{ id: "prize", task: mark, expected: mark }] }],
  rubrics: [{ id: "prize", description, text: mark }],
  models: [{ id: "prize", description, provider: "openai", model: mark }],
  harnesses: [{ id: "prize", description, kind: "model", model: "prize" }],
  judges: [{ id: "prize", description, kind: "model", model: "prize", rubric: { id: "prize" } }],
  monitors: [{ id: "prize", description, graders: [{ id: "latency" }] }],
};

export let server: Awaited<ReturnType<typeof startServer>>;
let embedded: Awaited<ReturnType<typeof openEmbedded>> | undefined;
let db: pg.Client;
export let owner: Api;
export let viewer: Api;
export let member: Api;
export let outsider: Api;
export let ids: {
  scorecard: string;
  open: string;
  key: string;
  result: string;
  versions: string[];
};
export let before: unknown;

const start = `mutation ($input: ScorecardStartInput!) {
  scorecardStart(input: $input) { ... on ScorecardStarted { scorecard { id } } } }`;
export const run = { name: mark, dataset: "prize", graders: [{ id: "answer-match" }] };

/** Every row of the owner's workspace, in whatever tables there are. Anyone may sign in. */
export async function ownersRows() {
  const { rows: tables } = await db.query(
    `select table_name as name from information_schema.columns
     where column_name = 'workspace_id' and table_name not in ('sessions', 'score_searches') order by 1`,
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

/** A workspace that has one of everything, its keys, and the admin of another. */
export async function setUp(database: DatabaseKind) {
  server = await startServer({}, {}, database);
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
  await owner.query(`mutation { labelsSet(input: {scorecardId: "${scorecard}", metric: "answer-match",
    author: "${mark}", labels: [{caseId: "prize", label: "pass"}]}) { __typename } }`);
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
  const versions = made.bundleApply.versions.map(({ id }: { id: string }) => id);
  ids = {
    scorecard,
    open: await started({ open: true }),
    key: made.keyCreate.key.id,
    result,
    versions,
  };

  const { databaseUrl, dataDir } = server.settings;
  embedded = databaseUrl ? undefined : await openEmbedded(dataDir);
  db = new pg.Client(embedded?.connection ?? databaseUrl);
  await db.connect();
  before = await ownersRows();
}

export async function tearDown() {
  await db.end();
  await embedded?.close();
  await server.close();
}
