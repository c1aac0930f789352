import { afterAll, beforeAll, expect, test } from "vitest";
import { type RealServer, serveOllama } from "../../tools/real-models/serve.ts";
import { evalRunner } from "./run-eval.ts";

const run = evalRunner();
let server: RealServer;
beforeAll(async () => {
  server = await serveOllama("smollm2");
});
afterAll(() => server.close());

test("a real model holds a conversation as the user", async () => {
  const goals = ["a refund of order 17", "to know the opening hours", "a recipe for soup"];
  const small = { provider: "openai", model: "smollm2", baseUrl: server.baseUrl, timeoutSec: 900 };
  const { scorecard, results } = await run("conversation", {
    datasets: [{ id: "goals", cases: goals.map((goal) => ({ vars: { goal } })) }],
    models: [
      { id: "agent", ...small, maxTokens: 40, params: { temperature: 0 } },
      // A model this small rambles, so its message ends with its first line.
      { id: "user", ...small, maxTokens: 200, params: { temperature: 0, stop: ["\n"] } },
    ],
    harnesses: [{ id: "shop", kind: "model", model: "agent", system: "You work in a shop." }],
    run: {
      user: { model: "user", instructions: "You want {{vars.goal}}.", maxTurns: 3 },
      graders: [{ id: "latency", config: { max: 100_000 } }],
    },
  });

  expect(scorecard.verdicts.fail).toBe(0);
  expect(Math.max(...results.map(({ turns }) => turns.length))).toBeGreaterThan(1);
  const turns = results.flatMap((result) => result.turns);
  expect(turns.every(({ user, output }) => user.trim() && output.trim())).toBe(true);
  expect(scorecard.usage.userCalls).toBeGreaterThanOrEqual(turns.length);
});
