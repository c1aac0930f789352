import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import { estimateEval, judgeSpend } from "../index.ts";

describe("on one database", () => {
  const kit = runKit(databases[0]);
  const graders = (config) => [{ id: "similarity", config: { model: "m", ...config } }];

  /** The scripted server's embedding of a text counts its letters. */
  async function run(rows, config, bundle) {
    const cases = rows.map(([, expected, ...alternatives], n) => ({
      id: `${n}`,
      task: "?",
      expected,
      alternatives,
    }));
    const outputs = rows.map(([output], n) => ({ caseId: `${n}`, output }));
    const done = await kit.run(cases, { outputs, graders: graders(config), judges: [] }, bundle);
    return { ...done, scores: done.results.map(({ scores }) => scores[0]) };
  }

  test("similarity is the best cosine, and what cannot be embedded costs only its own case", async () => {
    await kit.worker();
    const rows = [
      ["aaabbbb", "a"],
      ["ab", "c", "ba"],
      [" ", "a"],
      ["a", undefined],
      ["a".repeat(40_000), "a"],
      ["123", "a"],
    ];
    const { scores, results } = await run(rows, { threshold: 0.7 });
    expect(scores).toMatchObject([
      { value: 0.6, pass: false },
      { value: 1, pass: true },
      { value: 0, pass: false, reason: "The output is empty." },
      { code: "NOT_APPLICABLE" },
      { code: "PROVIDER_ERROR", reason: expect.stringContaining("answered 400") },
      { code: "PROVIDER_ERROR", reason: expect.stringContaining("all zeros") },
    ]);
    expect(results.slice(0, 2).map(({ verdict }) => verdict)).toEqual(["FAIL", "PASS"]);
  });

  test("embeddings are batched, tried again, metered and cached", async () => {
    await kit.worker();
    kit.models.reply = ({ number }) => (number === 2 ? { status: 429 } : undefined);
    const rows = Array.from({ length: 200 }, (_, n) => [`out ${n}`, `answer ${n}`]);
    const first = await run(rows);
    expect(first.metrics[0]).toMatchObject({ measured: 200 });
    expect(kit.models.rejected).toEqual([]);
    const calls = kit.models.calls - 1;
    expect(calls).toBeLessThan(100);
    expect(judgeSpend(first.usage)).toMatchObject({ calls, costUsd: expect.closeTo(calls / 1000) });

    kit.models.reset();
    const second = await run([...rows, ["new", "answer 7"]]);
    expect(kit.models.requests.map(({ body }) => body.input)).toEqual([["new"]]);
    expect(second.scores.slice(0, 200)).toEqual(first.scores);
    expect(judgeSpend(second.usage).cacheHits).toBe(200);
  });

  test("a reply with too few embeddings is an error, and a provider with none a skip", async () => {
    await kit.worker();
    kit.models.reply = () => ({ body: { data: [] } });
    expect((await run([["few", "some"]])).scores).toMatchObject([{ code: "PROVIDER_ERROR" }]);
    const bundle = {
      models: [{ id: "c", provider: "anthropic", model: "c", baseUrl: kit.models.url }],
    };
    expect((await run([["a", "b"]], { model: "c" }, bundle)).scores).toMatchObject([
      { code: "MODEL_NOT_CONFIGURED", reason: expect.stringContaining("no embeddings") },
    ]);
  });

  describe("an estimate", () => {
    const cases = Array.from({ length: 300 }, (_, n) => ({
      id: `${n}`,
      task: "x".repeat(400),
      expected: "y".repeat(200),
    }));
    async function estimate(harness, run = {}) {
      const priced = {
        id: "p",
        provider: "openai",
        model: "p",
        baseUrl: kit.models.url,
        maxTokens: 50,
      };
      const bundle = {
        datasets: [{ id: "dry", cases }],
        models: [
          { ...priced, price: { input: 2, output: 10 } },
          { ...priced, id: "unpriced" },
        ],
        harnesses: [{ id: "h", ...harness }],
        rubrics: [{ id: "seen", text: "Is the page right?", requires: ["dom"] }],
        judges: [{ id: "page", kind: "model", model: "p", rubric: { id: "seen" } }],
      };
      const base = { dataset: "dry", harness: "h", judges: [], graders: [{ id: "answer-match" }] };
      return (await estimateEval(kit.engine, kit.actor, { bundle, runs: [{ ...base, ...run }] }))
        .runs[0];
    }

    test("prices a model harness and embeddings", async () => {
      const harness = { kind: "model", model: "p", system: "s".repeat(400) };
      expect(
        await estimate(harness, { trials: 2, graders: graders({ model: "p" }) }),
      ).toMatchObject({
        harnessRuns: 600,
        harnessInputTokens: 600 * 200,
        harnessOutputTokens: 600 * 50,
        harnessCostUsd: expect.closeTo(0.54, 6),
        judgeCostUsd: expect.closeTo(0.24, 6),
        costUsd: expect.closeTo(0.78, 6),
      });
    });

    test("leaves unknown what has no price, and counts a judge whose evidence may come", async () => {
      const unknown = { harnessCostUsd: null, costUsd: null };
      expect(await estimate({ kind: "model", model: "unpriced" })).toMatchObject(unknown);
      const service = await estimate({ kind: "http", url: kit.models.url }, { judges: ["page"] });
      expect(service).toMatchObject({ ...unknown, harnessInputTokens: null, judgeCalls: 300 });
    });
  });
});
