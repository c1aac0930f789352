import { subgraphSchema } from "@scorecast/graphql";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { restRoutes } from "../../apps/server/src/rest/handle-rest.ts";
import { startModelServer } from "../../tools/model-server/index.ts";
import { serverDatabase } from "../../tools/testing/databases.ts";
import { startReceiver } from "../../tools/testing/webhook-receiver.ts";
import { mcpClient } from "../registry/mcp-client.ts";
import { startServer } from "../support/start-server.ts";
import { changesNothing, everyMutation, hidden, traceId } from "./every-mutation.ts";

/** What a request may write and still change nothing: sign-ins, caches, and files that nothing uses yet. */
const passing = ["sessions", "judge_replies", "score_searches", "uploads", "cases", "observations"];

describe.skipIf(serverDatabase.skip)("the audit log", () => {
  let server;
  let api;
  let db;
  let receiver;
  let models;
  beforeAll(async () => {
    [receiver, models] = await Promise.all([startReceiver(), startModelServer()]);
    server = await startServer({ SCORECAST_ALLOW_HOSTS: "127.0.0.1" }, {}, serverDatabase);
    api = await server.newKey("ADMIN");
    db = new pg.Client(server.settings.databaseUrl);
    await db.connect();
    const span = {
      traceId,
      spanId: "cd".repeat(8),
      name: "n",
      startTimeUnixNano: "1",
      endTimeUnixNano: "2",
    };
    await api.fetch("/v1/traces", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }),
    });
  });
  afterAll(async () => {
    await db?.end();
    await Promise.all([server?.close(), receiver?.down(), models?.close()]);
  });

  const entries = async () => (await db.query("select * from audit_entries order by id")).rows;
  async function expectEntry(name, action, change, actor = "test") {
    const before = (await entries()).length;
    const answer = JSON.stringify(await change());
    const added = (await entries()).slice(before).map((entry) => `${entry.actor} ${entry.action}`);
    expect.soft(added, `${name} answered ${answer}`).toContain(`${actor} ${action}`);
  }
  async function everyRow() {
    const { rows } = await db.query(
      "select table_name as name from information_schema.columns where column_name = 'workspace_id' and table_name <> all($1) order by 1",
      [passing],
    );
    const all = rows.map(({ name }) => `select t::text from ${name} t`).join(" union all ");
    return (await db.query(`${all} order by 1`)).rows;
  }
  const mutate = (name, args, as = api) =>
    as.ask(
      `mutation { ${name}${args && `(${args})`} ${/Token|^tracesDelete/.test(name) ? "" : "{ __typename }"} }`,
    );
  const context = () => ({ api, hookUrl: receiver.url, modelUrl: models.openaiBaseUrl });

  test("every mutation leaves an entry, unless it is listed as changing nothing", async () => {
    const fields = Object.keys(subgraphSchema().getMutationType().getFields());
    const listed = Object.keys({ ...everyMutation, ...changesNothing });
    expect.soft(listed.sort(), "Add it to every-mutation.ts").toEqual(fields.sort());
    for (const [name, [action, args]] of Object.entries(everyMutation)) {
      const given = typeof args === "string" ? args : await args(context());
      const [as, actor] = name === "workspaceCreate" ? [server.api, "operator"] : [api, "test"];
      await expectEntry(name, action, () => mutate(name, given, as), actor);
    }
  });

  test("those that are listed as changing nothing do change nothing", async () => {
    const unfinished = "select from scorecards where finished_at is null";
    await vi.waitFor(async () => expect((await db.query(unfinished)).rows).toEqual([]), 30_000);
    for (const [name, args] of Object.entries(changesNothing)) {
      const before = await everyRow();
      const answer = await mutate(name, args);
      expect(JSON.stringify(answer), name).not.toMatch(/errors|Invalid|NotFound/);
      expect(await everyRow(), name).toEqual(before);
    }
  });

  test("so does every REST route and MCP tool that writes", async () => {
    const send = (method, path, body) => async () =>
      (await api.fetch(`/api${path}`, { method, body })).text();
    // The registry's routes and tools are made from one list for all kinds, so one kind stands for all.
    const routes = {
      "POST /:kind": ["rubric.registered", "/rubrics", '{"id": "rest", "text": "t"}'],
      "PUT /:kind/:id/versions/:version/tags": [
        "tag.moved",
        "/rubrics/rest/versions/1/tags",
        '{"tags": ["a"]}',
      ],
      "PUT /:kind/:id/tags/:tag": ["tag.moved", "/rubrics/rest/tags/b", '{"version": "1"}'],
      "DELETE /:kind/:id/tags/:tag": ["tag.removed", "/rubrics/rest/tags/b"],
      "DELETE /:kind/:id/versions/:version": ["rubric.deleted", "/rubrics/rest/versions/1.0.0"],
      "POST /scorecards/:id/labels": [
        "labels.set",
        "/scorecards/done/labels?filename=l.csv&metric=answer-match&author=file",
        "case,label\n1,fail\n",
      ],
    };
    const writing = restRoutes
      .map(({ pattern }) =>
        pattern.replace(/\/(dataset|rubric|model|harnesse|judge|monitor)s/, "/:kind"),
      )
      .filter((pattern) => !/^GET|\/validate$|^POST \/uploads$/.test(pattern));
    expect(new Set(writing)).toEqual(new Set([...Object.keys(routes), "POST /workspace/import"]));
    for (const [pattern, [action, path, body]] of Object.entries(routes))
      await expectEntry(pattern, action, send(pattern.split(" ")[0], path, body));
    const body = await (await api.fetch("/api/workspace/export")).arrayBuffer();
    const empty = await server.newKey("ADMIN", "second");
    await expectEntry("import", "workspace.imported", async () =>
      (await empty.fetch("/api/workspace/import", { method: "POST", body })).text(),
    );

    const mcp = await mcpClient(api);
    const tools = (await mcp.client.listTools()).tools.filter(
      ({ name, annotations }) =>
        !annotations.readOnlyHint &&
        !/_(dataset|rubric|model|harness|judge|monitor)(_|$)/.test(name),
    );
    expect(tools.map(({ name }) => name)).toEqual(["start_scorecard"]);
    const run = { dataset: "d", graders: [{ id: "answer-match" }], open: true };
    await expectEntry("start_scorecard", "scorecard.started", () =>
      mcp.call("start_scorecard", run),
    );
  });

  test("it holds no secret and no content, and its export and its pages have every entry once", async () => {
    expect(JSON.stringify(await entries())).not.toMatch(new RegExp(`${hidden}|sc[kst]_|whsec_`));
    await db.query(`insert into audit_entries (workspace_id, actor, actor_id, action, target, details)
      select 'default', '=1+1', 'operator', 'tag.moved', n, '{}' from generate_series(1, 1000) as n`);
    const own = (await entries()).filter((entry) => entry.workspace_id === "default");
    const lines = (await (await api.fetch("/api/workspace/audit")).text()).trim().split("\n");
    expect(lines.map((line) => JSON.parse(line).target)).toEqual(
      own.map(({ target }) => target).reverse(),
    );
    expect(await (await api.fetch("/api/workspace/audit?format=csv")).text()).not.toContain(
      ",=1+1",
    );
    expect((await (await server.newKey("MEMBER")).fetch("/api/workspace/audit")).status).toBe(403);
  });
});
