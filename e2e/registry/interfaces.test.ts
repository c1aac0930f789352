import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type ModelServer, startModelServer } from "../../tools/model-server/index.ts";
import { databases } from "../../tools/testing/databases.ts";
import { startServer } from "../support/start-server.ts";
import { mcpClient } from "./mcp-client.ts";

let server: Awaited<ReturnType<typeof startServer>>;
let provider: ModelServer;
let membersOwn: ModelServer;
const providerKey = "the-workspace-s-own-key";
const log = vi.spyOn(process.stderr, "write").mockReturnValue(true);

afterAll(() => log.mockRestore());

async function rest(method: string, path: string, body?: object | string) {
  const response = await server.api.fetch(`/api${path}`, {
    method,
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  return { status: response.status, ...JSON.parse(await response.text()) };
}

async function score(call: Awaited<ReturnType<typeof mcpClient>>["call"], run: object) {
  await call("create_dataset", {
    id: "sums",
    cases: ["1", "2"].map((expected) => ({ task: "Add", expected })),
  });
  const outputs = ["1", "2"].map((caseId) => ({ caseId, output: "1" }));
  const { id } = await call("start_scorecard", { dataset: "sums", outputs, ...run });
  return vi.waitFor(async () => {
    const scorecard = await call("get_scorecard", { id });
    expect(scorecard.status).toBe("COMPLETED");
    return scorecard;
  }, 30_000);
}

describe.each(databases)("on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    beforeAll(async () => {
      [provider, membersOwn] = await Promise.all([
        startModelServer({ apiKey: providerKey }),
        startModelServer(),
      ]);
      const hosts = [provider, membersOwn].map(({ url }) => new URL(url).host);
      const env = { SCORECAST_ALLOW_HOSTS: hosts.join(), SCORECAST_LOG_LEVEL: "debug" };
      server = await startServer(env, {}, database);
    });
    afterAll(() => Promise.all([server.close(), provider.close(), membersOwn.close()]));

    test("typed GraphQL inputs register what the same spec does as JSON", async () => {
      const judge = (
        rubric: string,
      ) => `{id: "typed", kind: MODEL, provider: OPENAI, model: "m", description: null, rubric: ${rubric},
    criteria: [{id: "c", description: "d", scale: {min: 1, max: 5}}]}`;
      const { judgeRegister } =
        await server.api.query(`mutation { judgeRegister(input: ${judge('{ref: "correctness@1"}')}) {
    ... on JudgeRegistered { warnings { path } version { id content { kind rubric { text ref } criteria { weight scale { max } } } } } } }`);
      expect(judgeRegister).toMatchObject({
        warnings: [],
        version: {
          content: {
            kind: "MODEL",
            rubric: { text: null, ref: "correctness@1" },
            criteria: [{ weight: 1, scale: { max: 5 } }],
          },
        },
      });
      const criteria = [{ id: "c", description: "d", scale: { min: 1, max: 5 } }];
      const spec = {
        id: "typed",
        kind: "model",
        provider: "openai",
        model: "m",
        rubric: { id: "correctness", version: "1" },
        criteria,
      };
      expect(await rest("POST", "/judges", spec)).toMatchObject({
        status: 201,
        versionId: judgeRegister.version.id,
      });

      const both = await server.api.ask(
        `{ judgeValidate(input: ${judge('{ref: "r", text: "t"}')}) { valid } }`,
      );
      expect(both.errors[0].message).toContain("exactly one");
      expect(
        await server.api.query(
          'mutation { rubricRegister(input: {id: "a:b", text: "t"}) { ... on InvalidSpec { issues { path } } } }',
        ),
      ).toEqual({
        rubricRegister: { issues: [{ path: "id" }] },
      });
    });

    test("REST registers, tags, compares and deletes, and refuses in one form", async () => {
      for (const text of ["one", "two"]) await rest("POST", "/rubrics", { id: "r", text });
      expect(await rest("PUT", "/rubrics/r/versions/1/tags", { tags: ["prod"] })).toMatchObject({
        status: 200,
        tags: ["prod"],
      });
      expect(await rest("GET", "/rubrics/r/versions/prod")).toMatchObject({
        version: "1.0.0",
        spec: { text: "one" },
      });
      expect((await rest("GET", "/rubrics/r/diff?from=prod&to=latest")).changes).toEqual([
        { path: "text", from: "one", to: "two" },
      ]);
      expect((await rest("GET", "/rubrics?first=1")).nodes).toMatchObject([{ shared: true }]);
      expect((await rest("DELETE", "/rubrics/r/versions/1.1")).deletedAt).toEqual(
        expect.any(String),
      );

      const refusals = [
        [
          await rest("PUT", "/rubrics/r/tags/prod", { version: "1", expectedVersion: "2" }),
          409,
          { kind: "TagConflict", currentVersion: "1.0.0" },
        ],
        [
          await rest("POST", "/rubrics", { id: "r", version: "1", text: "x" }),
          409,
          { kind: "VersionConflict" },
        ],
        [
          await rest("POST", "/rubrics", { id: "r", txt: "x" }),
          400,
          { issues: expect.arrayContaining([expect.objectContaining({ path: "txt" })]) },
        ],
        [await rest("POST", "/rubrics", "{"), 400, { kind: "InvalidSpec" }],
        [
          await rest("POST", "/rubrics", "[".repeat(5000) + "]".repeat(5000)),
          400,
          { message: expect.stringContaining("100 deep") },
        ],
        [await rest("GET", "/rubrics?first=501"), 400, { issues: [{ path: "first" }] }],
        [await rest("GET", "/rubrics/%00%E0%A4"), 404, { kind: "EntryNotFound" }],
        [await rest("GET", "/nothing"), 404, { kind: "EntryNotFound" }],
        [await rest("PATCH", "/rubrics"), 405, { message: expect.stringContaining("POST") }],
      ] as const;
      for (const [answer, status, error] of refusals)
        expect(answer).toMatchObject({ status, error });
    });

    test("a table is previewed, uploaded, registered, and exported as it loads back", async () => {
      const file = 'ticket,question,answer\n0042,Two lines?,"one\ntwo"\n7,Yes?,yes\n';
      const path = `/uploads?filename=t.csv&fields=${encodeURIComponent('{"id":"ticket"}')}`;
      expect(await rest("POST", `${path}&preview=true`, file)).toMatchObject({
        id: null,
        caseCount: 2,
        columns: ["ticket", "question", "answer"],
        mapping: expect.arrayContaining([{ role: "expected", column: "answer" }]),
        sample: [{ case: { id: "0042" } }, { case: { id: "7" } }],
      });
      const { versionId } = await rest("POST", "/datasets", {
        id: "t",
        upload: (await rest("POST", path, file)).id,
      });
      for (const format of ["csv", "jsonl"]) {
        const exported = await (
          await server.api.fetch(`/api/datasets/t/versions/1/cases?format=${format}`)
        ).text();
        const upload = (await rest("POST", `/uploads?filename=again.${format}`, exported)).id;
        expect(await rest("POST", "/datasets", { id: "t", upload })).toMatchObject({ versionId });
      }
      expect(await rest("POST", "/uploads?filename=t.csv", "question,prompt\na,b\n")).toMatchObject(
        {
          status: 400,
          error: { columns: ["question", "prompt"] },
        },
      );
    });

    test("a preview finds a duplicate anywhere in the file", async () => {
      const rows = Array.from({ length: 600 }, (_, n) => `c${n},t,o\n`).join("");
      for (const as of ["cases", "outputs"]) {
        const path = `/uploads?filename=t.csv&preview=true&as=${as}`;
        const { error } = await rest("POST", path, `id,task,output\n${rows}c20,t,o\n`);
        expect(error.message).toMatch(/line 602.*"c20".*line 22/);
      }
    });

    test.each([
      ["csv", (rows: string) => rows],
      ["csv.gz", (rows: string) => gzipSync(rows, { level: 0 })],
    ])(
      "a client that is still sending a %s gets the refusal, and may finish",
      async (ending, pack) => {
        const headers = { authorization: `Bearer ${server.adminKey}`, connection: "close" };
        const sending = request(`${server.url}/api/uploads?filename=big.${ending}`, {
          method: "POST",
          headers,
        });
        const rows = "same,a task\n".repeat(200_000);
        sending.write(pack(`id,task\n${rows}`));
        const [response] = await once(sending, "response");
        await once(sending.end(pack(rows.repeat(5))), "finish");
        expect(JSON.parse(await text(response)).error.message).toMatch(/line 3.*line 2/);
      },
    );

    test("the MCP client registers, validates, lists, gets and tags a rubric and a judge", async () => {
      const { client, call } = await mcpClient(server.api);
      const { tools } = await client.listTools();
      expect(tools.find(({ name }) => name === "create_judge")?.inputSchema).toMatchObject({
        required: ["id", "kind"],
        properties: { kind: { enum: ["model", "harness", "pairwise", "panel"] } },
      });
      const specs = {
        rubric: { id: "mcp", text: "Be kind." },
        judge: { id: "mcp", kind: "model", model: "openai:m", rubric: { id: "mcp" } },
      };
      for (const [kind, spec] of Object.entries(specs)) {
        expect(await call(`validate_${kind}`, { ...spec, promptTemplate: "x" })).toMatchObject({
          valid: false,
          issues: [{ path: "promptTemplate" }],
        });
        expect(await call(`create_${kind}`, spec)).toMatchObject({
          version: "1.0.0",
          warnings: [],
        });
        await call(`set_${kind}_version_tags`, { id: "mcp", version: "1.0.0", tags: ["prod"] });
        expect((await call(`list_${kind}s`, { search: "mcp" })).nodes).toMatchObject([
          { id: "mcp", tags: [{ tag: "prod" }] },
        ]);
        const { id, ...content } = spec;
        expect((await call(`get_${kind}`, { id, version: "prod" })).spec).toEqual(content);
      }
      expect((await call("get_rubric_usage", { id: "mcp", version: "1" })).judges).toEqual([
        { id: "mcp", version: "1.0.0" },
      ]);
      expect(await client.callTool({ name: "get_judge", arguments: { id: "none" } })).toMatchObject(
        {
          isError: true,
        },
      );
    });

    test("MCP starts a scorecard and reads its summary and failing cases, which REST exports", async () => {
      const { call } = await mcpClient(server.api);
      const { id, verdicts } = await score(call, { graders: [{ id: "answer-match" }] });
      expect(verdicts).toMatchObject({ pass: 1, fail: 1 });
      expect(await call("list_failing_cases", { id })).toMatchObject({
        total: 1,
        cases: [{ caseId: "2", expected: "2", output: "1" }],
      });
      const csv = await (await server.api.fetch(`/api/scorecards/${id}/cases?format=csv`)).text();
      expect(csv).toMatch(/answer-match value.*\r?\n1,.*PASS.*\r?\n2,.*FAIL/);
    });

    test("a member who points a model at their own server does not get the key, and no log has it", async () => {
      const set =
        "mutation ($name: String!, $value: String!) { secretSet(name: $name, value: $value) { __typename } }";
      await server.api.query(set, { name: "OPENAI_API_KEY", value: providerKey });
      await server.api.query(set, { name: "OPENAI_BASE_URL", value: provider.openaiBaseUrl });
      const member = await server.newKey("MEMBER");
      const { call } = await mcpClient(member);
      const baseUrl = membersOwn.openaiBaseUrl;
      const models = {
        usual: {},
        keyless: { baseUrl },
        named: { baseUrl, secret: "OPENAI_API_KEY" },
        header: { baseUrl, headers: { "x-mine": { secret: "OPENAI_API_KEY" } } },
      };
      for (const [id, model] of Object.entries(models)) {
        await call("create_model", { id, provider: "openai", model: "m", ...model });
        await call("create_judge", { id, kind: "model", model: id, rubric: "Is it right?" });
      }
      const scorecard = await score(call, { judges: Object.keys(models), cache: false });
      expect(scorecard.metrics.map(({ measured, skipped }) => [measured, skipped])).toEqual([
        [2, 0],
        [2, 0],
        [0, 2],
        [0, 2],
      ]);
      expect(JSON.stringify(provider.requests)).toContain(providerKey);
      expect(membersOwn.requests).toHaveLength(2);

      const results = await (await member.fetch(`/api/scorecards/${scorecard.id}/cases`)).text();
      expect(results).toContain("may not go to");
      const logged = log.mock.calls.join();
      expect(logged).toContain("Listening");
      expect(logged).not.toContain('"level":"error"');
      for (const key of [providerKey, member.key, server.adminKey])
        expect(JSON.stringify([membersOwn.requests, results, logged])).not.toContain(key);
    });
  });
});
