import { subgraphSchema } from "@scorecast/graphql";
import { getNamedType, isInputObjectType } from "graphql";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { restRoutes } from "../../apps/server/src/rest/handle-rest.ts";
import { databases } from "../../tools/testing/databases.ts";
import { mcpClient } from "./mcp-client.ts";
import { ids, owner, run, server, setUp, tearDown, traceId } from "./owner-workspace.ts";
import { operationFor } from "./walk-schema.ts";

const schema = subgraphSchema();

// Postgres stores neither NUL nor half a surrogate pair.
const unstorable = "\0\ud83d";

/** Copies of `value`, each with those characters in one text or one key. Capitals are an enum. */
function* spoiled(value) {
  if (typeof value === "string" && !/^[A-Z]{3,}$/.test(value)) yield value + unstorable;
  if (typeof value !== "object" || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    for (const copy of spoiled(item))
      yield Array.isArray(value) ? value.with(Number(key), copy) : { ...value, [key]: copy };
    if (key === "anyKey") yield { ...value, [key + unstorable]: item };
  }
}

const free = { anyKey: "v" };
const about = { description: "d", tags: ["t"] };
const criteria = [
  {
    id: "c",
    description: "d",
    labels: [
      { label: "a", value: 0 },
      { label: "b", value: 1 },
    ],
  },
];
const entries = {
  datasets: {
    id: "d",
    ...about,
    cases: [
      {
        id: "c",
        task: "t",
        expected: "e",
        vars: free,
        metadata: free,
        tags: ["t"],
        graders: [{ id: "answer-match", config: { expect: "e" } }],
      },
    ],
  },
  rubrics: { id: "r", version: "1.0.0-a", ...about, text: "t", criteria },
  models: { id: "m", provider: "openai", model: "m", params: free, headers: free, secret: "S" },
  judges: { id: "j", kind: "model", model: "m@a", rubric: { id: "r", version: "a" } },
  harnesses: { id: "h", kind: "command", command: ["c"], env: free, secrets: ["S"] },
};
const outputs = [
  { caseId: "prize", output: "o", context: "c", trace: [{ type: "log", message: "m" }] },
];
const grading = {
  name: "n",
  graders: [
    { id: "answer-match", config: { expect: "e" } },
    { id: "judge", config: { criteria } },
  ],
  judges: ["prize"],
  judgeModel: "prize",
};

/** Inputs that are right, so that each wrong copy gets as far as it can. */
const inputs = () => ({
  scorecardStart: {
    ...run,
    ...grading,
    outputs,
    metadata: free,
    idempotencyKey: null,
    gate: { metrics: { anyKey: { minMean: 0 } }, baseline: "b" },
    allowMissingBaseline: true,
  },
  scorecardRescore: { id: ids.scorecard, ...grading, pins: [ids.versions[0]] },
  judgeTry: { judge: "prize", dataset: "prize", caseId: "prize", output: "o" },
  labelsSet: {
    scorecardId: ids.scorecard,
    metric: "answer-match",
    question: "q",
    author: "a",
    labels: [{ caseId: "prize", label: "pass", question: "q", author: "a" }],
  },
  tracesImport: { traceIds: [traceId], dataset: "traced", ...grading },
});

const targets = () => ({
  ID: ids.scorecard,
  String: "prize",
  from: "prize",
  to: "prize",
  ref: "prize@1.0.0",
  metric: "answer-match",
  label: "pass",
  kind: "JUDGE",
});
const log = vi.spyOn(process.stderr, "write").mockReturnValue(true);
afterAll(() => log.mockRestore());

function expectNoFault(answer: unknown, request: unknown) {
  expect.soft(JSON.stringify(answer), JSON.stringify(request)).not.toContain('"Internal"');
}

async function askSpoiled(query: string, variables: object) {
  for (const copy of spoiled(variables)) {
    const answer = await owner.ask(query, copy);
    expect.soft(answer, JSON.stringify(answer)).toHaveProperty("data");
    expectNoFault(answer, [query.slice(0, 200), copy]);
  }
}

