import { readFileSync } from "node:fs";
import {
  draftJudge,
  measuredNothing,
  pinScorer,
  prepareScorer,
  tableContext,
} from "@scorecast/core";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import {
  calibrationOf,
  gateOf,
  labelChoices,
  retryScorecard,
  setLabels,
  validateEntry,
} from "../index.ts";

/** A vote is a member's value, or the code of its skip or error. */
async function combine(settings, votes) {
  const judges = votes.map((_, place) => `m${place}`);
  const pinned = pinScorer(
    draftJudge("p", { kind: "panel", judges, ...settings }),
    tableContext({}),
  );
  const earlier = votes.map((vote, place) => ({
    metric: `judge:p:m${place}`,
    ...(typeof vote === "string"
      ? { status: "ERROR", code: vote, reason: "" }
      : { status: "MEASURED", value: vote, pass: vote >= 0.5 }),
  }));
  const { scores } = await (await prepareScorer(pinned, {})).run({
    earlier,
    observation: { output: "" },
  });
  return scores.map(({ code, value, pass }) => code ?? `${value} ${pass}`);
}

test.each([
  ["majority", [1, 1, 0], "1 true", "0 false"],
  ["majority", [1, 1, 0, 0], "0 false", "0 false"],
  ["majority", [0, 0, 0], "0 false", "1 true"],
  ["majority", [1, 1, "TIMEOUT"], "1 true", "TIMEOUT"],
  ["majority", [0, "TIMEOUT"], "0 false", "TIMEOUT"],
  ["majority", [1, 0, "TIMEOUT"], "TIMEOUT", "TIMEOUT"],
  ["all", [1, "TIMEOUT"], "TIMEOUT", "TIMEOUT"],
  ["all", [0, "TIMEOUT"], "0 false", "TIMEOUT"],
  ["any", [1, "TIMEOUT"], "1 true", "TIMEOUT"],
  ["any", ["NOT_APPLICABLE", "TIMEOUT"], "TIMEOUT", "TIMEOUT"],
  ["any", ["NOT_APPLICABLE", 0], "UNSUPPORTED", "NOT_APPLICABLE"],
  ["all", ["NOT_APPLICABLE", 1], "UNSUPPORTED", "NOT_APPLICABLE"],
  ["majority", ["NOT_APPLICABLE", 1, 0], "UNSUPPORTED", "NOT_APPLICABLE"],
  ["majority", ["NOT_APPLICABLE", "NOT_APPLICABLE"], "NOT_APPLICABLE", "NOT_APPLICABLE"],
  ["mean", ["NOT_APPLICABLE", 1], "NOT_APPLICABLE", "NOT_APPLICABLE"],
  ["mean", [0.1, 0.7, 0.7], "0.5 true", "0 false"],
  ["mean", [1, 1, "TIMEOUT"], "TIMEOUT", "TIMEOUT"],
])("%s of %j is %s, and unanimous is %s", async (rule, votes, ...expected) => {
  expect(await combine({ combine: rule }, votes)).toEqual(expected);
});

test("a mean has a threshold", async () => {
  const [mean] = await combine({ combine: "mean", passThreshold: 0.8 }, [1, 0.5]);
  expect(mean).toBe("0.75 false");
});

