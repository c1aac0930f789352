import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import { addOutputs, receivedOutputs, rescoreScorecard } from "../index.ts";

describe("on one database", () => {
  const kit = runKit(databases[0]);
  const output = (n, ...scores) => ({ caseId: `c${n}`, output: "x", scores });

  test("recorded scores decide as checks do, and what is missing is not measured", async () => {
    await kit.worker();
    const outputs = [
      output(0, { metric: "ok", pass: true }, { metric: "size", value: 3 }),
      output(1, { metric: "ok", pass: false, reason: "No." }, { metric: "size", value: 5 }),
      output(2, { metric: "ok", error: "It threw." }, { metric: "size", skip: "Empty." }),
      output(3, { metric: "ok", pass: true }),
    ];
    const done = await kit.run(someCases(4), { outputs });
    expect(done.results.map(({ verdict }) => verdict)).toEqual([
      "PASS",
      "FAIL",
      "UNDECIDED",
      "UNDECIDED",
    ]);
    expect(done.metrics).toMatchObject([
      { metric: "ok", kind: "PASS_FAIL", measured: 3, passed: 2, errored: 1 },
      { metric: "size", kind: "NUMERIC", mean: 4, skipped: 2, notApplicable: 1 },
    ]);
    const again = await rescoreScorecard(kit.engine, kit.actor, done.id, { settings: {} });
    expect((await kit.reach(again.scorecard)).metrics).toEqual(done.metrics);
  });

  test("a run with a limit may require a metric that only later cases have", async () => {
    await kit.worker();
    const check = (name) => [{ id: "answer-match", name, config: { expect: "x" } }];
    const cases = someCases(2).map((item, n) => ({ ...item, graders: check(`check${n}`) }));
    const run = { outputs: [output(0), output(1)], limit: 1, graders: undefined, judges: [] };
    const done = await kit.run(cases, { ...run, required: ["check1"] });
    expect(done.results.map(({ verdict }) => verdict)).toEqual(["PASS"]);
    await expect(kit.start(cases, { ...run, required: ["check2"] })).rejects.toThrow("no metric");
  });

  test.each([
    [{ metric: "judge:j", pass: true }, /scores\[0\]\.metric/],
    [{ metric: "judge", pass: true }, /Only judges/],
    [{ metric: "answer-match", pass: true }, /would share the metric/],
    [{ metric: "ok", pass: true, error: "Both." }, /Give a "value"/],
    [{ metric: "ok", label: "good" }, /Give a "value"/],
  ])("%j is refused", async (score, message) => {
    const run = { outputs: [output(0, score)], graders: [{ id: "answer-match" }], judges: ["j"] };
    await expect(kit.start(someCases(1), run)).rejects.toThrow(message);
  });

  test("an open scorecard takes only the scores that it expects, and says what it has", async () => {
    const addGraders = [{ id: "recorded", name: "ok" }];
    const open = await kit.start(someCases(2), { open: true, addGraders });
    const add = (given) => addOutputs(kit.engine, kit.actor, open.id, [given]);
    await expect(add(output(0, { metric: "other", value: 1 }))).rejects.toThrow(/no score "other"/);
    await add(output(1, { metric: "ok", value: 1 }));
    expect(await receivedOutputs(kit.engine, open, ["c0", "c1"])).toEqual([
      { caseId: "c1", trial: 0 },
    ]);
  });
});
