import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases, serverDatabase } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import {
  deleteScorecard,
  estimateEval,
  gateOf,
  getScorecard,
  rescoreScorecard,
  retryScorecard,
  seedShared,
  warningsOf,
} from "../index.ts";

const match = { id: "answer-match" };
const never = { id: "answer-match", name: "never", config: { expect: "zebra" } };
const withOwn = (cases, ...graders) => cases.map((item) => ({ ...item, graders }));
const metricsOf = ({ metrics }) => metrics.map(({ metric, measured }) => [metric, measured]);

describe("a green gate means that everything asked for was checked", () => {
  const kit = runKit(serverDatabase.skip ? databases[0] : serverDatabase);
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

  test("crashes are not left to stand for the pass rate while a judge is down", async () => {
    await kit.worker();
    const cases = ["true", "true", "true", "false"].map((task, n) => ({ id: `${n}`, task }));
    const harnesses = [
      { id: "h", kind: "command", command: ["sh", "-c", "echo 0; $0", "{{task}}"] },
    ];
    const run = () =>
      kit.run(
        cases,
        { harness: "h", judges: ["j"], cache: false },
        { ...kit.judgeBundle(), harnesses },
      );
    kit.models.reply = () => ({ status: 400 });
    const down = await run();
    expect(down.verdicts).toMatchObject({ pass: 0, fail: 1, undecided: 3 });
    expect(warningsOf(down)).toEqual([expect.stringMatching(/too low.* between 0% and 75%/)]);
    kit.models.reset();
    expect(warningsOf(await run())).toEqual([]);
  });

  test("a required grader that does not apply to a case fails the gate's coverage", async () => {
    await kit.worker();
    const [{ expected: _, ...bare }, other] = someCases(2);
    const run = { graders: [match], gate: { minPassRate: 1 } };
    expect((await gateOf(kit.engine, await kit.run([bare, other], run))).passed).toBe(true);
    const card = await kit.run([bare, other], { ...run, required: ["answer-match"] });
    expect((await gateOf(kit.engine, card)).checks[0]).toMatchObject({
      passed: false,
      message: expect.stringContaining("1 of 2 (1 NOT_APPLICABLE)"),
    });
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

  const shell = (script, more = {}) => ({
    kind: "command",
    command: ["sh", "-c", script],
    ...more,
  });
  const sentinel = `echo ::scorecast-observation::; echo '{"output": "0"}'`;
  const faithful = { judge: { rubric: { id: "faithfulness" } }, item: { context: "doc" } };
  const template = "{vars.tone} {metadata.a.b} {response} {verdict_instruction}";

  test.each([
    [
      "replaced checks",
      { item: { graders: [never] } },
      /replaces the checks that 1 case brought \(never\)/,
    ],
    ["checks that the run repeats", { item: { graders: [match] } }, null],
    [
      "an unsupported check",
      {
        item: { graders: [{ id: "unsupported", config: { check: "x" } }] },
        run: { graders: undefined },
      },
      /cannot be made on 1 case/,
    ],
    [
      "assertions that an old import lost",
      { item: { metadata: { unmappedAssertions: ["x"] } } },
      /nothing checks/,
    ],
    [
      "a judge that ground truth overrules",
      { judge: {}, run: { graders: [match] }, score: 0 },
      /although judge:j fail/,
    ],
    [
      "a judge that a gate holds",
      { judge: {}, run: { graders: [match], gate: { metrics: { "judge:j": { minMean: 1 } } } } },
      null,
    ],
    [
      "a judge's var",
      { judge: { promptTemplate: template }, item: { metadata: { a: { b: 0 } } } },
      /^No case has vars.tone. The template of judge:j/,
    ],
    [
      "a harness's var",
      {
        harness: { prompt: "{{vars.a.b}} {{vars.c[0]}} {{vars.d}}" },
        item: { vars: { "a.b": 1, c: [null] } },
      },
      /^No case has vars.d. The harness "h"/,
    ],
    ["a context that is not there", { harness: { prompt: "{{context}}" } }, /^No case has context/],
    ["a context that is not sent", { harness: {}, item: { context: ["doc"] } }, /never sends/],
    [
      "the dataset's context",
      { ...faithful, harness: shell("echo 0") },
      /against the dataset's context/,
    ],
    [
      "a context that the model was shown",
      { ...faithful, harness: { prompt: "{{context}}" } },
      null,
    ],
    ["the context of recorded outputs", faithful, null],
    [
      "a file as a prompt",
      { harness: { prompt: "file://p.txt" } },
      /prompt of the harness "h" is a file:/,
    ],
    ["a file as a rubric", { judge: { rubric: "file://r.txt" } }, /rubric of judge:j is a file:/],
    ["a file as a var", { item: { vars: { doc: "file://d.txt" } } }, /such as "c0" is a file:/],
    ["an unread sentinel", { harness: shell(sentinel) }, /sentinel line/],
    ["a sentinel that is read", { harness: shell(sentinel, { delivery: "sentinel" }) }, null],
  ])("the warning for %s, in a dry run and on the scorecard", async (_, given, pattern) => {
    await kit.worker();
    await seedShared(kit.engine);
    kit.models.reply = (call) => verdictFor(call, given.score ?? 1);
    const cases = [{ ...someCases(1)[0], ...given.item }];
    const harness = given.harness && {
      id: "h",
      ...(given.harness.kind ? {} : { kind: "model", model: "m" }),
      ...given.harness,
    };
    const bundle = { ...kit.judgeBundle(given.judge), harnesses: harness && [harness] };
    const run = {
      ...(given.judge ? { judges: ["j"] } : { graders: [match] }),
      ...(harness ? { harness: "h" } : { outputs: [{ caseId: "c0", output: "0" }] }),
      ...given.run,
    };
    const dry = await estimateEval(kit.engine, kit.actor, {
      bundle: { ...bundle, datasets: [{ id: "d", cases }] },
      runs: [{ dataset: "d", ...run }],
    });
    const expected = pattern ? [expect.stringMatching(pattern)] : [];
    expect(dry.warnings).toEqual(expected);
    expect(warningsOf(await kit.run(cases, run, bundle))).toEqual(expected);
  });

  test("replies that the token cap cut off are counted in a warning", async () => {
    await kit.worker();
    kit.models.reply = ({ prompt }) => ({ text: "0", cutOff: prompt.includes("task 1.") });
    const bundle = { ...kit.judgeBundle(), harnesses: [{ id: "h", kind: "model", model: "m" }] };
    const run = { harness: "h", graders: [{ id: "answer-match" }] };
    const scorecard = await kit.reach(await kit.start(someCases(2), run, bundle));
    expect(warningsOf(scorecard)).toEqual([
      expect.stringMatching(/^The reply to 1 case was cut off/),
    ]);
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
