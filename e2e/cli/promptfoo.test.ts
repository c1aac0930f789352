import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { lacksPython } from "../../tools/testing/python.ts";
import { servedProject } from "./project.ts";

const models = await startModelServer({ apiKey: "made-up" });
const bodies = [];
const service = createServer(async (request, response) => {
  bodies.push(await json(request));
  response.end(JSON.stringify({ choices: [{ message: { content: "Served" } }] }));
});
await once(service.listen(0, "127.0.0.1"), "listening");
const serviceUrl = `http://127.0.0.1:${service.address().port}/`;
// Every OpenAI model that a config names is the scripted one.
const project = servedProject({ OPENAI_BASE_URL: models.openaiBaseUrl, OPENAI_API_KEY: "made-up" });
beforeEach(() => models.reset());
afterAll(() => Promise.all([models.close(), service.close()]));

async function run(path, ...flags) {
  const result = await project.cli("run", path, "--json", ...flags);
  return { ...result, cards: [result.json].flat() };
}
const runConfig = (config, files = {}) => {
  project.write({ ...files, "promptfooconfig.json": config });
  return run("promptfooconfig.json");
};
/** For each metric: whether its one score passed, or null if it is unmeasured. */
const outcomes = ({ metrics }) =>
  Object.fromEntries(metrics.map((m) => [m.metric, m.measured ? m.passed === 1 : null]));

test("the assertions of defaultTest hold for every test", async () => {
  project.write({
    "default.yaml": `prompts: ["{{q}}"]
providers: [{ id: echo }]
defaultTest:
  assert: [{ type: contains, value: Regards }]
tests:
  - { vars: { q: Lyon }, assert: [{ type: contains, value: Lyon }] }
  - { vars: { q: Nice }, assert: [{ type: contains, value: Nice }] }`,
  });
  const { code, cards } = await run("default.yaml");
  expect([code, cards[0].verdicts]).toMatchObject([1, { pass: 0, fail: 2 }]);
  expect((await project.cli("validate", "default.yaml")).code).toBe(0);
});

test("a chat is sent as its messages, and a judge can fail a case that matches", async () => {
  models.reset((call) =>
    call.model === "bot" ? "Paris" : verdictFor(call, call.model === "strict" ? 0 : 1),
  );
  const chat = ["system", "user", "assistant", "user"].map((role) => ({
    role,
    content: `${role} {{q}}`,
  }));
  const judged = (id, apiBaseUrl) => ({
    vars: { q: 'a "b"' },
    assert: [
      { type: "equals", value: "Paris" },
      {
        type: "llm-rubric",
        value: "Is kind",
        provider: { id, config: { apiBaseUrl, apiKeyEnvar: "OPENAI_API_KEY" } },
      },
    ],
  });
  const { cards } = await runConfig(
    {
      prompts: ["file://chat.json"],
      providers: ["openai:bot"],
      tests: [
        judged("anthropic:strict", models.url),
        judged("ollama:chat:mild", models.openaiBaseUrl),
      ],
    },
    { "chat.json": JSON.stringify(chat) },
  );
  expect(cards[0].verdicts).toMatchObject({ pass: 1, fail: 1 });
  expect(models.requests[0].body.messages).toEqual(
    chat.map(({ role }) => ({ role, content: `${role} a "b"` })),
  );
});

test.skipIf(lacksPython())("scripts and a program run from a converted config", async () => {
  const assert = Object.entries({
    expression: ["javascript", "output === '-x|-x'"],
    declared: ["javascript", "const n = output.length; n === 5;"],
    zero: ["javascript", "0"],
    below: ["javascript", "0.4", { threshold: 0.5 }],
    negated: ["not-javascript", "false"],
    throws: ["javascript", "output.no.such"],
    file: ["javascript", "file://checks.cjs:same"],
    body: ["python", "for c in output:\n  if c == '|':\n    return True\nreturn False\n"],
    python: ["python", "file://check.py"],
    ahead: ["regex", "x(?=\\|)"],
    changed: ["equals", "-X|-X", { transform: "output.toUpperCase()" }],
  }).map(([metric, [type, value, more]]) => ({ metric, type, value, ...more }));
  project.write({
    "old/promptfooconfig.json": {
      prompts: ["{{q}}"],
      providers: ["exec: node bot.cjs"],
      tests: [{ vars: { q: "-x" }, assert }],
    },
    "old/bot.cjs": "console.log(process.argv[2] + '|' + JSON.parse(process.argv[4]).vars.q);",
    "old/checks.cjs":
      "module.exports = { same: async (o, c) => ({ pass: o.startsWith(c.vars.q), score: 1 }) };",
    "old/check.py": "def get_assert(output, context):\n    return {'pass': False, 'score': 0.2}",
  });
  const convert = () => project.cli("convert", "old/promptfooconfig.json", "--out", "new/evals");
  expect((await convert()).code).toBe(0);
  expect(await convert()).toMatchObject({ code: 2, stderr: expect.stringContaining("in the way") });
  expect(outcomes((await run("new/evals/eval.yaml")).cards[0])).toEqual({
    ...{ expression: true, declared: true, zero: false, below: false, negated: true, throws: null },
    ...{ file: true, body: true, python: false, ahead: true, changed: true },
  });
});

test.skipIf(lacksReferenceData()).for([
  ["simple-test", 2, 0],
  ["simple-csv", 2, 0],
  ["self-grading", 2, 0],
  ["named-metrics", 2, 0],
  ["rag-eval", 1, 10],
  ["openai-tools-call", 1, 2],
  ["http-provider", 2, 0],
])("the published config %s runs", async ([name, scorecards, unsupported]) => {
  cpSync(referenceData("promptfoo-configs/promptfoo/examples", name), join(project.dir, name), {
    recursive: true,
  });
  const path = `${name}/promptfooconfig.yaml`;
  project.write({ [path]: (await project.read(path)).replace(/https?:\/\/\S+/g, serviceUrl) });
  const toolCalls = [{ name: "get_current_weather", arguments: { location: "Boston, MA" } }];
  models.reset(({ body }) => {
    const answers = body.messages && !body.response_format;
    if (answers) return body.tools ? { toolCalls } : "Ahoy";
  });

  const { cards } = await run(path);
  expect(cards).toHaveLength(scorecards);
  expect(models.rejected).toEqual([]);
  for (const { status, metrics } of cards) {
    const total = (key) => metrics.reduce((sum, metric) => sum + metric[key], 0);
    expect([status, total("skipped"), total("errored")]).toEqual(["COMPLETED", unsupported, 0]);
  }
  if (name === "openai-tools-call")
    expect(cards[0].verdicts).toMatchObject({ pass: 2, fail: 0, undecided: 2 });
  if (name === "http-provider")
    expect(bodies).toContainEqual({ prompt: "Write a tweet about bananas", model: "gpt-5" });
});
