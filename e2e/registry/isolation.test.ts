import { gunzipSync } from "node:zlib";
import type { GraphQLUnionType } from "graphql";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { restRoutes } from "../../apps/server/src/rest/handle-rest.ts";
import { embeddedDatabase, serverDatabase } from "../../tools/testing/databases.ts";
import type { Api } from "../support/api.ts";
import { mcpClient } from "./mcp-client.ts";
import {
  before,
  ids,
  mark,
  member,
  outsider,
  owner,
  ownersRows,
  run,
  server,
  setUp,
  tearDown,
  traceId,
  viewer,
} from "./owner-workspace.ts";
import { fieldsOf, holding, lacking, roots, schema, targets, walk } from "./walk-fields.ts";
import { operationFor, selectAll } from "./walk-schema.ts";

describe.each([
  { database: embeddedDatabase, actors: "keys" },
  { database: serverDatabase, actors: "people" },
] as const)("with $actors on $database.name", ({ database, actors }) => {
  describe.skipIf(database.skip)("", () => {
    beforeAll(() => setUp(database, actors));
    afterAll(tearDown);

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
          "labelChanges",
          "monitor",
          "monitors",
        ]),
      );
      expect(holding(seen, "Forbidden")).toEqual(
        expect.arrayContaining(["auditEntries", "members", "secrets", "webhooks", "workspaces"]),
      );
      expect(seen.get("keys")).toMatch(actors === "keys" ? "Forbidden" : '"keys":[]');
      const admins = ["auditEntries", "keys", "members", "secrets", "webhook", "webhooks"];
      expect(lacking(await walk(owner, "query", (name) => admins.includes(name)), mark)).toEqual(
        [],
      );
      const theirs = await walk(outsider, "query");
      expect(holding(theirs, mark)).toEqual([]);
      // These answer with figures, which hold no word of the owner's.
      for (const name of ["scorecardGrid", "scorecardComparison", "leaderboard"]) {
        expect(seen.get(name), name).toContain("__typename");
        expect(theirs.get(name), name).not.toContain("__typename");
      }
    });

    test("entities resolve only in their own workspace", async () => {
      const union = schema.getType("_Entity") as GraphQLUnionType;
      const query = `query ($keys: [_Any!]!) { _entities(representations: $keys) ${selectAll(schema, union, 0)} }`;
      for (const { name: __typename } of union.getTypes()) {
        const keys = [ids.scorecard, ids.result, traceId, "prize", ...ids.versions].map((id) => ({
          __typename,
          id,
        }));
        expect(
          (await viewer.query(query, { keys }))._entities.filter(Boolean),
          __typename,
        ).toHaveLength(1);
        expect(
          (await outsider.query(query, { keys }))._entities.filter(Boolean),
          __typename,
        ).toEqual([]);
      }
      const posing = { __typename: "RegistryVersion", kind: "rubric", id: ids.versions[1] };
      expect(JSON.stringify(await outsider.ask(query, { keys: [posing] }))).not.toContain(mark);
    });

    test("a viewer may use no mutation but signing in, and a member none of an admin's", async () => {
      // A person may make and revoke keys of their own.
      const theirs = (name: string) => actors === "people" && name.startsWith("key");
      const viewers = await walk(viewer, "mutation", (name) => !theirs(name));
      expect(lacking(viewers, "Forbidden")).toEqual(["signInTokenCreate"]);
      const revoked = await walk(member, "mutation", (name) => name === "keyRevoke");
      expect(revoked.get("keyRevoke")).not.toContain(mark);
      const admins = await walk(
        member,
        "mutation",
        (name) => /^(key|member|secret|webhook|workspace)|rotect$/.test(name) && !theirs(name),
      );
      expect(admins.size).toBeGreaterThanOrEqual(6);
      expect(lacking(admins, "Forbidden")).toEqual([]);
      expect(await ownersRows()).toEqual(before);
    });

    test("REST shows another workspace nothing, and lets neither it nor a viewer change anything", async () => {
      const inputs = {
        diff: { query: "?from=1&to=1" },
        tags: { sent: '{"tags": []}' },
        labels: { query: "?filename=l.csv", sent: "case,label\nprize,fail\n" },
      };
      for (const { pattern } of restRoutes) {
        const [method = "", template = ""] = pattern.split(" ");
        const id = template.startsWith("/scorecards") ? ids.scorecard : "prize";
        const { query = "", sent = '{"version": "1.0.0"}' } =
          inputs[`${template.split("/").at(-1)}`] ?? {};
        const path = `/api${template.replace(":id", id).replace(":version", "1.0.0").replace(":tag", "prize")}${query}`;
        const body = method === "GET" ? undefined : sent;

        const reads =
          (method === "GET" && !template.startsWith("/workspace")) ||
          template.endsWith("/validate");
        const own = await viewer.fetch(path, { method, body });
        expect(own.status, `${pattern}: ${await own.text()}`).toBe(reads ? 200 : 403);
        const other = await outsider.fetch(path, { method, body });
        const zipped = other.headers.get("content-type") === "application/gzip";
        const bytes = Buffer.from(await other.arrayBuffer());
        expect(String(zipped ? gunzipSync(bytes) : bytes), pattern).not.toContain(mark);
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
        const input = Object.fromEntries(
          (inputSchema.required ?? []).map((key) => [key, aim(key)]),
        );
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
      expect(holding(await walk(outsider, "mutation", (name) => !registers(name)), mark)).toEqual(
        [],
      );
      expect(holding(await walk(outsider, "mutation", registers), mark)).toEqual([]);
      for (const [root, type] of Object.entries(roots)) {
        for (const field of fieldsOf(type).filter(({ args }) =>
          args.some(({ name }) => name === "workspace"),
        )) {
          const { query, variables } = operationFor(schema, root, field, {
            ...targets(""),
            workspace: "owner",
          });
          expect(JSON.stringify(await outsider.ask(query, variables)), field.name).toContain(
            "Forbidden",
          );
        }
      }
      const body = '{"workspace": "owner"}';
      const switched = await outsider.fetch("/api/session", { method: "PATCH", body });
      expect(switched.status).toBe(actors === "people" ? 404 : 401);
      expect(await ownersRows()).toEqual(before);
    });

    test("another workspace cannot name the owner's versions, uploads or scorecards in a run of its own", async () => {
      const post = (api: Api, path: string, body: string) =>
        api.fetch(path, { method: "POST", body });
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
          await outsider.query(query, {
            input: { ...run, name: "mine", dataset: "mine", ...input },
          })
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
          const { query, variables } = operationFor(
            schema,
            "subscription",
            field,
            targets(field.name === "monitorUpdates" ? "prize" : ids.open),
          );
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
        // To the outsider, that scorecard is at once as good as deleted.
        expect(own.filter(({ text }) => !text.includes(mark))).toEqual([
          { name: "scorecardDeleted", text: "" },
        ]);
        expect(others.filter(({ text }) => text === "")).toEqual([]);
        expect(others.find(({ name }) => name === "registryChanged")?.text).toMatch(
          /theirs.*theirs/,
        );
      }, 30_000);
      stop.abort();
      expect(others.filter(({ text }) => text.includes(mark))).toEqual([]);
    });
  });
});
