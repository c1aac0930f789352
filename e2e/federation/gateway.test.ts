import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startScorecast } from "@scorecast/server";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { apiOf } from "../support/api.ts";
import { checkout } from "../support/cli.ts";
import { startServer } from "../support/start-server.ts";

let server, subgraph, example, gatewayUrl, member, judgeVersionId;

const through = ({ key }) => apiOf(gatewayUrl, key);

/** Starts, or restarts on its port, the server behind the gateway. `server` keeps the database. */
async function startSubgraph(settings) {
  const port = subgraph ? Number(new URL(subgraph.url).port) : 0;
  await subgraph?.close();
  subgraph = await startScorecast(
    { ...server.settings, ...settings },
    { http: { host: "127.0.0.1", port, serving: true }, notice() {} },
  );
}

const startExample = (env) =>
  spawn(process.execPath, [join(checkout, "examples/federation/start.js")], {
    env: { SCORECAST_URL: subgraph.url, SCORECAST_API_KEY: server.adminKey, PORT: "0", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });

const addOutput = (id, caseId) =>
  server.api.query(
    'mutation ($id: ID!, $caseId: String!) { scorecardOutputsAdd(id: $id, outputs: [{ caseId: $caseId, output: "1" }]) { __typename } }',
    { id, caseId },
  );

async function serveExample() {
  const child = startExample();
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const [said] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = /http:\/\/[\d.:]+/.exec(said)?.[0];
  expect(url, log).toBeDefined();
  return [child, url];
}

const deleteScorecard = async (id) => {
  await member.query("mutation ($id: ID!) { scorecardCancel(id: $id) { __typename } }", { id });
  await member.query("mutation ($id: ID!) { scorecardDelete(id: $id) { __typename } }", { id });
};

async function openScorecard(name) {
  const { scorecardStart } = await member.query(
    `mutation ($name: String!) {
       scorecardStart(input: { name: $name, dataset: "sums", open: true, graders: [{ id: "answer-match" }] }) {
         ... on ScorecardStarted { scorecard { id } } } }`,
    { name },
  );
  const { id } = scorecardStart.scorecard;
  await member.query(
    "mutation ($name: String!, $id: ID!, $judge: ID) { releaseCreate(version: $name, scorecardId: $id, judgeVersionId: $judge) { version } }",
    { name, id, judge: judgeVersionId },
  );
  return id;
}

beforeAll(async () => {
  server = await startServer({ SCORECAST_SUBSCRIPTIONS_PER_KEY: "2" });
  await startSubgraph();
  [example, gatewayUrl] = await serveExample();
  member = through(await server.newKey("MEMBER"));

  const bundle = {
    datasets: [
      { id: "sums", cases: ["1", "2"].map((id) => ({ id, task: `${id} + 0`, expected: id })) },
    ],
    judges: [{ id: "quality", kind: "model", model: "small", rubric: "Is it right?" }],
  };
  await member.query("mutation ($bundle: JSON!) { bundleApply(bundle: $bundle) { __typename } }", {
    bundle,
  });
  judgeVersionId = (
    await member.query('{ registryEntry(kind: JUDGE, name: "quality") { latest { id } } }')
  ).registryEntry.latest.id;
  await server.api.query('mutation { workspaceCreate(id: "other") { __typename } }');
});
afterAll(async () => {
  example.kill();
  await once(example, "close");
  await subgraph.close();
  await server.close();
});

test("one query spans both subgraphs, and reads each kind of entity in batches", async () => {
  const names = ["1.0", "1.1", "1.2", "1.3", "1.4"];
  for (const name of names) await openScorecard(name);
  const sql = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => sql.mockRestore());
  const { releases } = await member.query(
    "{ releases { version scorecard { name releases { version } } approvedBy { name version } } }",
  );
  expect(releases).toEqual(
    names.toReversed().map((version) => ({
      version,
      scorecard: { name: version, releases: [{ version }] },
      approvedBy: { name: "quality", version: "1.0.0" },
    })),
  );
  const reads = (table) =>
    sql.mock.calls.filter(([query]) => (query.text ?? query).includes(`from "${table}"`)).length;
  // Once for the release service, which asks whether they exist, and once for the gateway.
  expect([reads("scorecards"), reads("registry_versions")]).toEqual([2, 2]);

  const { scorecards } = await member.query(
    '{ scorecards(name: "1.2") { nodes { releases { approvedBy { name } } } } }',
  );
  expect(scorecards.nodes).toEqual([{ releases: [{ approvedBy: { name: "quality" } }] }]);
});

test("each request has its caller's key, never the gateway's", async () => {
  const id = await openScorecard("private");
  const [viewer, stranger] = [
    through(await server.newKey("VIEWER")),
    through(await server.newKey("MEMBER", "other")),
  ];
  const whoAmI = (api) => api.query("{ viewer { role workspace { id } } }");
  expect(
    (await Promise.all([member, viewer, stranger].map(whoAmI))).map(
      ({ viewer }) => `${viewer.role} ${viewer.workspace.id}`,
    ),
  ).toEqual(["MEMBER default", "VIEWER default", "MEMBER other"]);
  expect(
    (await viewer.ask("mutation ($id: ID!) { scorecardCancel(id: $id) { __typename } }", { id }))
      .errors[0].message,
  ).toContain("role member");

  const data = await stranger.query(
    'mutation ($id: ID!) { releaseCreate(version: "theirs", scorecardId: $id) { scorecard { name } } }',
    { id },
  );
  expect(data).toEqual({ releaseCreate: { scorecard: null } });

  for (const query of ["{ viewer { role } }", "{ releases { version } }"]) {
    const { errors } = await through({ key: "wrong" }).ask(query);
    expect(errors[0].message).toMatch(/^This key is unknown/);
  }
});

