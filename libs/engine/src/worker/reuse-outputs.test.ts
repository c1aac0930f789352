import { expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import { resultParts } from "../index.ts";
import { warningsOf } from "../scorecards/queries.ts";
import { listResults } from "../scorecards/results.ts";

const kit = runKit(databases[0]);
const graders = [{ id: "answer-match" }];

async function run(cases, settings = {}, harness = {}) {
  const before = kit.models.requests.length;
  const card = await kit.run(
    cases,
    { harness: "bot", graders, judges: [], reuseOutputs: true, ...settings },
    { ...kit.judgeBundle(), harnesses: [{ id: "bot", kind: "model", model: "m", ...harness }] },
  );
  return { ...card, calls: kit.models.requests.length - before };
}
const outputsOf = ({ results }) => results.map(({ output }) => output);

test("each trial gets its own earlier reply, and only a changed call is made", async () => {
  await kit.worker();
  let replies = 0;
  kit.models.reset(() => `reply ${replies++}`);
  const cases = someCases(3);
  const first = await run(cases, { trials: 2 });
  expect(new Set(outputsOf(first)).size).toBe(6);

  const again = await run(cases, { trials: 2 });
  expect(outputsOf(again)).toEqual(outputsOf(first));
  expect(again.usage.harness).toMatchObject({ calls: 0, costUsd: 0, cacheHits: 6 });

  expect((await run(cases, { trials: 3 })).calls).toBe(3);
  expect((await run([...someCases(4).slice(3), ...cases])).calls).toBe(1);
  expect((await run(cases, {}, { system: "Be brief." })).calls).toBe(3);
  expect((await run(cases, {}, { timeoutSec: 5 })).calls).toBe(3);
  expect((await run(cases, { reuseOutputs: false })).calls).toBe(3);
  expect((await run(cases, { cache: false })).calls).toBe(0);
});

test.each([
  ["an output", () => someCases(1)],
  ["a conversation", () => [{ id: "chat", turns: ["one", "two"] }]],
])("%s that was reused is marked, keeps its cost, and passes no limit of time", async (_, make) => {
  await kit.worker();
  kit.models.reset(() => "0");
  const [cases, timed] = [
    make(),
    {
      graders: [
        { id: "latency", config: { max: 60 } },
        { id: "cost", config: { max: 1 } },
      ],
    },
  ];
  const [first, again] = [await run(cases, timed), await run(cases, timed)];
  const harnessOf = async (card) =>
    (
      await resultParts(kit.engine, "harness", await listResults(kit.engine, card, { limit: 1 }))
    )[0];
  const paid = await harnessOf(first);
  expect(paid).toEqual({
    reused: false,
    durationMs: expect.any(Number),
    costUsd: expect.any(Number),
  });
  expect(await harnessOf(again)).toEqual({ ...paid, reused: true, durationMs: null });
  expect([first, again].map(({ results }) => results[0].verdict)).toEqual(["PASS", "UNDECIDED"]);
});

test("a pass rate that only a missing check holds down is warned of", async () => {
  await kit.worker();
  kit.models.reset(() => "0");
  const cases = [
    { id: "right", task: "1 - 1", expected: "0" },
    { id: "wrong", task: "2 - 1", expected: "1" },
  ];
  const limited = { graders: [...graders, { id: "latency", config: { max: 60 } }] };
  const [first, again] = [await run(cases, limited), await run(cases, limited)];
  const reported = await run(cases, { graders: [...graders, { id: "latency" }] });
  expect([first, again, reported].map(({ verdicts }) => verdicts.passRate)).toEqual([0.5, 0, 0.5]);
  expect([first, again, reported].map(warningsOf)).toEqual([
    [],
    [expect.stringMatching(/too low\. It counts 1 case .* 1 undecided case, .* 0% and 50%\.$/)],
    [],
  ]);
});

test("a failed call is not kept, and a run with no model harness is warned", async () => {
  await kit.worker();
  const cases = someCases(1);
  kit.models.reset(() => ({ status: 400 }));
  expect((await run(cases)).verdicts.undecided).toBe(1);
  kit.models.reset(() => "0");
  expect((await run(cases)).verdicts.pass).toBe(1);
  const recorded = await kit.run(cases, { graders, reuseOutputs: true });
  expect(recorded.warnings).toContain(
    '"reuseOutputs" has no effect, as the run has no model harness.',
  );
});
