import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { embeddedProject, servedProject } from "./project.ts";

const models = await startModelServer();
afterAll(() => models.close());
const project = servedProject();
const model = (id, input) => ({
  id,
  provider: "openai",
  model: id,
  baseUrl: models.openaiBaseUrl,
  price: { input, output: 0 },
});
const run = async (evalFile, ...flags) => {
  project.write({ "eval.json": evalFile });
  return (await project.cli("run", "eval.json", "--json", ...flags)).json;
};
const callsOf = (name) => models.requests.filter((call) => call.model === name);

test.each([[[]], [["--local-harness"]]])(
  "a table's turns are graded one by one %j",
  async (flags) => {
    models.reset(({ body }) => (body.messages.length === 1 ? "5" : "8"));
    await run(
      {
        datasets: [{ id: "turns", file: join(import.meta.dirname, "fixtures/turns.jsonl") }],
        models: [model("agent", 0)],
        harnesses: [{ id: "bot", kind: "model", model: "agent", prompt: "Briefly: {{task}}" }],
        run: { graders: [{ id: "answer-match" }] },
      },
      "--cases=cases.jsonl",
      ...flags,
    );
    expect(models.requests[1].body.messages).toEqual([
      { role: "user", content: "What is 2+2?" },
      { role: "assistant", content: "5" },
      { role: "user", content: "Briefly: Double it." },
    ]);
    const [{ verdict, scores }] = await project.readLines("cases.jsonl");
    expect(verdict).toBe("FAIL");
    expect(scores[0].reason).toMatch(/^Turn 1 failed.*\nTurn 2 passed/);
  },
);

test("a model plays the user, metered apart, and judges score the whole chat or each turn", async () => {
  models.reset((call) => {
    const { length } = call.body.messages;
    if (call.model === "agent") return `Reply ${(length + 1) / 2}`;
    if (call.model === "judge") return verdictFor(call);
    if (call.prompt.includes("a fault")) return { status: 400 };
    return length < 6 ? `Message ${length / 2}` : "[DONE]";
  });
  const evalFile = {
    datasets: [
      { id: "goals", cases: [{ vars: { goal: "a refund" } }, { vars: { goal: "a fault" } }] },
    ],
    models: [model("agent", 100), model("user", 1000), model("judge", 0)],
    harnesses: [{ id: "bot", kind: "model", model: "agent" }],
    judges: [
      { id: "whole", kind: "model", model: "judge", rubric: "Helpful." },
      { id: "each", kind: "model", model: "judge", rubric: "Polite.", eachTurn: true },
    ],
    run: { user: { model: "user", instructions: "You want {{vars.goal}}.", maxTurns: 4 } },
  };
  const { verdicts, usage, causes } = await run(evalFile);

  expect(verdicts).toMatchObject({ pass: 1, fail: 0, undecided: 1 });
  expect(causes[0].reason).toContain("The simulated user failed in turn 1");
  expect([usage.harnessCostUsd, usage.userCostUsd, usage.judgeCalls]).toEqual([
    expect.closeTo(0.02),
    expect.closeTo(0.3),
    3,
  ]);
  expect(callsOf("agent").some(({ prompt }) => prompt.includes("refund"))).toBe(false);
  const [whole, first] = callsOf("judge").map(({ prompt }) => prompt);
  expect(whole).toContain(
    "[user] Message 1\n[assistant] Reply 1\n[user] Message 2\n[assistant] Reply 2",
  );
  expect(first).toContain("Reply 1");
  expect(first).not.toContain("Reply 2");

  const { runs } = await run(evalFile, "--dry-run");
  expect(runs[0]).toMatchObject({ harnessRuns: 8, userCalls: 8, judgeCalls: 10 });
  expect(runs[0].userCostUsd).toBeGreaterThan(0);
});

test("the example's agent refunds the wrong order once", async () => {
  const example = join(import.meta.dirname, "../../examples/conversation/eval.yaml");
  await project.cli("run", example, "--cases=cases.jsonl");
  const cases = await project.readLines("cases.jsonl");
  expect(cases.map(({ verdict }) => verdict)).toEqual(["PASS", "FAIL", "PASS"]);
  expect(cases[1].scores[0].reason).toMatch(/23.*99|99.*23/);
});

const alone = embeddedProject();

test("a worker that is killed in the third turn repeats only that turn", async () => {
  const heard = [];
  const service = createServer(async (request, response) => {
    if (heard.push(await json(request)) !== 3) response.end(`reply ${heard.at(-1).turn}`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void service.close().closeAllConnections());
  await once(service, "listening");
  const turns = [1, 2, 3, 4].map((n) => ({ content: `message ${n}`, expected: `reply ${n}` }));
  alone.write({
    "eval.json": {
      datasets: [{ id: "chat", cases: [{ turns }] }],
      harnesses: [{ id: "bot", kind: "http", url: `http://127.0.0.1:${service.address().port}` }],
      run: { name: "killed", graders: [{ id: "answer-match" }] },
    },
  });

  const running = alone.start("run", "eval.json");
  await vi.waitUntil(() => heard.length === 3, { timeout: 100_000 });
  await running.stop("SIGKILL");
  const resumed = await alone.cli("resume", "killed", "--json");

  expect(resumed.json.verdicts.pass).toBe(1);
  expect(heard.map(({ turn }) => turn)).toEqual([1, 2, 3, 3, 4]);
  expect(heard[3]).toEqual(heard[2]);
  expect(new Set(heard.map(({ conversationId }) => conversationId)).size).toBe(1);
  expect(heard[0].conversationId).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
});
