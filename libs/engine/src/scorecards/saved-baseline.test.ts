import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import { gateOf, retryScorecard, savedText } from "../index.ts";
import { baselineSource } from "./case-source.ts";

describe.each(databases.filter(({ skip }) => !skip))(
  "a saved file as the baseline, on $name",
  (database) => {
    const kit = runKit(database);

    test.skipIf(database.skip)("is read a page at a time, also by a retry", async () => {
      await kit.worker();
      const cases = someCases(3);
      const graders = [{ id: "answer-match" }];
      const saved = JSON.parse(
        await text(savedText(kit.engine, await kit.run(cases, { graders }))),
      );
      const others = Array.from({ length: 4500 }, (_, n) => ({
        ...saved.cases[0],
        caseId: `other ${n}`,
        inputHash: `${n}`,
      }));
      const savedBaseline = { ...saved, cases: [...others, ...saved.cases.toReversed()] };
      const failing = [{ id: "answer-match", config: { expect: "zebra" } }];
      const card = await kit.run(cases, { graders: failing, savedBaseline });
      const retried = await retryScorecard(kit.engine, kit.actor, card.id);

      for (const each of [card, await kit.reach(retried.scorecard)]) {
        expect((await gateOf(kit.engine, each)).comparison).toMatchObject({
          paired: 3,
          unpaired: 4500,
          regressedCases: saved.cases
            .filter(({ trials }) => trials[0].verdict === "PASS")
            .map(({ caseId }) => caseId),
          verdicts: { candidate: 0 },
        });
        const source = await baselineSource(kit.engine, each);
        expect([source.size, source.pageSize]).toEqual([4503, 2000]);
        expect(await source.keys({ from: 4499, to: 5000 })).toHaveLength(4);
      }
      expect(saved.cases.some(({ trials }) => trials[0].verdict === "PASS")).toBe(true);
    });
  },
);
