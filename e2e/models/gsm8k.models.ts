import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { liteLlmKey, serveLiteLlm, serveOllama } from "../../tools/real-models/serve.ts";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { evalRunner } from "./run-eval.ts";

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

describe.skipIf(lacksReferenceData())("a real model on GSM8K", () => {
  const run = evalRunner({ LITELLM_KEY: liteLlmKey });
  const servers = {};
  beforeAll(async () => {
    servers.direct = await serveOllama("smollm2");
  });
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.close())));

  const cases = (count) =>
    readFileSync(referenceData("gsm8k/example_model_solutions.jsonl"), "utf8")
      .split("\n", count)
      .map((line) => JSON.parse(line))
      .map((row) => ({
        task: row.question,
        expected: row.ground_truth.split("A: ").at(-1),
        output: row["175b_verification"].solution,
      }));

  const model = (route, more) => ({
    id: "small",
    provider: "openai",
    model: "smollm2",
    baseUrl: servers[route].baseUrl,
    secret: route === "litellm" ? "LITELLM_KEY" : undefined,
    maxTokens: 256,
    timeoutSec: 900,
    // At a dollar a token, a cost is a count of tokens.
    price: { input: 0, output: 1_000_000 },
    params: { temperature: 0 },
    ...more,
  });

  describe.each(["direct", "litellm"])("%s", (route) => {
    beforeAll(async () => {
      servers[route] ??= await serveLiteLlm(servers.direct, "smollm2");
    });

    test("answers 50 questions as a harness", async () => {
      const { scorecard, results } = await run(`harness-${route}`, {
        datasets: [{ id: "gsm8k", cases: cases(50).map(({ output, ...item }) => item) }],
        models: [model(route)],
        harnesses: [{ id: "solver", kind: "model", model: "small" }],
        run: { graders: [{ id: "answer-match", config: { mode: "last-number" } }], concurrency: 8 },
      });

      expect(scorecard).toMatchObject({ status: "COMPLETED", progress: { settled: 50 } });
      const tokens = results.map(
        ({ trace }) => trace.find(({ type }) => type === "llm_call").outputTokens,
      );
      expect(Math.min(...tokens)).toBeGreaterThan(0);
      expect(Math.max(...tokens)).toBeLessThanOrEqual(256);
      expect(scorecard.usage.harnessCostUsd).toBe(sum(tokens));
      expect(scorecard.metrics[0].errored).toBe(0);
      expect(scorecard.metrics[0].measured).toBeGreaterThan(25);
      for (const { output, expected, verdict } of results) {
        const numbers = output.replaceAll(",", "").match(/\d+(\.\d+)?/g) ?? [];
        const wanted = Number(expected.replaceAll(",", ""));
        if (verdict === "PASS") expect(numbers.map(Number), output).toContain(wanted);
        if (verdict === "FAIL") expect(Number(numbers.at(-1)), output).not.toBe(wanted);
      }
    });

    const labels = [
      { label: "right", value: 1 },
      { label: "wrong", value: 0 },
    ];
    const criteria = [{ id: "answer", description: "Is the answer right?", labels }];

    test("judges recorded answers, by labels and by a score", async () => {
      const judge = { kind: "model", model: "small" };
      const { scorecard, results } = await run(
        `judge-${route}`,
        {
          datasets: [{ id: "recorded", file: "recorded.json" }],
          models: [model(route, { maxTokens: 120 })],
          judges: [
            { id: "labels", ...judge, criteria },
            { id: "score", ...judge, rubric: "Is the answer right?" },
          ],
          run: { concurrency: 8, cache: false },
        },
        { "recorded.json": cases(6) },
      );

      expect(scorecard).toMatchObject({ status: "COMPLETED", progress: { settled: 6 } });
      // The schema holds it to the labels. A model this small seldom keeps a score within 0 to 1.
      expect(scorecard.metrics[0].measured).toBeGreaterThan(0);
      const scores = results.flatMap((result) => result.scores).filter(({ detail }) => detail);
      expect(scores).toHaveLength(12);
      expect(scorecard.usage.outputTokens).toBe(
        sum(scores.map(({ detail }) => detail.outputTokens)),
      );
      for (const { status, value, code, detail } of scores) {
        if (status === "MEASURED") {
          const said = JSON.parse(detail.raw);
          expect(value, detail.raw).toBe(
            said.score ?? Number(said.criteria.answer.label === "right"),
          );
        } else {
          expect(["VERDICT_INVALID", "TRUNCATED"], detail.raw).toContain(code);
          expect(value).toBeNull();
        }
      }
    });
  });
});