describe.each(databases)("characters that Postgres cannot store, on $name", (database) => {
  describe.skipIf(database.skip)("are no internal error", () => {
    beforeAll(() => setUp(database));
    afterAll(tearDown);

    test("in any text of a query or a mutation", async () => {
      const roots = { query: schema.getQueryType(), mutation: schema.getMutationType() };
      for (const [root, type] of Object.entries(roots))
        for (const field of Object.values(type?.getFields() ?? {})) {
          if (/^_|Register$|Validate$/.test(field.name)) continue;
          const optional = field.args.flatMap((arg) => {
            const named = getNamedType(arg.type);
            return isInputObjectType(named) ? Object.values(named.getFields()) : [arg];
          });
          const { query, variables } = operationFor(schema, root, field, targets());
          const input = inputs()[field.name];
          await askSpoiled(query, input ? { input } : variables);
          for (const { name, type } of optional) {
            if (!/^\[?(String|ID)(!\])?$/.test(String(type))) continue;
            const aimed = { ...targets(), [name]: unstorable };
            const one = operationFor(schema, root, field, aimed);
            const given = input ? { input: { ...input, [name]: unstorable } } : one.variables;
            expectNoFault(await owner.ask(one.query, given), [field.name, name]);
          }
        }
    });

    test("in filters, searches, outputs and entities", async () => {
      await askSpoiled(
        `query ($id: ID!, $text: String!, $filter: CaseResultFilter) {
           scorecard(id: $id) {
             results(filter: $filter, sort: {by: METRIC, metric: $text}) { nodes { id } }
             resultCount(filter: $filter)
             result(caseId: $text) { id }
             labelProgress(question: $text, author: $text) { __typename }
             slices(by: $text) { __typename }
           }
           scorecardComparison(baselineId: $id, candidateId: $id) { pairs(metric: $text) { __typename } }
           datasetVersion(ref: "prize") { cases(search: $text) { __typename } }
         }`,
        {
          id: ids.scorecard,
          text: "answer-match",
          filter: {
            metric: "answer-match",
            code: "c",
            label: "l",
            tag: "t",
            metadataField: "f",
            metadataValue: "v",
            text: "t",
          },
        },
      );
      await askSpoiled(
        "mutation ($id: ID!, $outputs: [RecordedOutputInput!]!) { scorecardOutputsAdd(id: $id, outputs: $outputs) { __typename } }",
        { id: ids.open, outputs },
      );
      const keys = ["Scorecard", "CaseResult", "JudgeVersion", "StoredTrace"].map((__typename) => ({
        __typename,
        id: ids.result + unstorable,
      }));
      const entities =
        "query ($keys: [_Any!]!) { _entities(representations: $keys) { __typename } }";
      expect((await owner.query(entities, { keys }))._entities).toEqual([null, null, null, null]);
    });

    test("in a spec over REST or MCP, where they become U+FFFD", async () => {
      for (const [plural, entry] of Object.entries(entries))
        for (const copy of spoiled(entry)) {
          const sent = { method: "POST", body: JSON.stringify(copy) };
          expectNoFault(await (await owner.fetch(`/api/${plural}`, sent)).json(), copy);
        }
      const { call } = await mcpClient(owner);
      await call("create_rubric", { id: "kept", text: `a${unstorable}b` });
      expect((await call("get_rubric", { id: "kept" })).spec.text).toBe("a\ufffd\ufffdb");
      expect((await call("list_rubrics", { search: unstorable })).nodes).toBeInstanceOf(Array);
    });

    test("in an address, a table or a trace", async () => {
      for (const { pattern } of restRoutes.filter(
        (route) => !/models|rubrics|harnesses/.test(route.pattern),
      )) {
        const [method = "", template = ""] = pattern.split(" ");
        for (const part of template.match(/:\w+/g) ?? []) {
          const path = template
            .replace(part, "a%00")
            .replace(":id", "prize")
            .replace(":version", "1")
            .replace(":tag", "t");
          const body = method === "GET" ? undefined : '{"version": "1"}';
          expect((await owner.fetch(`/api${path}`, { method, body })).status, path).toBeLessThan(
            500,
          );
        }
      }
      const tables = {
        "/api/uploads?as=both&": { id: "1", task: "t", output: "o", metadata: free, anyKey: "v" },
        [`/api/scorecards/${ids.scorecard}/labels?metric=answer-match&author=%00&`]: {
          case: "prize",
          label: "pass",
          question: "q",
          author: "a",
        },
      };
      for (const [path, row] of Object.entries(tables))
        for (const copy of spoiled(row)) {
          const sent = { method: "POST", body: JSON.stringify(copy) };
          expectNoFault(await (await owner.fetch(`${path}filename=%00.jsonl`, sent)).json(), copy);
        }
      const attributes = ["service.name", "input.value", "gen_ai.request.model"].map((key) => ({
        key,
        value: { stringValue: "v" },
      }));
      const span = {
        traceId,
        spanId: "ef".repeat(8),
        name: "n",
        startTimeUnixNano: "0",
        endTimeUnixNano: "2",
        attributes,
      };
      for (const copy of spoiled({ resource: { attributes }, scopeSpans: [{ spans: [span] }] })) {
        const headers = { "content-type": "application/json" };
        const sent = { method: "POST", headers, body: JSON.stringify({ resourceSpans: [copy] }) };
        expect.soft((await owner.fetch("/v1/traces", sent)).status, sent.body).toBeLessThan(500);
      }
      const body = JSON.stringify({ key: unstorable });
      expect((await fetch(`${server.url}/api/session`, { method: "POST", body })).status).toBe(401);
    });

    test("in the runs that those requests started", async () => {
      await vi.waitFor(async () => {
        const { scorecards } = await owner.query(
          "{ scorecards(status: [QUEUED, RUNNING, FAILED, PAUSED]) { nodes { id statusReason } } }",
        );
        expect(scorecards.nodes.filter(({ id }) => id !== ids.open)).toEqual([]);
      }, 30_000);
      expect(log.mock.calls.join("\n")).not.toContain('"level":"error"');
    });
  });
});
