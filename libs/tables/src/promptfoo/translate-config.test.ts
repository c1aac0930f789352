import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { parseEvalFile } from "../eval-file/read-eval-file.ts";
import { isPromptfooConfig } from "./read-config.ts";
import { translateConfig } from "./translate-config.ts";

const root = mkdtempSync(join(tmpdir(), "promptfoo-"));
afterAll(() => rmSync(root, { recursive: true }));

function write(files) {
  const dir = mkdtempSync(join(root, "config-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === "string" ? content : stringify(content));
  }
  return dir;
}

async function translate(config, files = {}, options = {}) {
  const whole = {
    prompts: ["{{q}}"],
    providers: ["echo"],
    tests: [{ vars: { q: "a" } }],
    ...config,
  };
  const path = join(write({ ...files, "c.yaml": whole }), "c.yaml");
  const { spec, warnings, toYaml } = await translateConfig(path, { env: {}, ...options });
  expect((await parseEvalFile(toYaml(), "eval.yaml")).data).toEqual(spec);
  return { ...spec, cases: spec.datasets[0].cases, warnings: warnings.map((w) => w.message) };
}

const graded = async (assertion, files?) =>
  (await translate({ tests: [{ vars: { q: "a" }, assert: [assertion] }] }, files)).cases[0].graders;

describe("assertions", () => {
  const match = (mode, expect, more = {}) => ({
    id: "answer-match",
    config: { mode, expect, ...more },
  });

  it.each([
    [{ type: "equals", value: { a: 1 } }, match("exact", '{"a":1}')],
    [
      { type: "not-equals", value: "" },
      { ...match("exact", ""), not: true },
    ],
    [{ type: "contains", value: "{{q | upper}}" }, match("contains", "A")],
    [{ type: "contains", value: " a." }, match("regex", " a\\.")],
    [{ type: "contains-any", value: 'a, "b, c"' }, match("contains", ["a", "b, c"])],
    [
      { type: "icontains-all", value: ["a", 7] },
      match("contains", ["a", "7"], { ignoreCase: true, require: "all" }),
    ],
    [
      { type: "is-json", value: { type: "object" } },
      { id: "json-schema", config: { schema: { type: "object" } } },
    ],
    [
      { type: "latency", threshold: 1500 },
      { id: "latency", config: { max: 1.5 } },
    ],
    [
      { type: "similar", value: "x" },
      {
        id: "similarity",
        config: { model: "grader-text-embedding-3-large", expect: "x", threshold: 0.75 },
      },
    ],
  ])("%j", async (assertion, grader) => {
    expect(await graded(assertion)).toEqual([{ ...grader, name: assertion.type }]);
  });

  it.each([
    { type: "factuality", value: "x" },
    { type: "contains", value: "x", weight: 0 },
    { type: "contains", value: "x", transform: "file://t.py" },
    { type: "llm-rubric", value: "x", provider: "bedrock:titan" },
    { type: "javascript", value: "context.prompt === output" },
    { type: "assert-set", threshold: 0.5, assert: [{ type: "is-json" }] },
    { type: "constructor", value: "x" },
  ])("%j is unsupported", async (assertion) => {
    expect(await graded(assertion)).toMatchObject([{ id: "unsupported", name: assertion.type }]);
  });

  it("requires judges and costs", async () => {
    const tests = [
      { assert: [{ type: "cost", threshold: 1 }] },
      { assert: [{ type: "llm-rubric", value: "Kind", metric: "tone" }] },
    ];
    expect((await translate({ tests })).run.required).toEqual(["cost", "judge:tone"]);
  });
});

describe("tests", () => {
  it("come from files, with defaults, references and each combination of vars", async () => {
    const { cases } = await translate(
      {
        defaultTest: {
          vars: { doc: "file://doc.txt" },
          assert: [{ $ref: "#/assertionTemplates/j" }],
        },
        assertionTemplates: { j: { type: "is-json" } },
        tests: ["file://tests/*.yaml"],
      },
      {
        "doc.txt": "{{kept}}\n",
        "tests/a.yaml": [{ vars: { q: "{{w}}!", w: "{{n}}", n: ["1", "2"] } }],
      },
    );
    expect(cases.map(({ vars }) => vars)).toEqual([
      { doc: "{{kept}}", q: "1!", w: "1", n: "1" },
      { doc: "{{kept}}", q: "2!", w: "2", n: "2" },
    ]);
    expect(cases[1].graders).toEqual([{ id: "json-schema", name: "is-json" }]);
  });

  it("a table's cells stay data", async () => {
    const { cases } = await translate(
      {
        tests: "t.csv",
        defaultTest: {
          vars: { wrapped: "<{{q}}>" },
          assert: [
            { type: "contains", value: "{{q}}" },
            { type: "javascript", value: "output === '{{q}}'" },
          ],
        },
      },
      { "t.csv": "q,__expected\n{{7*7}},javascript:true\nfile://c.yaml,file://c.yaml\n" },
    );
    for (const [index, q] of ["{{7*7}}", "file://c.yaml"].entries()) {
      expect(cases[index].vars).toEqual({ q, wrapped: `<${q}>` });
      expect(cases[index].graders).toMatchObject([
        { config: { expect: q } },
        { id: "unsupported" },
        { id: "unsupported" },
      ]);
    }
  });
});

describe("prompts and providers", () => {
  it("a plain prompt stays a template, and any other is filled in for each case", async () => {
    const { harnesses, cases, run } = await translate(
      { prompts: ["file://p.txt"], providers: ["openai:gpt-4o"] },
      { "p.txt": "Say {{ q }}\r\n---\r\n{{q | upper}}{{missing}}\r\n" },
    );
    expect(harnesses.map(({ prompt }) => prompt)).toEqual([
      "Say {{vars.q}}",
      "{{vars._rendered1}}",
    ]);
    expect(cases[0]).toMatchObject({ task: "q: a", vars: { q: "a", _rendered1: "A" } });
    expect(run.harness).toEqual(["openai-gpt-4o.prompt-1", "openai-gpt-4o.prompt-2"]);
  });

  it.each([
    ["openai:chat:gpt-4o", { provider: "openai", model: "gpt-4o", params: { temperature: 0 } }],
    ["ollama:chat:qwen3:4b", { model: "qwen3:4b", baseUrl: "http://localhost:11434/v1" }],
    [
      { id: "anthropic:messages:claude-x", config: { max_tokens: 9 } },
      { provider: "anthropic", maxTokens: 9 },
    ],
    [{ "openai:m": { config: { apiKey: "{{env.MINE}}" } } }, { model: "m", secret: "MINE" }],
  ])("%j", async (provider, model) => {
    expect((await translate({ providers: [provider] })).models).toMatchObject([model]);
  });

  it.each([
    [{ body: { key: "{{env.SHOP_KEY}}" } }, "SHOP_KEY would be stored"],
    [
      { body: {}, headers: { Authorization: "Bearer {{env.AUTH}}" } },
      '"Authorization" would be stored',
    ],
  ])("a key from the environment is not stored: %j", async (config, message) => {
    const providers = [{ id: "https://shop.example.com", config }];
    await expect(translate({ providers })).rejects.toThrow(message);
  });

  it("names everything in the way at once, each on its line", async () => {
    const { message } = await translate({
      prompts: ["file://gone.txt", "make.py:prompt"],
      providers: [
        "bedrock:titan",
        { id: "openai:m", config: { apiKey: "sk-not-a-key" } },
        { id: "https://shop.example.com", config: { body: {}, transformResponse: "f(json)" } },
      ],
      tests: [{ threshold: 0.5 }],
      scenarios: [],
    }).catch((error) => error);
    expect(message).toContain("c.yaml:2: prompts[0]: gone.txt: There is no such file.");
    for (const name of [
      "make.py",
      "bedrock:titan",
      "apiKeyEnvar",
      "transformResponse",
      '"threshold"',
      '"scenarios"',
    ])
      expect(message).toContain(name);
    expect(message).not.toContain("sk-not-a-key");
  });
});

it("tells a config from a table and an eval file", async () => {
  const files = {
    "config.yaml": "providers: [echo]\nprompts: [a]",
    "config.json": '{"providers": ["echo"], "prompts": ["a"]}',
    "table.json": '{"prompts": [{"task": "a", "providers": "b"}]}',
    "eval.yaml": "datasets:\n  - cases: [{ vars: { providers: a, tests: b } }]",
  };
  const dir = write(files);
  const found = await Promise.all(
    Object.keys(files).map((name) => isPromptfooConfig(join(dir, name))),
  );
  expect(found).toEqual([true, true, false, false]);
});

describe.skipIf(lacksReferenceData())("published configs", () => {
  const read = (folder) =>
    translateConfig(referenceData("promptfoo-configs", folder, "promptfooconfig.yaml"), {
      env: {},
    });

  it.each([
    ["simple-test", { "answer-match": 3, "json-schema": 1, script: 2, similarity: 1, judge: 1 }],
    ["simple-csv", { "answer-match": 4 }],
    ["self-grading", { judge: 2, script: 2 }],
    ["named-metrics", { judge: 5, "json-schema": 1, script: 1, similarity: 1 }],
    ["rag-eval", { "answer-match": 1, unsupported: 10 }],
    // Seven assertions, and "answered" for the test that has none.
    ["openai-tools-call", { script: 6, unsupported: 2 }],
    ["http-provider", { "answer-match": 1 }],
  ])("%s has a grader for each assertion", async (name, expected) => {
    const counts = {};
    for (const { graders } of (await read(`promptfoo/examples/${name}`)).spec.datasets[0].cases)
      for (const { id } of graders) counts[id] = (counts[id] ?? 0) + 1;
    expect(counts).toEqual(expected);
  });

  it.each([
    ["promptfoo/examples/external-defaulttest", "transformVars"],
    ["promptfoo/examples/multiple-turn-conversation", "_conversation"],
    ["promptfoo/examples/separate-test-configs", "asserts/assert.js"],
    ["HartBrook--lookagain/evals", "prompt-loader.js"],
    ["Alexhans--eval-ception/exams/airflow-localizer-es", "opencode:sdk"],
    ["anthropics--claude-cookbooks/skills/classification/evaluation", "prompts.py"],
    ["DietrichGebert--ponytail/benchmarks", "arms/baseline.js"],
    ["Gsync--jobsync/evals/job-match", "prompt.ts"],
  ])("%s names %s", async (folder, name) => {
    await expect(read(folder)).rejects.toThrow(name);
  });
});