test("a release outlives its scorecard", async () => {
  await openScorecard("kept");
  await deleteScorecard(await openScorecard("deleted"));
  const { releases } = await member.query(
    "{ releases { version scorecard { name verdicts { pass } } } }",
  );
  expect(releases.slice(0, 2)).toEqual([
    { version: "deleted", scorecard: null },
    { version: "kept", scorecard: { name: "kept", verdicts: { pass: 0 } } },
  ]);
  const { releases: ids } = await member.query("{ releases { scorecard { id } } }");
  expect(ids[0].scorecard).toBeNull();
});

test("a key past its rate is told so, and other keys go on", async () => {
  const [hasty, other] = [through(await server.newKey()), through(await server.newKey())];
  await startSubgraph({ requestsPerSecond: 0.01 });
  onTestFinished(() => startSubgraph());
  const query = "{ viewer { role } }";
  await hasty.query(query);
  expect((await hasty.ask(query)).errors[0].message).toContain("0.01 requests a second");
  await other.query(query);
});

test("the example says what to do about a wrong key", async () => {
  const refused = startExample({ SCORECAST_API_KEY: "wrong" });
  const [said, [code]] = await Promise.all([text(refused.stderr), once(refused, "exit")]);
  expect(code).toBe(2);
  expect(said).toMatch(
    /^The gateway did not start: This key is unknown.*\n.*SCORECAST_API_KEY.*\n$/,
  );
});

const updates = `subscription ($id: ID!) { scorecardUpdates(id: $id) {
  final results { caseId scores { metric pass } } scorecard { releases { version } } } }`;

const transports = {
  WebSocket(api, id) {
    const socket = api.socket();
    onTestFinished(() => socket.dispose());
    return socket.iterate({ query: updates, variables: { id } });
  },
  SSE(api, id) {
    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    return Object.assign(api.events(updates, { id }, leaving.signal), {
      return: async () => leaving.abort(),
    });
  },
};

/** The first answer, whether the transport delivers an error or throws it. */
const firstOf = (answers) =>
  answers.next().then(
    ({ value }) => value,
    (errors) => ({ errors }),
  );

test("a subscription may be the gateway's first request", async () => {
  const id = await openScorecard("first");
  const [fresh, url] = await serveExample();
  onTestFinished(() => fresh.kill());
  const answer = await firstOf(transports.WebSocket(apiOf(url, member.key), id));
  expect(answer).toMatchObject({ data: { scorecardUpdates: { final: false } } });
});

describe.each(Object.entries(transports))("over %s", (name, subscribe) => {
  test("a subscription streams scores, with fields of both subgraphs", async () => {
    const id = await openScorecard(name);
    const answers = subscribe(through(await server.newKey("VIEWER")), id);
    async function until(wanted) {
      for (;;) {
        const { data, errors } = await firstOf(answers);
        expect(errors).toBeUndefined();
        if (wanted(data.scorecardUpdates)) return data.scorecardUpdates;
      }
    }
    await until(() => true);
    for (const caseId of ["1", "2"]) {
      await addOutput(id, caseId);
      expect(await until(({ results }) => results.length > 0)).toEqual({
        final: false,
        results: [{ caseId, scores: [{ metric: "answer-match", pass: caseId === "1" }] }],
        scorecard: { releases: [{ version: name }] },
      });
    }
    await member.query("mutation ($id: ID!) { scorecardClose(id: $id) { __typename } }", { id });
    await until(({ final }) => final);
    expect((await answers.next()).done).toBe(true);
  });

  test("a subscription to a deleted scorecard says that there is none", async () => {
    const id = await openScorecard(`deleted ${name}`);
    await deleteScorecard(id);
    const { errors } = await firstOf(subscribe(member, id));
    expect(errors[0].message).toContain("There is no scorecard");
  });

  test("a restart of Scorecast ends it with an error, and repeats no result", async () => {
    const id = await openScorecard(`restarted ${name}`);
    await addOutput(id, "1");
    const answers = subscribe(through(await server.newKey("VIEWER")), id);
    while ((await firstOf(answers)).data.scorecardUpdates.results.length === 0);
    await startSubgraph();
    const { data, errors } = await firstOf(answers);
    expect(data?.scorecardUpdates?.results).toBeUndefined();
    expect(errors).toBeDefined();
  });

  test("a key's workspace and its limit on subscriptions hold", async () => {
    const id = await openScorecard(`limited ${name}`);
    const key = through(await server.newKey("VIEWER"));
    const held = [subscribe(key, id), subscribe(key, id)];
    for (const answers of held) expect((await firstOf(answers)).data).toBeTruthy();
    expect((await firstOf(subscribe(key, id))).errors[0].message).toContain(
      "may hold 2 subscriptions",
    );
    expect(
      (await firstOf(subscribe(through(await server.newKey("VIEWER")), id))).data,
    ).toBeTruthy();
    expect(
      (await firstOf(subscribe(through(await server.newKey("VIEWER", "other")), id))).errors[0]
        .message,
    ).toContain("There is no scorecard");

    await held[0].return();
    await expect
      .poll(async () => (await firstOf(subscribe(key, id))).data, { timeout: 30_000 })
      .toBeTruthy();
  });
});
