import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import {
  deleteScorecard,
  gateOf,
  getScorecard,
  rescoreScorecard,
  retryScorecard,
  warningsOf,
} from "../index.ts";

const match = { id: "answer-match" };
const never = { id: "answer-match", name: "never", config: { expect: "zebra" } };
const withOwn = (cases, ...graders) => cases.map((item) => ({ ...item, graders }));
const metricsOf = ({ metrics }) => metrics.map(({ metric, measured }) => [metric, measured]);

describe("a green gate means that everything asked for was checked", () => {
  const kit = runKit(databases[0]);
  const rescore = async ({ id }, settings) =>
    kit.reach((await rescoreScorecard(kit.engine, kit.actor, id, { settings })).scorecard);
  const retry = async ({ id }) =>
    kit.reach((await retryScorecard(kit.engine, kit.actor, id)).scorecard);

  test("addGraders run beside each case's own, also in a retry and a re-score", async () => {
    await kit.worker();
    const [bare, ...rest] = someCases(3);
    const card = await kit.run([bare, ...withOwn(rest, never)], { addGraders: [match] });
    for (const each of [card, await retry(card), await rescore(card, {})]) {
      expect(metricsOf(each)).toEqual([
        ["never", 2],
        ["answer-match", 3],
      ]);
      expect(each.verdicts).toMatchObject({ pass: 1, fail: 2 });
    }
    expect(metricsOf(await rescore(card, { addGraders: [] }))).toEqual([["never", 2]]);
    await expect(rescore(card, { addGraders: [never] })).rejects.toMatchObject({
      issues: [
        { path: "addGraders[0]", message: expect.stringContaining('share the metric "never"') },
      ],
    });
  });

  test("a required judge fails cases that ground truth passes", async () => {
    await kit.worker();
    kit.models.reply = () => '{"reason": "unsafe", "score": 0, "pass": false}';
    const run = { graders: [match], judges: ["j"] };
    const card = await kit.run(someCases(2), { ...run, required: ["judge:j"] });
    for (const each of [card, await retry(card), await rescore(card, {})])
      expect(each.verdicts).toMatchObject({ pass: 0, fail: 2 });
    expect(warningsOf(card)).toEqual([]);
    const lenient = await rescore(card, { required: [] });
    expect(lenient.verdicts.pass).toBe(2);
    expect(warningsOf(lenient)).toEqual([
      expect.stringMatching(/^2 cases passed although judge:j failed them.*required: \[judge:j\]/),
    ]);
    await expect(rescore(card, { graders: [match] })).rejects.toThrow("The scorecard required it");
  });

  test.each([
    ["judge:jj", 'Did you mean "judge:j"?'],
    ["latency", "only reports a number"],
  ])("to require %s is refused", async (name, message) => {
    const run = { graders: [{ id: "latency" }], judges: ["j"], required: [name] };
    await expect(kit.start(someCases(1), run)).rejects.toMatchObject({
      issues: [{ path: "runs[0].required[0]", message: expect.stringContaining(message) }],
    });
  });

  test("a scorecard is found by its id, a unique start of it, or its name", async () => {
    await kit.worker();
    const run = { graders: [match], name: "nightly" };
    const [first, second] = [await kit.run(someCases(1), run), await kit.run(someCases(1), run)];
    const find = async (given, actor = kit.actor) =>
      (await getScorecard(kit.engine, actor, given))?.id;
    expect(await find("nightly")).toBe(second.id);
    expect(await find(first.id.slice(0, 10).toUpperCase())).toBe(first.id);
    for (const given of ["", "night", "%", first.id.slice(0, 3)])
      expect(await find(given)).toBeUndefined();
    for (const given of ["nightly", first.id.slice(0, 10)])
      expect(await find(given, { ...kit.actor, workspaceId: "other" })).toBeUndefined();

    const gated = await kit.start(someCases(1), {
      graders: [match],
      gate: { baseline: first.id.slice(0, 8) },
    });
    expect(gated.gate.baseline).toBe(first.id);
    await expect(deleteScorecard(kit.engine, kit.actor, "nightly")).rejects.toThrow("Several");

    const twin = `${first.id.slice(0, 8)}${second.id.slice(8)}`;
    await kit.engine.db.query("update scorecards set id = $1 where id = $2", [twin, second.id]);
    await expect(find(first.id.slice(0, 8))).rejects.toThrow(twin);
  });

  test("a check that cannot be made leaves its case undecided, and fails the gate", async () => {
    await kit.worker();
    const [first, ...rest] = withOwn(someCases(3), match);
    const unsupported = { id: "unsupported", config: { check: "is-sql" } };
    const card = await kit.run([first, ...withOwn(rest, match, unsupported)], { gate: {} });
    expect(card.verdicts).toMatchObject({ pass: 1, undecided: 2 });
    expect(await gateOf(kit.engine, card)).toMatchObject({
      passed: false,
      checks: [{ name: "coverage", message: expect.stringContaining("2 UNSUPPORTED") }],
    });
  });
});
