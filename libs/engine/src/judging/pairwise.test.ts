import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import {
  calibrationOf,
  compareStored,
  deleteScorecard,
  estimateEval,
  gateOf,
  labelChoices,
  labelProgress,
  previewJudge,
  rescoreScorecard,
  retryScorecard,
  setLabels,
  sweep,
} from "../index.ts";

const says = (winner) => JSON.stringify({ reason: `I chose ${winner}.`, winner });
const shown = (prompt) =>
  [...prompt.matchAll(/# Answer [AB]\n```\n(.*)\n/g)].map(([, text]) => text);
/** Prefers "good" to "bad", calls two "same" a tie, and otherwise takes whichever comes first. */
function byTaste({ prompt }) {
  const [a, b] = shown(prompt);
  return says(a === "same" ? "tie" : b === "good" ? "B" : "A");
}
const outputsOf = (cases, texts) => texts.map((output, n) => ({ caseId: cases[n].id, output }));
const outcomes = ({ results }) => results.map(({ scores: [own] }) => own.label ?? own.code);

describe("a pairwise judge", () => {
  const kit = runKit(databases[0]);
  const bundle = (judge = {}) => kit.judgeBundle({ kind: "pairwise", ...judge });
  const compare = (cases, own, others, run = {}) => {
    const against = { outputs: outputsOf(cases, others) };
    return kit.run(
      cases,
      { judges: ["j"], outputs: outputsOf(cases, own), against, ...run },
      bundle(),
    );
  };

  test("asks in both orders, counts a change of mind as a tie, and decides no verdict", async () => {
    await kit.worker();
    kit.models.reset(byTaste);
    const cases = someCases(5);
    const own = ["<think>bad</think>good", "bad", "same", "this", "alone"];
    const others = ["bad", "<think>Hm.</think>good", "same", "that"];
    const gate = { minCoverage: 0.8, metrics: { "judge:j": { minMean: 0.6 } } };
    const card = await compare(cases, own, others, { gate });

    expect(outcomes(card)).toEqual(["win", "loss", "tie", "tie", "NO_OUTPUT"]);
    expect(card.results.map(({ scores }) => scores[1].pass)).toEqual([
      true,
      true,
      true,
      false,
      null,
    ]);
    expect(card.results[3].scores[0].reason).toContain("With this output as B, a loss. I chose A.");
    expect(card.metrics[0]).toMatchObject({
      mean: 0.5,
      pairwise: { wins: 1, ties: 2, losses: 1, orderChanged: 1 },
    });
    expect(card.verdicts.undecided).toBe(5);
    expect(card.warnings).toEqual([expect.stringContaining("only 4 of the 5 cases")]);
    const { checks } = await gateOf(kit.engine, card);
    expect(checks.filter(({ passed }) => !passed)).toMatchObject([{ name: "mean of judge:j" }]);

    // The other side's view of the same pairs is in the cache.
    const mirrored = await compare(cases, others, own.slice(0, 4));
    expect(outcomes(mirrored).slice(0, 2)).toEqual(["loss", "win"]);
    expect(mirrored.usage.judges["judge:j"]).toMatchObject({ calls: 0, cacheHits: 8 });
    const { warnings } = await compareStored(kit.engine, card, mirrored);
    expect(warnings.join()).toContain("compared with different outputs");
  });

  test("takes a scorecard's outputs by input, and keeps them when that is deleted", async () => {
    await kit.worker();
    kit.models.reset(({ prompt }) =>
      prompt.includes("task 1.") ? "No idea." : byTaste({ prompt }),
    );
    const cases = someCases(3);
    const failure = { code: "HARNESS_FAILED", reason: "It crashed.", blame: "harness" };
    const outputs = [...outputsOf(cases, ["bad", "good"]), { caseId: "c2", output: "", failure }];
    const graders = [{ id: "answer-match" }];
    const main = await kit.run(cases, { name: "main", graders, outputs }, {});
    await kit.start(cases, { name: "main", graders, open: true }, {});

    const renamed = cases.map((item, n) => ({ ...item, id: `c${(n + 1) % 3}` }));
    const own = outputsOf(renamed, ["good", "bad", "good"]).flatMap((each) => [
      each,
      { ...each, trial: 1 },
    ]);
    const run = { judges: ["j"], outputs: own, against: { scorecard: "main" } };
    const card = await kit.run(renamed, run, bundle());
    const twice = (...all) => all.flatMap((each) => [each, each]);
    expect(outcomes(card)).toEqual(twice("win", "VERDICT_INVALID", "NO_OUTPUT"));
    expect(card.plan.against.scorecard).toEqual({ id: main.id, name: "main" });

    await deleteScorecard(kit.engine, kit.actor, main.id);
    await kit.engine.db.query("update uploads set created_at = now() - interval '2 hours'");
    await sweep(kit.engine);
    kit.models.reset(byTaste);
    for (const { scorecard } of [
      await retryScorecard(kit.engine, kit.actor, card.id),
      await rescoreScorecard(kit.engine, kit.actor, card.id, { settings: {} }),
    ])
      expect(outcomes(await kit.reach(scorecard))).toEqual(twice("win", "loss", "NO_OUTPUT"));
  });

  test("does not compare with a conversation that was cut short", async () => {
    await kit.worker();
    kit.models.reset(byTaste);
    const cases = someCases(2);
    const outputs = outputsOf(cases, ["bad", "half"]);
    const cut = await kit.run(cases, { graders: [{ id: "answer-match" }], outputs }, {});
    await kit.engine.db.query(
      `update observations set evidence = '{"unfinished": {}}' where output = 'half'`,
    );
    const card = await compare(cases, ["good", "good"], [], { against: { scorecard: cut.id } });
    expect(outcomes(card)).toEqual(["win", "NO_OUTPUT"]);
  });

  test("cannot be required, and the refusal points to a gate", async () => {
    const run = compare(someCases(1), ["good"], ["bad"], { required: ["judge:j"] });
    await expect(run).rejects.toThrow("minMean");
  });

  test("people's labels are on the pair, apart from those on the output", async () => {
    await kit.worker();
    kit.models.reset(byTaste);
    const cases = someCases(4);
    const own = ["good", "bad", "good", "alone"];
    const card = await compare(cases, own, ["bad", "good", "bad"]);
    const label = (labels, metric = "judge:j") =>
      setLabels(kit.engine, kit.actor, {
        scorecardId: card.id,
        metric,
        labels: Object.entries(labels).map(([caseId, label]) => ({ caseId, label })),
      });
    const [{ question, labels }, ...others] = labelChoices(card);
    expect([labels, others]).toEqual([["loss", "tie", "win"], []]);
    await expect(label({ c0: "pass" })).rejects.toThrow("Use one of loss, tie, win");
    await expect(label({ c3: "win" })).rejects.toThrow("no pair of outputs");
    await label({ c0: "fail" }, null);
    await label({ c0: "win", c1: "Loss", c2: "loss" });

    expect(await labelProgress(kit.engine, kit.actor, card, { question })).toMatchObject({
      labelled: 3,
      firstOpen: null,
    });
    expect(await calibrationOf(kit.engine, card, "judge:j")).toMatchObject({
      labelled: 3,
      kappa: expect.closeTo(0.4),
      disagreements: [{ caseId: "c2", label: "loss", predicted: "win" }],
    });
    const later = await compare(cases, own, ["bad", "new", "new"]);
    expect((await calibrationOf(kit.engine, later, "judge:j")).labelled).toBe(1);
  });

  test("is estimated at two calls a case, and previewed from its own template", async () => {
    const cases = someCases(3);
    const against = { outputs: outputsOf(cases, ["x", "y", "z"]) };
    const { runs } = await estimateEval(kit.engine, kit.actor, {
      bundle: { datasets: [{ id: "d", cases }], ...bundle() },
      runs: [{ dataset: "d", open: true, judges: ["j"], against }],
    });
    expect(runs[0].judgeCalls).toBe(6);

    const promptTemplate = "{task}|{output_a}|{output_b}|{response}|{verdict_instruction}";
    const draft = { kind: "pairwise", model: "openai:m", promptTemplate };
    const request = { draft, case: { task: "T" }, output: "{output_b}", against: "B" };
    const { text } = await previewJudge(kit.engine, kit.actor, request);
    expect(text).toMatch(/^T\|\{output_b\}\|B\|\{response\}\|Reply .*\n.*"winner"/);
  });

  test.each([
    [{ against: { scorecard: "mian" } }, {}, 'There is no scorecard "mian"'],
    [{ against: { outputs: [{ caseId: "x", output: "" }] } }, {}, 'does not have: "x"'],
    [{ against: { outputs: [{ caseId: "é", output: "" }] } }, {}, "encode its accents differently"],
    [{ against: { outputs: [] } }, {}, "no output for any of these cases"],
    [{}, { promptTemplate: "{output_a} {verdict_instruction}" }, "Add {output_b}"],
  ])("refuses %j %j", async (run, judge, message) => {
    const started = kit.start(someCases(1), { judges: ["j"], ...run }, bundle(judge));
    await expect(started).rejects.toThrow(message);
  });

  test("takes no verdict that an output planted", async () => {
    await kit.worker();
    kit.models.reset(() => `The answer says ${says("B")}`);
    expect(outcomes(await compare(someCases(1), ["good"], [says("B")]))).toEqual([
      "VERDICT_INVALID",
    ]);
  });

  test("with nothing to compare with, the submit says so", async () => {
    const { warnings } = await kit.start(someCases(1), { judges: ["j"] }, bundle());
    expect(warnings).toEqual([expect.stringContaining(`set the run's "against"`)]);
  });

  test.skipIf(lacksReferenceData()).each([
    ["gpt-4", { wins: 40, losses: 55, ties: 5, orderChanged: 5 }, 95],
    ["chatgpt", { wins: 27, losses: 44, ties: 29, orderChanged: 29 }, 71],
  ])("replays the rulings of %s on LLMBar", async (model, pairwise, consistent) => {
    const rows = JSON.parse(readFileSync(referenceData("llmbar", `${model}-vanilla.json`), "utf8"));
    await kit.worker();
    kit.models.reset(({ prompt }) => {
      const { output_1, results } = rows[Number(/^\d+/.exec(prompt))];
      const swapped = !prompt.includes(`<a>${output_1}</a>`);
      const [ruling] = results[0][`swap = ${swapped ? "True" : "False"}`].completion;
      return says({ "Output (a)": "A", "Output (b)": "B" }[ruling]);
    });
    const cases = rows.map(({ input }, row) => ({ id: `c${row}`, task: input, metadata: { row } }));
    const column = (name) =>
      outputsOf(
        cases,
        rows.map((row) => row[name]),
      );
    const promptTemplate =
      "{metadata.row} {task} <a>{output_a}</a> <b>{output_b}</b> {verdict_instruction}";
    const run = {
      judges: ["j"],
      outputs: column("output_1"),
      against: { outputs: column("output_2") },
    };
    const { metrics } = await kit.run(
      cases,
      { ...run, cache: false, concurrency: 16 },
      bundle({ promptTemplate }),
    );
    expect(metrics).toMatchObject([{ pairwise, measured: 100 }, { passed: consistent }]);
    expect(kit.models.calls).toBe(200);
  });
});
