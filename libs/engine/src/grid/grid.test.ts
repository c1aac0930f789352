import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import {
  applyBundle,
  compareColumn,
  compareStored,
  countGridRows,
  gridOf,
  gridRows,
  sliceFields,
  slicesOf,
  variantOf,
  varyScorecard,
} from "../index.ts";

describe.each(databases)("on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const graders = [{ id: "answer-match" }, { id: "latency" }];
    /** `right` says of each case's number and trial whether its output is right, or has none. */
    const run = (cases, right, trials = 1) =>
      kit.run(cases, {
        graders,
        trials,
        outputs: cases.flatMap(({ id, expected }) =>
          Array.from({ length: trials }, (_, trial) => ({
            caseId: id,
            trial,
            output: right(+expected, trial) ? expected : "no",
            durationMs: 100 + expected * (right(+expected, trial) ? 7 : 11),
          })).filter(({ trial }) => right(+expected, trial) !== null),
        ),
      });
    const grid = (runs, rest = {}) =>
      gridOf(kit.engine, kit.actor, { ids: runs.map(({ id }) => id), ...rest });
    const differenceOf = async (of, at) =>
      (await compareColumn(kit.engine, of, of.columns[at])).difference;

    test("two columns differ as their comparison says, by any metric, across datasets and trials", async () => {
      await kit.worker();
      const cases = someCases(24);
      const renumbered = cases
        .slice(3)
        .reverse()
        .map((item, at) => ({ ...item, id: `r${at}` }));
      const before = await run(
        cases.slice(0, 22),
        (n, trial) => (n === 5 ? null : (n + trial) % 3 > 0),
        2,
      );
      const after = await run(renumbered, (n) => n % 5 > 0);
      const { verdicts, metrics, warnings } = await compareStored(kit.engine, before, after);
      const two = await grid([before, after]);
      expect((await compareColumn(kit.engine, two, two.columns[1])).warnings).toEqual(warnings);
      expect(warnings.filter((text) => text.startsWith("Left out"))).toHaveLength(2);
      for (const wanted of [verdicts, ...metrics]) {
        const found = await differenceOf(await grid([before, after], { metric: wanted.metric }), 1);
        const close = (value) => expect.closeTo(value, 10);
        expect(found).toMatchObject({
          summary: wanted.summary,
          delta: close(wanted.delta),
          pValue: close(wanted.pValue),
        });
      }
      const rows = await gridRows(
        kit.engine,
        await grid([after, before], { baselineId: before.id }),
        {},
      );
      expect(rows.map((row) => row.case.caseId).slice(20)).toEqual(["c20", "c21", "r0", "r1"]);
      expect(rows[0].cells.map(({ included }) => included)).toEqual([false, true]);
      expect(rows[3].cells).toMatchObject([
        { value: 1, change: "IMPROVED", results: [{ caseId: "r20" }] },
        { value: 0.5, change: null, results: [{ trial: 0 }, { trial: 1 }] },
      ]);
    });

    test("more columns ask for more evidence, and filters find the rows", async () => {
      await kit.worker();
      const cases = someCases(20);
      const base = await run(cases, (n) => n >= 6);
      const better = await run(cases, () => true);
      const worse = await run(cases, (n) => (n === 18 ? null : n >= 6 && n < 19));
      const alone = await differenceOf(await grid([base, better]), 1);
      expect(alone).toMatchObject({ pValue: expect.closeTo(2 / 64, 10), conclusion: "BETTER" });
      const three = await grid([base, better, worse, { id: "gone" }]);
      const corrected = await differenceOf(three, 1);
      expect(corrected).toMatchObject({
        pValue: expect.closeTo(4 / 64, 10),
        conclusion: "UNCLEAR",
      });
      expect([alone.interval.low > 0, corrected.interval.low > 0]).toEqual([true, false]);
      const six = await grid([
        await run(cases, (n) => n >= 8),
        better,
        base,
        worse,
        await run(cases, () => true),
        await run(cases, () => true),
      ]);
      expect(await differenceOf(six, 1)).toMatchObject({
        conclusion: "BETTER",
        interval: { low: 0 },
      });
      expect(three.missing).toEqual(["gone"]);

      const indexes = async (filter, rest = {}) =>
        (await gridRows(kit.engine, three, { filter, ...rest })).map(({ index }) => index);
      expect(await indexes("DIFFERENT")).toEqual([0, 1, 2, 3, 4, 5, 18, 19]);
      expect(await indexes("REGRESSED")).toEqual([19]);
      expect(await indexes("IMPROVED", { skip: 4, first: 5 })).toEqual([4, 5]);
    });

    test("a variation is graded by the same versions, fills in as it runs, and pays only for what is new", async () => {
      await kit.worker();
      kit.models.reset((call) => (call.prompt.includes("Is it right?") ? verdictFor(call) : "0"));
      const bundle = { ...kit.judgeBundle(), harnesses: [{ id: "bot", kind: "model" }] };
      const settings = {
        harness: "bot",
        model: "m",
        graders,
        judges: ["j"],
        limit: 2,
        reuseOutputs: true,
      };
      const first = await kit.run(someCases(5), settings, bundle);
      await applyBundle(kit.engine, kit.actor, kit.judgeBundle({ rubric: "Another question." }));
      const { harness, model, version } = await variantOf(kit.engine, first);
      expect([model, version]).toEqual(["m@1.0.0", "1.0.0"]);
      const vary = async (rest) =>
        (
          await varyScorecard(kit.engine, kit.actor, first.id, {
            harnessDraft: harness,
            model,
            ...rest,
          })
        ).scorecard;

      const whole = await kit.reach(await vary({}));
      expect(whole.usage.harness).toMatchObject({ calls: 3, cacheHits: 2 });
      expect(whole.plan.steps).toEqual(first.plan.steps);

      const gate = turnstile();
      kit.models.reset(async (call) =>
        call.prompt.includes("Is it right?") ? verdictFor(call) : ((await gate.pass()) ?? "wrong"),
      );
      const request = { harnessDraft: { ...harness, system: "Be wrong." }, idempotencyKey: "once" };
      const edited = await vary(request);
      expect((await vary(request)).id).toBe(edited.id);
      const paired = async () => (await differenceOf(await grid([whole, edited]), 1)).paired;
      expect(await countGridRows(await grid([whole, edited]), "DIFFERENT")).toBe(0);
      gate.admit(2);
      await until(async () => expect(await paired()).toBe(2));
      gate.admit();
      await kit.reach(edited);
      expect(await differenceOf(await grid([whole, edited]), 1)).toMatchObject({
        paired: 5,
        regressed: 1,
      });

      expect((await variantOf(kit.engine, edited)).version).toBeNull();
      await applyBundle(kit.engine, kit.actor, { harnesses: [request.harnessDraft] });
      expect((await variantOf(kit.engine, edited)).version).toBe("1.1.0");
      const command = { harnessDraft: { id: "bot", kind: "command", command: ["true"] } };
      await expect(vary(command)).rejects.toThrow("Only a model harness");
    });

    test("slices group trials by the label that they got", async () => {
      await kit.worker();
      const labels = [
        ["slow", "slow"],
        ["slow", "rude"],
        ["rude", null],
        ["rude", "rude"],
      ];
      const outputs = labels.flatMap((own, n) =>
        own.map((label, trial) => ({
          caseId: `c${n}`,
          trial,
          output: label === "slow" ? `${n}` : "no",
          scores: label ? [{ metric: "cause", value: 0, label }] : [],
        })),
      );
      const card = await kit.run(someCases(4), { graders: graders.slice(0, 1), outputs });
      expect(await sliceFields(kit.engine, card)).toEqual(["label.cause"]);
      expect(await slicesOf(kit.engine, card, "label.cause")).toMatchObject([
        { value: "rude", cases: 3, verdicts: { pass: 0, fail: 4 }, trials: [] },
        { value: "slow", cases: 2, verdicts: { pass: 3, fail: 0 } },
      ]);
      await expect(slicesOf(kit.engine, card, "label.couse")).rejects.toThrow(
        'Did you mean "cause"',
      );
    });
  });
});
