import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import {
  compareStored,
  correctComparison,
  correctionOf,
  correctionsOf,
  createWorkspace,
  sampleStep,
  setLabels,
  undoLabelChange,
  withdrawLabels,
} from "../index.ts";

const metric = "answer-match";
const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);
const cases = numbers(120).map((n) => ({ id: `${n}`, task: `task ${n}`, expected: "right" }));
// The metric passes the even cases. People also pass every other one of the rest.
const says = (n: number) => (n % 2 === 0 ? "right" : n % 4 === 1 ? "fine" : "wrong");

describe.each(databases)("corrected rates on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const operator = kit.actor;
    beforeEach(async () => {
      const workspaceId = randomUUID();
      await createWorkspace(kit.sibling({ mode: "shared" }), operator, workspaceId);
      kit.actor = { ...operator, workspaceId };
      await kit.worker();
    });

    async function run(say = says, { trials = 1, ...more } = {}) {
      const outputs = cases.flatMap(({ id }) =>
        numbers(trials).map((trial) => ({ caseId: id, trial, output: say(+id, trial) })),
      );
      const graders = [{ id: metric, config: { mode: "exact" } }];
      return { ...(await kit.run(cases, { outputs, graders, trials, ...more })), say };
    }
    const label = (card, ids, more = {}, trial = null) =>
      setLabels(kit.engine, kit.actor, {
        scorecardId: card.id,
        metric,
        labels: ids.map((n) => ({
          ...{ caseId: `${n}`, trial },
          label: card.say(+n, trial) === "wrong" ? "fail" : "pass",
        })),
        ...more,
      });
    const correction = (card) => correctionOf(kit.engine, card, metric);
    const at = async (card, place) => (await sampleStep(kit.engine, card, place, metric)).result;
    /** As the review page does, but in one request. */
    async function draw(card, from, to) {
      const ids = [];
      for (let place = from; place < to; place++) ids.push((await at(card, place)).caseId);
      await label(card, ids, { drawn: true });
      return ids;
    }

    test("labels picked by hand give none, until they are stated to be random, which can be undone", async () => {
      const card = await run();
      await label(card, numbers(40));
      expect(await correction(card)).toMatchObject({
        corrected: null,
        reason: expect.stringContaining("picked by hand"),
      });
      expect(await correctionsOf(kit.engine, card)).toEqual([]);

      const { changeId } = await label(card, numbers(40), { randomSample: true });
      const [{ judged, corrected }] = await correctionsOf(kit.engine, card);
      expect(judged.rate).toBe(0.5);
      expect(corrected).toMatchObject({
        rate: 0.75,
        labelled: 40,
        sensitivity: { rate: 2 / 3 },
        specificity: { rate: 1 },
      });
      expect((await label(card, numbers(40), { randomSample: true })).changeId).toBeNull();
      // It serves the same cases scored again, but says nothing of a part of them.
      expect((await correction(await run())).corrected).toEqual(corrected);
      expect((await correction(await run(says, { limit: 100 }))).corrected).toBeNull();

      await undoLabelChange(kit.engine, kit.actor, changeId);
      expect((await correction(card)).reason).toContain("picked by hand");
    });

    test("a sample that is plainly not random is refused, and so are too few", async () => {
      const card = await run();
      const failed = numbers(60).map((n) => 2 * n + 1);
      await label(card, failed.slice(0, 29), { randomSample: true });
      expect((await correction(card)).reason).toMatch(/30 random cases, and has 29. Label 1 more/);
      await label(card, failed.slice(29, 40), { randomSample: true });
      expect((await correction(card)).reason).toMatch(
        /cannot be random.* 0% of it, and 50% of all/,
      );
    });

    test("the drawn sample counts up to its first gap, whoever labelled it and why", async () => {
      const card = await run();
      const first = await draw(card, 0, 30);
      expect(first.map(Number)).not.toEqual(first.map(Number).sort((a, b) => a - b));
      await label(card, [(await at(card, 30)).caseId, (await at(card, 50)).caseId]);
      expect(await correction(card)).toMatchObject({
        corrected: { labelled: 30 },
        firstOpenAt: 31,
      });
      expect((await sampleStep(kit.engine, card, 29, metric)).next).toBe(31);

      await draw(card, 32, 36);
      expect(await correction(card)).toMatchObject({
        corrected: { labelled: 31 },
        warnings: [expect.stringContaining(`4 more labels of the sample will count`)],
      });
      await draw(card, 31, 32);
      expect(await correction(card)).toMatchObject({ corrected: { labelled: 36 }, warnings: [] });
      const output = { caseId: first[3] };
      await withdrawLabels(kit.engine, kit.actor, {
        scorecardId: card.id,
        question: "overall",
        output,
      });
      expect(await correction(card)).toMatchObject({ corrected: null, firstOpenAt: 3 });
    });

    test("a tie between people counts as half, and unmeasured outputs are left out with a warning", async () => {
      const outputs = cases.slice(0, 40).map(({ id }) => ({ caseId: id, output: says(+id) }));
      const card = await run(says, { outputs });
      await label(card, numbers(40), { randomSample: true });
      await label({ ...card, say: () => "wrong" }, [0, 1], { author: "strict" });
      expect(await correction(card)).toMatchObject({
        corrected: { rate: 29 / 40 },
        warnings: [expect.stringContaining("the 80 outputs")],
      });
    });

    test("trials that gave one output weigh as one case", async () => {
      const [once, thrice] = [await run(), await run(says, { trials: 3 })];
      await label(once, numbers(40), { randomSample: true });
      await label(thrice, numbers(40), { randomSample: true });
      const [a, b] = [(await correction(once)).corrected, (await correction(thrice)).corrected];
      expect(b).toMatchObject({ rate: 0.75, labelled: 120 });
      expect(b.interval.low).toBeCloseTo(a.interval.low, 2);
    });

    test("a comparison is corrected once the same sample is labelled on both sides", async () => {
      // The candidate only says "right" for "fine", which the metric takes for a gain.
      const [before, after] = [await run(), await run((n) => says(n).replace("fine", "right"))];
      const corrections = async () =>
        correctComparison(kit.engine, await compareStored(kit.engine, before, after));
      expect(await corrections()).toEqual([]);
      const drawn = await draw(before, 0, 40);
      expect((await corrections())[0].reason).toMatch(/^Candidate: A corrected rate needs/);
      expect(await draw(after, 0, 36)).toEqual(drawn.slice(0, 36));
      const [{ judged, corrected }] = await corrections();
      expect(judged).toBe(0.25);
      expect(corrected).toMatchObject({ delta: 0, conclusion: "UNCLEAR" });
      expect(corrected.interval.high).toBeLessThan(0.1);
    });
  });
});
