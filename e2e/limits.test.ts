import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Api } from "./support/api.ts";
import { createInstallation } from "./support/installation.ts";

const MiB = 2 ** 20;
let installation: Awaited<ReturnType<typeof createInstallation>>;
let api: Api;

const post = async (path: string, body: string | Buffer, headers = {}) =>
  (
    await api.fetch(path, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headers },
    })
  ).text();
const rest = (plural: string, spec: object) =>
  post(`/api/${plural}`, JSON.stringify({ id: "past", ...spec }));
const upload = (query: string, body: string | Buffer) =>
  post(`/api/uploads?filename=${query}`, body);
const ask = async (query: string, variables?: object) =>
  JSON.stringify(await api.ask(query, { ...variables }));
const start = (input: object) =>
  ask(
    `mutation ($input: ScorecardStartInput!) { scorecardStart(input: $input) { __typename ... on InvalidSpec { message } } }`,
    {
      input: {
        dataset: "one",
        graders: [{ id: "answer-match" }],
        outputs: [{ caseId: "1", output: "o" }],
        ...input,
      },
    },
  );

const preview = (input: object) =>
  ask(
    `query ($input: JudgeTryInput!) { judgePreview(input: $input) { ... on InvalidSpec { message } } }`,
    { input: { draft: { kind: "model", model: "openai:m", rubric: "Right?" }, ...input } },
  );
const callTool = (name: string, input: object) =>
  post(
    "/mcp",
    JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: input },
    }),
    { accept: "application/json, text/event-stream" },
  );

/** Gzip members one after another, so that the test never holds the unzipped text either. */
const zipped = (head: string, piece: string, times: number) =>
  Buffer.concat([gzipSync(head), ...Array(times).fill(gzipSync(piece))]);
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const criteria = (length: number) =>
  Array.from({ length }, (_, n) => ({ id: `c${n}`, description: "d" }));
const long = "x".repeat(8 * MiB + 1);
const overlong = "x".repeat(8193);
const mebibyte = "x".repeat(MiB);

beforeAll(async () => {
  installation = await createInstallation(undefined, { NODE_OPTIONS: "--max-old-space-size=256" });
  ({ api } = await installation.serve(["--no-worker"]));
  await rest("datasets", { id: "one", cases: [{ task: "t", expected: "o" }] });
});
afterAll(() => installation.close());

