import { describe, expect, test, vi } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import { estimateEval, retryScorecard, startEval, tryJudge } from "../index.ts";

// Two kinds that the product lacks, each added by its list alone.
const numeric = vi.hoisted(() => ({ metric }) => [
  { metric, kind: "NUMERIC", unit: "COUNT", authority: "none" },
]);

vi.mock("../../../core/src/graders/grader-kinds.ts", async (original) => {
  const { z } = await import("zod");
  const wordy = {
    id: "wordy",
    summary: "The length of what a model says to the output.",
    config: z.strictObject({ model: z.string() }),
    refs: ({ model }) => ({ model: { kind: "model", ref: model } }),
    metrics: numeric,
    estimate: ({ pins }) => [{ model: pins.model, inputTokens: 100, outputTokens: 0 }],
    async prepare({ metric, pins }, tools) {
      const { transport } = await tools.connect(pins.model);
      return {
        async run({ observation }, control) {
          const messages = [{ role: "user", content: observation.output }];
          const { text } = await transport({ messages }, control);
          return { scores: [{ metric, status: "MEASURED", value: text.length }] };
        },
      };
    },
  };
  return { graderKinds: [...(await original()).graderKinds, wordy] };
});

vi.mock("../../../core/src/judging/judge-kinds.ts", async (original) => {
  const { z } = await import("zod");
  const count = {
    id: "count",
    summary: "How many of its members pass.",
    config: z.strictObject({ of: z.array(z.string()) }),
    members: ({ of }) => of.map((judge) => ({ judge })),
    metrics: numeric,
    prepare: ({ metric, members }) => ({
      async run({ earlier }) {
        const passes = earlier.filter((s) => s.pass && members.some((m) => m.metric === s.metric));
        return { scores: [{ metric, status: "MEASURED", value: passes.length }] };
      },
    }),
  };
  const list = await original();
  list.judgeKinds.push(count);
  return list;
});

describe("a new kind of scorer", () => {
  const kit = runKit(databases[0]);
  const wordy = { id: "wordy", config: { model: "m" } };
  const outcomes = ({ scores }) => scores.map((s) => [s.metric, s.value ?? s.code]);
  const withJudges = (...more) => {
    const { models, judges } = kit.judgeBundle();
    return { models, judges: [...judges, ...more] };
  };

  test("a grader's calls are pinned, estimated and metered, also as a case's own", async () => {
    await kit.worker();
    kit.models.reset(() => "four");
    const cases = someCases(2).map((item) => ({ ...item, graders: [wordy] }));
    const card = await kit.run(cases, { addGraders: [{ ...wordy, name: "again" }] });
    expect(outcomes(card.results[0])).toEqual([
      ["wordy", 4],
      ["again", 4],
    ]);
    expect(card.usage.judges).toMatchObject({ wordy: { calls: 2 }, again: { costUsd: 0.002 } });
    expect(card.versionIds).toHaveLength(2);

    const runs = [{ dataset: "d", open: true }];
    const estimate = await estimateEval(kit.engine, kit.actor, { bundle: null, runs });
    expect(estimate.runs).toMatchObject([{ judgeCalls: 2, judgeCostUsd: 0.002 }]);
  });

  test("a grader's model needs a key, and under a budget a price", async () => {
    const [{ price: _, ...model }] = kit.judgeBundle().models;
    const bundle = { models: [{ ...model, id: "bare", secret: "ABSENT" }] };
    const graders = [{ ...wordy, config: { model: "bare" } }];
    const { warnings } = await kit.start(someCases(1), { graders }, bundle);
    expect(warnings).toEqual([expect.stringMatching(/^wordy will be skipped.*SECRET_MISSING/)]);
    await expect(kit.start(someCases(1), { graders, budgetUsd: 1 }, {})).rejects.toThrow(
      'the price of the model "bare"',
    );
  });

  test("members run first and decide nothing, and a retry asks only the one that was lost", async () => {
    await kit.worker();
    const bundle = withJudges({ id: "all", kind: "count", of: ["j", "late"] });
    const card = await kit.run(someCases(1), { judges: ["all"], cache: false }, bundle);
    expect(outcomes(card.results[0])).toEqual([
      ["judge:all:j", 1],
      ["judge:all:late", "JUDGE_NOT_FOUND"],
      ["judge:all", 1],
    ]);
    expect(card.results[0].verdict).toBe("UNDECIDED");

    const late = { id: "late", kind: "model", model: "m", rubric: "Late?" };
    await startEval(kit.engine, kit.actor, { bundle: { judges: [late] }, runs: [] });
    const retried = await kit.reach(
      (await retryScorecard(kit.engine, kit.actor, card.id)).scorecard,
    );
    expect(outcomes(retried.results[0]).at(-1)).toEqual(["judge:all", 2]);
    expect(kit.models.calls).toBe(2);

    const tried = await tryJudge(kit.engine, kit.actor, { judge: "all", case: { task: "?" } });
    expect(outcomes(tried)[0]).toEqual(["judge:all", 2]);
  });

  test("a judge that holds itself is a skip, not a loop", async () => {
    const bundle = withJudges({ id: "loop", kind: "count", of: ["loop"] });
    const { warnings } = await kit.start(someCases(1), { judges: ["loop"] }, bundle);
    expect(warnings).toEqual([expect.stringMatching(/^judge:loop:loop will be skipped/)]);
  });
});
