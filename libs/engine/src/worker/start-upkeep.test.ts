import { describe, expect, onTestFinished, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, until } from "../../../../tools/testing/run-kit.ts";
import { getScorecard, pauseScorecard, scorecardUpdates, startUpkeep, sweep } from "../index.ts";

describe.each(databases)("retention on $name", (database) => {
  describe.skipIf(database.skip)("of two days", () => {
    const kit = runKit(database);
    const retaining = () => kit.sibling({ retentionDays: 2 });
    const age = (table, column) =>
      kit.engine.db.query(`update ${table} set ${column} = ${column} - interval '3 days'`);
    const rowsIn = async (table) => (await kit.engine.db.query(`select from ${table}`)).length;

    test("starts with the process, and leaves no row of an old scorecard", async () => {
      await kit.worker();
      await kit.run(someCases(3), { judges: ["j"] });
      const tables = [
        "scorecards",
        "case_results",
        "step_details",
        "observations",
        "judge_replies",
      ];
      const counts = () => Promise.all(tables.map(rowsIn));
      expect(await counts()).toEqual([1, 3, 3, 3, 3]);
      await age("scorecards", "finished_at");
      await age("uploads", "created_at");
      await age("judge_replies", "created_at");

      onTestFinished(startUpkeep(retaining()));
      await until(async () => expect(await counts()).toEqual([0, 0, 0, 0, 0]));
      expect(await rowsIn("cases")).toBe(3);
    });

    test("goes by when a scorecard ended, so an old paused one stays", async () => {
      const paused = await kit.start(someCases(1), { judges: ["j"] });
      await pauseScorecard(kit.engine, kit.actor, paused.id);
      await kit.worker();
      const ended = await kit.run(someCases(1), { judges: ["j"] });
      await age("scorecards", "created_at");
      await sweep(retaining());
      for (const { id } of [paused, ended])
        expect(await getScorecard(kit.engine, kit.actor, id)).not.toBeNull();
    });

    test("tells a subscriber that is behind, rather than ending it with results missing", async () => {
      await kit.worker();
      const { id } = await kit.run(someCases(600), { graders: [{ id: "answer-match" }] });
      const updates = await scorecardUpdates(kit.engine, kit.actor, id);
      expect((await updates.next()).value.final).toBe(false);
      await age("scorecards", "finished_at");
      await sweep(retaining());
      await expect(updates.next().then(({ value }) => value.results())).rejects.toThrow(
        /can no longer be read/,
      );
      await updates.return();
    });
  });
});