test.each<[string, () => Promise<string>, RegExp]>([
  ["a case", () => rest("datasets", { cases: [{ task: long }] }), /cases\[0\].*8 MiB/],
  [
    "a CSV row that never ends",
    () => upload("t.csv.gz", zipped('task\n"', mebibyte, 900)),
    /line 2.*8 MiB/,
  ],
  [
    "a JSON row that never ends",
    () => upload("t.jsonl.gz", zipped('{"task": "', mebibyte, 900)),
    /line 1.*8 MiB/,
  ],
  ["a YAML table", () => upload("t.yaml.gz", zipped("- task: ", mebibyte, 900)), /16 MiB/],
  [
    "an observation",
    () => start({ outputs: [{ caseId: "1", output: long }] }),
    /outputs\[0\].*8 MiB/,
  ],
  [
    "a pushed observation",
    () => post("/api/egress/token", JSON.stringify({ output: long })),
    /8 MiB/,
  ],
  [
    "inline cases",
    () => rest("datasets", { cases: Array(1_000_001).fill({ task: "t" }) }),
    /1,000,000 cases/,
  ],
  [
    "the rows of a table",
    () => upload("t.jsonl.gz&as=outputs", zipped("", '{"output":null}\n'.repeat(10_000), 200)),
    /line 1000001.*1,000,000 cases/,
  ],
  [
    "a table, unzipped",
    () => upload("t.csv.gz", zipped("task\n", `"${" ".repeat(60_000)}"\n`.repeat(20), 1000)),
    /1,024 MiB/,
  ],
  ["empty lines", () => upload("t.jsonl.gz", zipped("", "\n".repeat(MiB), 900)), /empty rows/],
  [
    "nesting, by one",
    () => rest("datasets", { cases: [{ task: "t", metadata: { a: JSON.parse(nested(100)) } }] }),
    /metadata.*100 deep/,
  ],
  ["nesting over REST", () => post("/api/rubrics", nested(MiB)), /100 deep/],
  ["nesting over MCP", () => post("/mcp", nested(MiB)), /100 deep/],
  [
    "nesting in variables",
    () =>
      post(
        "/graphql",
        `{"query": "query ($b: JSON!) { bundleValidate(bundle: $b) { valid } }", "variables": {"b": ${nested(MiB)}}}`,
      ),
    /100 deep/,
  ],
  ["nesting in a JSON table", () => upload("t.json", `{"task": ${nested(MiB)}}`), /100 deep/],
  ["nesting in a YAML table", () => upload("t.yaml", `- task: ${nested(MiB)}`), /100 deep/],
  [
    "a rubric's criteria",
    () => rest("rubrics", { criteria: criteria(51) }),
    /criteria.*at most 50/,
  ],
  [
    "a judge's criteria",
    () => rest("judges", { kind: "model", model: "m", criteria: criteria(100_000) }),
    /criteria.*at most 50/,
  ],
  ["trials", () => start({ trials: 101 }), /trials.*at most 100/],
  [
    "an output's trial",
    () => start({ outputs: [{ caseId: "1", output: "o", trial: 2e9 }] }),
    /trial.*(99|100)/,
  ],
  ["concurrency", () => start({ concurrency: 1025 }), /concurrency.*at most 1,024/],
  ["a page", () => ask("{ scorecards(first: 501) { nodes { id } } }"), /500 rows/],
  [
    "a page over REST",
    async () => (await api.fetch("/api/judges?first=501")).text(),
    /at most 500/,
  ],
  [
    "a query's depth",
    () =>
      ask(`{ judgeVersion(ref: "j") { ${"usedByJudges { ".repeat(15)} id ${"}".repeat(15)} } }`),
    /limit is 15/,
  ],
  [
    "a query's cost",
    () =>
      ask(
        "{ scorecards(first: 500) { nodes { results(first: 500) { nodes { id task output } } } } }",
      ),
    /limit is 500000/,
  ],
  [
    "a definition",
    () => rest("rubrics", { text: "t".repeat(5 * MiB), description: "d".repeat(4 * MiB) }),
    /description.*8 MiB in all/,
  ],
  ["a run's settings", () => start({ metadata: { a: long } }), /metadata.*8 MiB in all/],
  ["a tried case", () => preview({ case: { task: long } }), /case.*8 MiB/],
  ["a tried pair", () => preview({ case: { task: "t" }, against: long }), /against.*8 MiB/],
  ["a case id", () => start({ outputs: [{ caseId: `€${long}`, output: "o" }] }), /caseId.*500/],
  [
    "an id",
    () => ask("query ($id: ID!) { scorecard(id: $id) { id } }", { id: long }),
    /id: .*8,192 characters/,
  ],
  [
    "a name in a run",
    () => start({ gate: { baseline: overlong } }),
    /"message":"gate.baseline: .*8,192 characters/,
  ],
  ["an id over MCP", () => callTool("get_scorecard", { id: overlong }), /id: .*8,192 characters/],
  ["a tool's name", () => callTool(overlong, {}), /name: .*8,192 characters/],
  ["a field's name", () => ask(`{ ${overlong} }`), /8,192 characters/],
  ["a query's text", () => ask(`{ scorecard(id: "${long}") { id } }`), /8 MiB.*variables/],
  ["a query's length", () => ask(`{ ${"__typename ".repeat(MiB / 2)} }`), /5000 tokens/],
  [
    "an OTLP request, unzipped",
    () => post("/v1/traces", zipped("{", " ".repeat(MiB), 900), { "content-encoding": "gzip" }),
    /32 MiB/,
  ],
  [
    "a WebSocket message",
    async () => {
      const variables = { padding: "x".repeat(64 * MiB) };
      const answers = api.socket().iterate({ query: "{ __typename }", variables });
      return answers.next().then(JSON.stringify, ({ code }) => `closed with ${code}`);
    },
    /closed with 1009/,
  ],
  ["a REST request", () => post("/api/rubrics", Buffer.alloc(65 * MiB, " ")), /64 MiB/],
  ["a GraphQL request", () => post("/graphql", Buffer.alloc(65 * MiB, " ")), /64 MiB/],
])("past the limit on %s, a server with a small heap refuses", async (_name, send, message) => {
  expect((await send()).slice(0, 1000)).toMatch(message);
});

test("a large value of the wrong type is refused as a small one is, and is not quoted whole", async () => {
  const query = "query ($n: Int) { scorecards(first: $n) { nodes { id } } }";
  for (const n of ["x", `€${long}`, { [long]: [long] }]) {
    const response = await api.fetch("/graphql", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query, variables: { n } }),
    });
    const { value } = await api.socket().iterate({ query, variables: { n } }).next();
    expect(response.status).toBe(400);
    for (const { errors } of [await response.json(), value]) {
      expect(errors[0].message.length).toBeLessThan(40_000);
      expect(errors[0].message).toMatch(/^Variable "\$n" got invalid value/);
    }
  }
});

test("it stored none of that, and takes input that is at a limit", async () => {
  const { registryEntries, scorecards } = await api.query(
    "{ registryEntries(kind: DATASET, first: 500) { nodes { name } } scorecards { nodes { id } } }",
  );
  expect([registryEntries.nodes, scorecards.nodes]).toEqual([[{ name: "one" }], []]);
  const cases = [{ task: "x".repeat(8 * MiB - 1000), metadata: { a: JSON.parse(nested(99)) } }];
  expect(await rest("datasets", { cases })).toContain('"version":"1.0.0"');
  expect(await rest("rubrics", { criteria: criteria(50) })).toContain('"version":"1.0.0"');
  expect(await rest("rubrics", { id: "long", text: long.slice(1000) })).toContain('"1.0.0"');
  expect(await ask(`{ scorecard(id: "${overlong.slice(1)}") { id } }`)).toContain(
    '"scorecard":null',
  );
  expect(await start({ trials: 100, concurrency: 1024 })).toContain("ScorecardStarted");
});
