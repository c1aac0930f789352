import { limits } from "@scorecast/core";
import { findUpload, observationOf, sweepUploads } from "@scorecast/store";
import { beforeEach, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { teamKit } from "../../../../tools/testing/team-kit.ts";
import { type Actor, registerEntry, storeUpload } from "../index.ts";

describe.each(databases)("uploads on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const team = teamKit(database);
    let actor: Actor;
    beforeEach(async () => {
      actor = await team.workspace();
    });

    const store = (rows: object[]) =>
      storeUpload(
        team.engine,
        actor.workspaceId,
        rows.map((row, n) => ({ place: `f.csv, line ${n + 2}`, ...row })),
      );
    const many = Array.from({ length: 1200 }, (_, n) => ({
      case: { id: `c${n}`, task: "t" },
      output: { caseId: `c${n}`, output: "o" },
    }));
    const rowsOf = (table: string, { id }) =>
      team.engine.db.query<Record<string, never>>(
        `select * from ${table} where upload_id = $1 order by case_id`,
        [id],
      );

    test("rows are stored in order across batches, and hash as the same cases do inline", async () => {
      const upload = await store(many);
      expect(upload).toMatchObject({ caseCount: 1200, outputCount: 1200 });
      expect(
        (await rowsOf("cases", upload)).filter((row) => row.case_id === `c${row.ordinal}`),
      ).toHaveLength(1200);
      const fromFile = await registerEntry(team.engine, actor, "dataset", {
        id: "d",
        upload: upload.id,
      });
      const inline = await registerEntry(team.engine, actor, "dataset", {
        id: "d",
        cases: many.map((row) => row.case),
      });
      expect(inline.version.id).toBe(fromFile.version.id);
    });

    test.each([
      [
        "a duplicate id in a later batch",
        { case: { id: "c1", task: "u" } },
        /line 1202: .*"c1".*line 3\b/,
      ],
      [
        "a duplicate id in the same batch",
        { case: { id: "c1199", task: "u" } },
        /line 1202: .*line 1201/,
      ],
      [
        "a second output for a trial",
        { output: { caseId: "c1199", output: "x" } },
        /line 1202: .*line 1201/,
      ],
      ["a case with no task", { case: { id: "x" } }, /line 1202: A case needs/],
      ["a wrong output", { output: { caseId: "x", output: "", trial: -1 } }, /line 1202: trial/],
      [
        "a case past the limit",
        { case: { task: "x".repeat(limits.caseBytes) } },
        /line 1202: .*8 MiB/,
      ],
      [
        "graders that share a metric",
        { case: { task: "t", graders: [{ id: "steps" }, { id: "cost", name: "steps" }] } },
        /line 1202: graders\[1\]: .*"steps"/,
      ],
    ])("%s is refused by its place, and nothing stays", async (_, row, message) => {
      await expect(store([...many, row])).rejects.toThrow(message);
      expect(await team.storedRows(actor)).toBe(0);
    });

    test("an output stays as it came, and evidence is null when there is none", async () => {
      const trace = [{ type: "log", message: 'a "quote" \\ {brace}' }];
      const rows = await rowsOf(
        "observations",
        await store([
          { output: { caseId: "a", output: "" } },
          { output: { caseId: "b", output: " NULL\n", trace } },
        ]),
      );
      expect(rows[0]?.evidence).toBeNull();
      expect(
        rows.map(({ output, evidence }) =>
          observationOf({ output: output ?? "", evidence: evidence ?? null }),
        ),
      ).toEqual([
        { output: "", trace: [], snapshot: {} },
        { output: " NULL\n", trace, snapshot: {} },
      ]);
    });

    test("the input hash follows what a harness is given, and the shape the graders' metrics", async () => {
      const match = (expect, name?) => [{ id: "answer-match", name, config: { expect } }];
      const judge = (rubric) => [{ id: "judge", config: { rubric } }];
      const cases = [
        { task: "t" },
        { task: "t", expected: "e", graders: match("a") },
        { task: "t", context: "c", graders: match("b") },
        { task: "t", graders: match("a", "other") },
        { task: "t", graders: judge("Is it kind?") },
        { task: "t", graders: judge("Is it short?") },
        { task: "t", graders: judge({ id: "r" }) },
      ];
      const rows = await rowsOf("cases", await store(cases.map((item) => ({ case: item }))));
      const firstAlike = (column) =>
        rows.map((row) => rows.findIndex((other) => other[column] === row[column]));
      expect(firstAlike("input_hash")).toEqual([0, 0, 2, 0, 0, 0, 0]);
      expect(firstAlike("grader_shape")).toEqual([0, 1, 1, 3, 4, 4, 6]);
      expect(rows[0]?.grader_shape).toBeNull();
    });

    test("the sweep takes only old uploads that nothing refers to, and no other workspace can use one", async () => {
      const { db } = team.engine;
      const [used, stale] = [await store(many.slice(0, 1)), await store(many.slice(0, 1))];
      await registerEntry(team.engine, actor, "dataset", { id: "d", upload: used.id });
      await expect(
        registerEntry(team.engine, await team.workspace(), "dataset", {
          id: "d",
          upload: stale.id,
        }),
      ).rejects.toThrow("no such upload");
      await db.query(
        "update uploads set created_at = now() - interval '61 minutes' where workspace_id = $1",
        [actor.workspaceId],
      );
      const fresh = await store(many.slice(0, 1));
      await sweepUploads(db);
      const found = await Promise.all(
        [used, stale, fresh].map(({ id }) => findUpload(db, actor.workspaceId, id)),
      );
      expect(found.map(Boolean)).toEqual([true, false, true]);
      expect(await team.storedRows(actor)).toBe(6);
    });
  });
});
