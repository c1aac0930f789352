import { kinds } from "@scorecast/engine";
import { openEmbedded } from "@scorecast/store";
import pg from "pg";
import { expect, vi } from "vitest";
import type { DatabaseKind } from "../../tools/testing/databases.ts";
import { startReceiver } from "../../tools/testing/webhook-receiver.ts";
import { signInAs, startProvider } from "../people/provider.ts";
import { type Api, apiOf } from "../support/api.ts";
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
let provider: Awaited<ReturnType<typeof startProvider>>;
let receiver: Awaited<ReturnType<typeof startReceiver>>;
export let owner: Api;
export let viewer: Api;
export let member: Api;
export let outsider: Api;
export let ids: {
  scorecard: string;
  open: string;
  key: string;
  result: string;
  /** Whatever else a field may be aimed at. */
  others: string[];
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

/** Someone who has signed in, as a member by their address. */
async function newPerson(role: string, workspace: string): Promise<Api> {
  const account = `${workspace}-${role}`;
  await server.api.query(`mutation {
    memberSet(kind: EMAIL, name: "${account}@example.com", role: ${role}, workspace: "${workspace}") { __typename } }`);
  return apiOf(server.url, await signInAs(server.url, account));
}

/** A webhook and its one delivery, which has been sent, so that their rows are at rest. */
async function newWebhook(): Promise<string[]> {
  const { webhookCreate } = await owner.query(`mutation {
    webhookCreate(url: "${receiver.url}/${mark}", events: ["scorecard.paused"]) { ... on WebhookCreated { webhook { id } } } }`);
  const { id } = webhookCreate.webhook;
  const { webhookTest } = await owner.query(
    `mutation { webhookTest(id: "${id}") { ... on WebhookDelivery { id } } }`,
  );
  return [id, webhookTest.id];
}

/** A workspace that has one of everything, those who use it, and the admin of another. */
export async function setUp(database: DatabaseKind, actors: "keys" | "people") {
  [provider, receiver] = await Promise.all([startProvider(), startReceiver()]);
  server = await startServer(
    { ...provider.env, SCORECAST_ALLOW_HOSTS: receiver.host },
    {},
    database,
  );
  provider.serve(server.url);
  const newActor = actors === "keys" ? server.newKey : newPerson;
  for (const id of ["owner", "outsider"])
    await server.api.query(`mutation { workspaceCreate(id: "${id}") { __typename } }`);
  owner = await newActor("ADMIN", "owner");
  member = await newActor("MEMBER", "owner");
  viewer = await newActor("VIEWER", "owner");
  outsider = await newActor("ADMIN", "outsider");

  const made = await owner.query(
    `mutation ($bundle: JSON!) {
       bundleApply(bundle: $bundle) { ... on BundleApplied { versions { id } } }
       ${kinds.map((kind) => `${kind}: versionTagMove(input: {kind: ${kind.toUpperCase()}, ref: "prize", tag: "prize"}) { __typename }`)}
       monitorStart(ref: "prize") { __typename }
       monitorStop(id: "prize") { __typename }
       datasetDraftEdit(name: "prize", case: {id: "drafted", task: "${mark}"}) { __typename }
       secretSet(name: "prize", value: "never-read-back", origins: ["https://${mark}.example.com"]) { __typename }
       keyCreate(name: "${mark}", role: VIEWER) { ... on KeyCreated { key { id } } }
       prize: memberSet(kind: GROUP, name: "prize", role: VIEWER) { __typename }
       memberSet(kind: GROUP, name: "${mark}", role: VIEWER) { __typename }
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
  for (const question of ["overall", mark])
    await owner.query(`mutation { labelsSet(input: {scorecardId: "${scorecard}", metric: "answer-match",
    question: "${question}", author: "${mark}", labels: [{caseId: "prize", label: "pass"}]}) { __typename } }`);
  const { labelChanges } = await owner.query("{ labelChanges { nodes { id } } }");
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
    others: [...(await newWebhook()), labelChanges.nodes[0].id],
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
  await receiver.down();
  provider.close();
}