describe("a panel in a run", () => {
  const kit = runKit(databases[0]);
  const bundleOf = (ids, ...panels) => ({
    models: kit.judgeBundle().models,
    judges: [
      ...ids.map((id) => ({ id, kind: "model", model: "m", rubric: `You are ${id}.` })),
      ...panels.map((panel) => ({ kind: "panel", judges: ids, ...panel })),
    ],
  });
  const asked = ({ prompt }) => /You are (\w+)\./.exec(prompt)[1];

  test("it alone decides, says who disagreed, and shares labels with its members", async () => {
    await kit.worker();
    kit.models.reset((call) =>
      verdictFor(call, asked(call) === "c" && call.prompt.includes("task 1.") ? 0 : 1),
    );
    const card = await kit.run(
      someCases(2),
      { judges: ["jury"] },
      bundleOf(["a", "b", "c"], { id: "jury" }),
    );
    expect(card.verdicts).toMatchObject({ pass: 2 });
    expect(card.results[1].scores.slice(3)).toMatchObject([
      { metric: "judge:jury", pass: true, reason: "Passed: a, b. Failed: c." },
      { metric: "judge:jury:unanimous", pass: false },
    ]);

    expect(labelChoices(card).map(({ metric, question }) => `${metric} ${question}`)).toEqual(
      ["", ":a", ":b", ":c"].map((member) => `judge:jury${member} overall`),
    );
    const labels = [
      { caseId: "c0", label: "pass" },
      { caseId: "c1", label: "fail" },
    ];
    await setLabels(kit.engine, kit.actor, { scorecardId: card.id, metric: "judge:jury", labels });
    const agreement = async (metric) => (await calibrationOf(kit.engine, card, metric)).agreement;
    expect([await agreement("judge:jury"), await agreement("judge:jury:c")]).toEqual([0.5, 1]);
  });

  test("one that a missing member keeps from every result has measured nothing", async () => {
    await kit.worker();
    const bundle = bundleOf(["a"], { id: "short", judges: ["a", "gone"], combine: "mean" });
    const card = await kit.run(someCases(1), { judges: ["short"] }, bundle);
    expect(card.verdicts).toMatchObject({ undecided: 1 });
    expect(measuredNothing(card)).toEqual(["judge:short"]);
  });

  test("its coverage is its own, and a retry asks only the member that gave no score", async () => {
    await kit.worker();
    kit.models.reset((call) =>
      asked(call) === "b" && call.prompt.includes("task 1.") ? "No idea." : verdictFor(call, 1),
    );
    const run = { judges: ["both"], cache: false, gate: { minCoverage: 0.6 } };
    const bundle = bundleOf(["a", "b"], { id: "both", combine: "all" });
    const card = await kit.run(someCases(2), run, bundle);
    expect((await gateOf(kit.engine, card)).checks).toMatchObject([
      { passed: false, message: expect.stringContaining("judge:both was measured on 1 of 2") },
    ]);

    const again = [];
    kit.models.reset((call) => {
      again.push(asked(call));
      return verdictFor(call, 0);
    });
    const { scorecard } = await retryScorecard(kit.engine, kit.actor, card.id);
    expect((await kit.reach(scorecard)).verdicts).toMatchObject({ pass: 1, fail: 1 });
    expect(again).toEqual(["b"]);
  });

  test.each([
    [{ judges: ["a"] }, "judges", "two judges"],
    [{ judges: ["a", "a@1"] }, "judges", "as old"],
    [{ judges: ["a", "b"], passThreshold: 0.7 }, "passThreshold", "combine: mean"],
  ])("%j is refused", async (settings, path, remedy) => {
    const { issues } = await validateEntry(kit.engine, kit.actor, "judge", {
      id: "p",
      kind: "panel",
      ...settings,
    });
    expect(issues).toEqual([{ path, message: expect.stringContaining(remedy) }]);
  });

  test.skipIf(lacksReferenceData())("three recorded judges of 1,486 answers", async () => {
    await kit.worker("default", 32);
    const text = readFileSync(referenceData("judge-vs-people", "labels.csv"), "utf8");
    const rows = Papa.parse(text, { header: true, skipEmptyLines: true }).data;
    // Rows with the same three rulings get the same prompt, so the cache answers most of them.
    const ids = ["gpt4", "davinci003", "bem"];
    const cases = rows.map((row) => ({
      id: row.id,
      task: ids.map((id) => `${id}=${row[id]}`).join(),
      expected: "x",
    }));
    kit.models.reset((call) => verdictFor(call, Number(call.prompt.includes(`${asked(call)}=1`))));
    const judges = ["majority", "all", "any"];
    const bundle = bundleOf(ids, ...judges.map((id) => ({ id, combine: id })));
    const { metrics } = await kit.run(cases, { judges, concurrency: 8 }, bundle);
    expect(
      metrics.filter(({ parent }) => !parent).map(({ measured, passed }) => [measured, passed]),
    ).toEqual([
      [1486, 731],
      [1486, 597],
      [1486, 870],
    ]);
    expect(metrics.find(({ metric }) => metric === "judge:all:unanimous").passed).toBe(
      1486 - 870 + 597,
    );
  });
});
