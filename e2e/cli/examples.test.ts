import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { lacks } from "../../tools/testing/needs.ts";
import { servedProject } from "./project.ts";

const models = await startModelServer({ apiKey: "scripted-key" });
afterAll(() => models.close());
const project = servedProject({
  OPENAI_API_KEY: "scripted-key",
  OPENAI_BASE_URL: models.openaiBaseUrl,
});

const example = (...path) => join(import.meta.dirname, "../../examples", ...path);
const run = (name, ...flags) => project.cli("run", example(name, "eval.yaml"), "--json", ...flags);
const metric = ({ metrics }, name) => metrics.find((each) => each.metric === name);

test("quickstart: two agents, as one table and a file each", async () => {
  const { code, json } = await run("quickstart", "--markdown", "r.md", "--cases", "cases.jsonl");
  expect(code).toBe(0);
  expect(json.map(({ name, verdicts }) => [name, verdicts.pass, verdicts.fail])).toEqual([
    ["quickstart/agent-v1", 15, 15],
    ["quickstart/agent-v2", 27, 3],
  ]);
  expect(json.map((each) => metric(each, "judge:rule-based:grounded").passed)).toEqual([19, 30]);
  expect((await project.read("r.md")).match(/^\| Metric /gm)).toHaveLength(1);
  expect(await project.readLines("cases.agent-v2.jsonl")).toHaveLength(30);
});

test("recorded-outputs", async () => {
  const { code, json } = await run("recorded-outputs");
  expect([code, json.verdicts.pass, json.gate.passed]).toEqual([0, 7, true]);
});

test("extraction: a metric for each field, and a difference by path", async () => {
  const { code, json } = await run("extraction", "--cases", "invoices.jsonl");
  expect([code, json.verdicts.pass, json.verdicts.fail]).toEqual([0, 4, 2]);
  const passed = (field) => metric(json, `json-match:${field}`).passed;
  expect(["number", "customer.name", "total"].map(passed)).toEqual([6, 5, 5]);
  expect(metric(json, "no-nulls").passed).toBe(5);
  expect(await project.read("invoices.jsonl")).toContain("total: expected 1250, and got 1.25.");
});

test("model-judge", async () => {
  models.reset((call) => verdictFor(call, { faithful: call.prompt.includes("ferry") ? 0 : 1 }));
  const { code, json } = await run("model-judge");
  expect([code, json.verdicts.pass, json.verdicts.fail, models.calls]).toEqual([0, 3, 1, 4]);
  expect(metric(json, "judge:summary").mean).toBeCloseTo(3.5 / 4, 10);
});

test("a table is judged by --rubric and --judge-model alone", async () => {
  models.reset();
  const flags = ["--rubric", "Is brief.", "--judge-model", "openai:any:8b", "--json"];
  const { json } = await project.cli("run", example("model-judge/summaries.jsonl"), ...flags);
  expect(json.metrics).toMatchObject([{ metric: "judge:inline", measured: 4 }]);
  expect(models.requests[0]).toMatchObject({
    model: "any:8b",
    prompt: expect.stringContaining("Is brief."),
  });
});

test("http-service", async () => {
  const service = spawn(process.execPath, [example("http-service/service.js"), "0"]);
  onTestFinished(() => void service.kill());
  const [url] = String(await once(service.stdout, "data")).match(/http:\S+/);
  const text = await project.read(example("http-service/eval.yaml"));
  project.write({ "http.yaml": text.replace("http://127.0.0.1:8750", url) });
  const { code, json } = await project.cli("run", "http.yaml", "--json");
  expect([code, json.verdicts.pass, json.verdicts.fail]).toEqual([0, 5, 1]);
});

test("coding-task", async () => {
  const { code } = await run("coding-task", "--cases", "cases.jsonl");
  expect(code).toBe(0);
  const cases = await project.readLines("cases.jsonl");
  expect(cases.map(({ verdict }) => verdict)).toEqual(["PASS", "PASS", "FAIL"]);
});

const python = (...args) => spawnSync("python3", args, { cwd: project.dir, encoding: "utf8" });

test.skipIf(lacks("python3", python("--version").status === 0))(
  "a Python agent and scorer use their own virtualenv",
  async () => {
    python("-m", "venv", "--without-pip", "repo/.venv");
    const version = python(
      "-c",
      "import sys; print(*sys.version_info[:2], sep='.', end='')",
    ).stdout;
    project.write({
      [`repo/.venv/lib/python${version}/site-packages/only_here.py`]:
        "def shout(text): return text.upper()",
      "repo/agent.py":
        "import json, sys, only_here\nprint(only_here.shout(json.load(sys.stdin)['task']))",
      "repo/score.py": `import json, sys, only_here
given = json.load(open(sys.argv[1]))
same = given["output"].strip() == only_here.shout(given["case"]["expected"])
print(json.dumps({"value": int(same), "pass": same}))`,
      "repo/eval.yaml": `datasets: [{ id: words, cases: [{ task: a, expected: a }, { task: b, expected: c }] }]
harnesses: [{ id: shouter, kind: command, command: [.venv/bin/python, agent.py] }]
run:
  graders:
    - id: script
      config: { language: python, entrypoint: score.py, interpreter: .venv/bin/python, sandbox: false }`,
    });
    const { code, json } = await project.cli("run", "repo/eval.yaml", "--json");
    expect([code, json.verdicts.pass, json.verdicts.fail]).toEqual([0, 1, 1]);
  },
);
