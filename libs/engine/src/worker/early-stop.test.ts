import { text } from "node:stream/consumers";
import { caseInPlace } from "@scorecast/core";
import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import {
  compareStored,
  gateOf,
  gateProgressOf,
  pauseScorecard,
  rescoreScorecard,
  resumeScorecard,
  retryScorecard,
  savedText,
  slicesOf,
  stoppedEarlyOf,
  warningsOf,
} from "../index.ts";

const graders = [{ id: "answer-match" }];
const numberOf = ({ prompt }) => Number(/task (\d+)\./.exec(prompt)[1]);
const verdict = (pass: boolean) => JSON.stringify({ reason: "So.", score: Number(pass), pass });
const idsOf = ({ results }) => results.map(({ caseId }) => caseId).sort();
const orderOf = (run, length: number) => Array.from({ length }, (_, n) => caseInPlace(run, n));
const outputs = (cases, right: (n: number) => boolean) =>
  cases.map(({ id, expected }, n) => ({ caseId: id, output: right(n) ? expected : "wrong" }));

describe.each(databases)("on $name", (database) => {
  describe.skipIf(database.skip)("stopping early", () => {
    const kit = runKit(database);

    test("slow failures and a pause change nothing, and a retry pays only for the rest", async () => {
      const cases = someCases(150);
      const run = {
        judges: ["j"],
        cache: false,
        stopEarly: true,
        seed: 7,
        gate: { minPassRate: 0.4 },
      };
      const passes = (call) => numberOf(call) % 4 !== 0;
      await kit.worker();
      kit.models.reset((call) => verdict(passes(call)));
      const unbroken = await kit.reach(await kit.start(cases, run));
      const { settled } = unbroken;
      expect(settled).toBeLessThan(100);
      expect(kit.models.calls).toBe(settled);
      expect(idsOf(unbroken)).toEqual(
        orderOf(unbroken, settled)
          .map((n) => `c${n}`)
          .sort(),
      );
      expect(stoppedEarlyOf(unbroken)).toMatchObject({
        cases: settled,
        casesSaved: 150 - settled,
        savedUsd: expect.closeTo((150 - settled) * 0.001, 9),
      });
      expect(await gateOf(kit.engine, unbroken)).toMatchObject({
        passed: true,
        checks: [{ name: "coverage" }, { name: "pass rate" }],
      });

      // While the failing cases hang, the passes that overtake them count for nothing.
      const slow = turnstile();
      kit.models.reset((call) =>
        passes(call) ? verdict(true) : slow.pass().then(() => verdict(false)),
      );
      const started = await kit.start(cases, run);
      const blocked = orderOf(started, 150).findIndex((n) => n % 4 === 0);
      await until(async () =>
        expect((await kit.read(started)).settled).toBeGreaterThan(blocked + 1),
      );
      await until(async () =>
        expect(gateProgressOf(await kit.read(started)).counted).toBe(blocked),
      );
      await pauseScorecard(kit.engine, kit.actor, started.id);
      slow.admit();
      await kit.reach(started, "PAUSED");
      await resumeScorecard(kit.engine, kit.actor, started.id);
      const resumed = await kit.reach(started);
      expect(idsOf(resumed)).toEqual(idsOf(unbroken));
      expect(resumed.verdicts).toEqual(unbroken.verdicts);

      const whole = await kit.reach(
        (await retryScorecard(kit.engine, kit.actor, started.id)).scorecard,
      );
      expect(kit.models.calls).toBe(150);
      expect(whole.verdicts).toMatchObject({ pass: 112, fail: 38 });
      expect(stoppedEarlyOf(whole)).toBeNull();
      expect((await gateOf(kit.engine, whole)).passed).toBe(true);
    });

    test("a run of numbers alone says that it cannot pass early against a baseline", async () => {
      await kit.worker();
      const gated = async (config: object) => {
        const cases = someCases(60).map((item, n) => ({
          ...item,
          graders: [{ id: "text-metric", config: n === 59 ? config : {} }],
        }));
        const { id } = await kit.run(cases, { outputs: outputs(cases, () => false) }, {});
        const gate = { baseline: id, metrics: { "text-metric": {} } };
        const { settled, warnings } = await kit.run(cases, { gate, stopEarly: true, seed: 1 }, {});
        return [settled, warnings.filter((warning) => warning.includes("stopEarly"))];
      };
      expect(await gated({})).toEqual([60, [expect.stringContaining("only with a failure")]]);
      expect(await gated({ threshold: 0.5 })).toEqual([60, []]);
    });

    test("with trials and a saved baseline it fails early, says so, and is itself no baseline", async () => {
      const cases = someCases(200);
      await kit.worker();
      const base = await kit.reach(
        await kit.start(cases.toReversed(), { graders, name: "base" }, {}),
      );
      const savedBaseline = JSON.parse(await text(savedText(kit.engine, base)));
      const twice = [0, 1].flatMap((trial) =>
        outputs(cases, (n) => n % 3 !== trial).map((output) => ({ ...output, trial })),
      );
      const run = {
        graders,
        outputs: twice,
        savedBaseline,
        stopEarly: true,
        seed: 1,
        name: "worse",
      };
      const stopped = await kit.reach(await kit.start(cases, run, {}));
      expect(stopped.settled).toBeLessThan(200);
      expect(stoppedEarlyOf(stopped).reason).toContain("fails on verdicts against the baseline");
      expect((await gateOf(kit.engine, stopped)).passed).toBe(false);
      expect(warningsOf(stopped).join()).toContain("drawn at random");

      // The same results, had the run not chosen when to end.
      const plain = {
        ...stopped,
        seq: stopped.seq + 1,
        tally: { ...stopped.tally, sequence: undefined },
      };
      const wide = await compareStored(kit.engine, base, stopped);
      const narrow = await compareStored(kit.engine, base, plain);
      expect(wide.verdicts.interval.high).toBeGreaterThan(narrow.verdicts.interval.high);
      expect(wide.verdicts.pValue).toBeGreaterThan(narrow.verdicts.pValue);

      const gated = (more) => kit.start(cases, { graders, ...more }, {});
      await expect(gated({ gate: { baseline: stopped.id } })).rejects.toThrow("stopped early");
      const saved = JSON.parse(await text(savedText(kit.engine, stopped)));
      await expect(gated({ savedBaseline: saved })).rejects.toThrow("stopped early");
      const passing = { name: "green", stopEarly: true, gate: { minPassRate: 0.5 } };
      expect(stoppedEarlyOf(await kit.reach(await gated(passing)))).not.toBeNull();
      await expect(gated({ gate: { baseline: "green" } })).rejects.toThrow("There is no baseline");
    });

    test("nothing takes the cases that never ran for part of it", async () => {
      const cases = someCases(100).map((each, n) => ({ ...each, tags: ["all", `only ${n}`] }));
      const harnesses = [{ id: "h", kind: "model", model: "m" }];
      const gated = { name: "nightly", graders, stopEarly: true, gate: { minPassRate: 0.9 } };
      await kit.worker();
      kit.models.reset(() => "wrong");
      const whole = await kit.reach(await kit.start(cases, { name: "nightly", graders }, {}));
      const stopped = await kit.reach(
        await kit.start(cases, { ...gated, harness: "h" }, { ...kit.judgeBundle(), harnesses }),
      );
      expect(stopped.settled).toBeLessThan(30);

      const slices = await slicesOf(kit.engine, stopped, "tag");
      expect(slices.map((slice) => slice.cases)).toEqual([
        stopped.settled,
        ...Array(stopped.settled).fill(1),
      ]);

      const against = { graders, against: { scorecard: "nightly" } };
      const other = await kit.reach(await kit.start(cases, against, {}));
      expect(other.plan.against.scorecard.id).toBe(whole.id);

      // Such a re-score would pass for a whole run: a baseline, on the leaderboard, with narrow intervals.
      const rescore = ({ id }) => rescoreScorecard(kit.engine, kit.actor, id, { settings: {} });
      await expect(rescore(stopped)).rejects.toThrow("stopped early");
      const wrong = outputs(cases, () => false);
      const recorded = await kit.reach(await kit.start(cases, { ...gated, outputs: wrong }, {}));
      expect(recorded.settled).toBeLessThan(30);
      expect((await kit.reach((await rescore(recorded)).scorecard)).verdicts.fail).toBe(100);
    });

    test("a run that cannot stop says why, and runs every case", async () => {
      const cases = someCases(40);
      await kit.worker();
      const noGate = await kit.reach(await kit.start(cases, { graders, stopEarly: true }, {}));
      expect([noGate.settled, noGate.warnings]).toEqual([40, [expect.stringContaining("no gate")]]);

      const timed = outputs(cases, () => true).map((output) => ({ ...output, durationMs: 5 }));
      const gate = { minPassRate: 0.1, metrics: { latency: { maxMean: 1 } } };
      const run = {
        graders: [...graders, { id: "latency" }],
        outputs: timed,
        gate,
        stopEarly: true,
      };
      const late = await kit.reach(await kit.start(cases, run, {}));
      expect(late.warnings.join()).toContain("mean of latency needs every case");
      expect([late.settled, stoppedEarlyOf(late)]).toEqual([40, null]);
      expect((await gateOf(kit.engine, late)).checks).toHaveLength(3);
    });
  });
});
