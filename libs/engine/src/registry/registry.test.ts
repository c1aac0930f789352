import { builtinRubrics } from "@scorecast/core";
import { saveDefaultJudgeModel } from "@scorecast/store";
import { beforeEach, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { teamKit } from "../../../../tools/testing/team-kit.ts";
import {
  type Actor,
  actIn,
  applyBundle,
  deleteVersion,
  getEntry,
  getVersion,
  getVersions,
  isDefaultJudgeModel,
  listEntries,
  moveTag,
  registerEntry,
  requireVersion,
  resolveVersion,
  seedShared,
  validateEntry,
  versionsUsing,
} from "../index.ts";

describe.each(databases)("the registry on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const team = teamKit(database);
    let actor: Actor;
    beforeEach(async () => {
      actor = await team.workspace();
    });

    const rubric = async (text: string, version?: string, by = actor, id = "r") =>
      (await registerEntry(team.engine, by, "rubric", { id, version, text })).version;
    const resolved = async (ref, by = actor) =>
      (await getVersion(team.engine, by, "rubric", ref))?.version;

    test("a version is immutable, and short forms are read as written", async () => {
      const first = await rubric("one", "1");
      expect(first.version).toBe("1.0.0");
      expect((await rubric("one", "1.0")).id).toBe(first.id);
      expect((await rubric("ten", "1.10")).version).toBe("1.10.0");
      await expect(rubric("other", "1.0.0")).rejects.toMatchObject({
        kind: "VersionConflict",
        path: "version",
      });
      const described = { id: "r", version: "1", text: "one", tags: ["descriptive"] };
      expect((await validateEntry(team.engine, actor, "rubric", described)).issues).toMatchObject([
        { path: "version" },
      ]);
    });

    test("with no version, the same content is found again and new content is the next minor", async () => {
      const versions = [];
      for (const text of ["a", "b", "a", "c"]) versions.push((await rubric(text)).version);
      expect(versions).toEqual(["1.0.0", "1.1.0", "1.0.0", "1.2.0"]);
    });

    test("racing registrations get a number each, and equal ones share theirs", async () => {
      const rows = await Promise.all(
        ["a", "b", "c", "d", "a", "b", "c", "d"].map((text) => rubric(text)),
      );
      expect([...new Set(rows.map(({ version }) => version))].sort()).toEqual([
        "1.0.0",
        "1.1.0",
        "1.2.0",
        "1.3.0",
      ]);
      expect(rows.slice(4).map(({ id }) => id)).toEqual(rows.slice(0, 4).map(({ id }) => id));
    });

    test("a bare id is the highest live release, unless a pin says otherwise", async () => {
      const pin = await rubric("a", "1.9");
      await rubric("b", "1.10");
      await rubric("c", "2.0.0-beta.1");
      const refs = [
        "r",
        "r@latest",
        "r@1.9",
        { id: "r", version: "2.0.0-beta.1" },
        "r@3",
        "r@nope",
        "r@",
        "r\0",
      ];
      expect(await Promise.all(refs.map((ref) => resolved(ref)))).toEqual([
        "1.10.0",
        "1.10.0",
        "1.9.0",
        "2.0.0-beta.1",
        undefined,
        undefined,
        undefined,
        undefined,
      ]);
      const { db } = team.engine;
      expect((await resolveVersion(db, actor.workspaceId, "rubric", "r", [pin]))?.version).toBe(
        "1.9.0",
      );
      expect(
        (await resolveVersion(db, actor.workspaceId, "rubric", "r@1.10", [pin]))?.version,
      ).toBe("1.10.0");
      expect(await resolveVersion(db, actor.workspaceId, "judge", "r", [pin])).toBeNull();
    });

    test("a ref that misses names its place and what is near", async () => {
      await rubric("a", "1", actor, "helpful");
      const require = (ref) =>
        requireVersion(team.engine.db, actor.workspaceId, "rubric", ref, { path: "here" });
      await expect(require("helpfull")).rejects.toMatchObject({
        path: "here",
        message: expect.stringContaining('Did you mean "helpful"?'),
      });
      await expect(require("helpful@2")).rejects.toThrow("no version 2.0.0. Use one of 1.0.0");
    });

    test("delete leaves a tombstone with no tags, whose number is never used again", async () => {
      await rubric("a");
      const doomed = await rubric("b");
      await moveTag(team.engine, actor, { kind: "rubric", ref: "r@1.1", tag: "prod" });
      await expect(deleteVersion(team.engine, actor, "rubric", "r")).rejects.toThrow(
        "exact version",
      );
      await deleteVersion(team.engine, actor, "rubric", "r@1.1.0");

      expect([await resolved("r"), await resolved("r@1.1"), await resolved("r@prod")]).toEqual([
        "1.0.0",
        undefined,
        undefined,
      ]);
      await expect(rubric("b", "1.1")).rejects.toThrow("never used again");
      expect((await rubric("b")).version).toBe("1.2.0");
      expect(await getVersions(team.engine, actor, [doomed.id, "no uuid"])).toMatchObject([
        { content: { text: "b" }, versionTags: [], deletedAt: expect.any(Date) },
      ]);
    });

    test("an id falls back to _shared, which is read-only, until the workspace has its own", async () => {
      await rubric("shared", "5", await actIn(team.engine, team.operator, "_shared"), "common");
      await expect(actIn(team.engine, actor, "_shared")).rejects.toMatchObject({
        kind: "Forbidden",
      });
      expect(await resolved("common")).toBe("5.0.0");
      await expect(deleteVersion(team.engine, actor, "rubric", "common@5")).rejects.toThrow(
        "read-only",
      );
      await expect(
        moveTag(team.engine, actor, { kind: "rubric", ref: "common", tag: "t" }),
      ).rejects.toThrow("read-only");

      await rubric("own", undefined, actor, "common");
      expect([await resolved("common"), await resolved("common@5")]).toEqual(["1.0.0", undefined]);
      expect(await resolved("common", await team.workspace())).toBe("5.0.0");
      const { nodes } = await listEntries(team.engine, actor, "rubric", { search: "COMMON" });
      expect(nodes).toMatchObject([
        { workspaceId: actor.workspaceId, versions: [{ version: "1.0.0" }] },
      ]);

      await deleteVersion(team.engine, actor, "rubric", "common@1");
      expect(await resolved("common")).toBe("5.0.0");
    });

    test("the built-in rubrics are seeded once, even by several starts together", async () => {
      await Promise.all([seedShared(team.engine), seedShared(team.engine)]);
      await seedShared(team.engine);
      for (const { id } of builtinRubrics)
        expect((await getEntry(team.engine, actor, "rubric", id))?.versions).toHaveLength(
          id === "faithfulness" ? 2 : 1,
        );
    });

    test("a judge keeps its refs as written, so it follows a reworded rubric", async () => {
      const first = await rubric("a");
      const judge = (id, rubric) => ({ id, kind: "model", model: "openai:m", rubric });
      await applyBundle(team.engine, actor, {
        judges: [
          judge("follows", { id: "r" }),
          judge("fixed", { id: "r", version: "1" }),
          judge("text", "r"),
        ],
      });
      const second = await rubric("b");
      const users = await versionsUsing(team.engine, actor, [first, second]);
      expect(users.map((judges) => judges.map(({ name }) => name))).toEqual([
        ["fixed"],
        ["follows"],
      ]);
    });

    test("a version is used by every kind that refers to it", async () => {
      const text = await rubric("a");
      const graders = [{ id: "judge", config: { rubric: { id: "r" } } }];
      await applyBundle(team.engine, actor, {
        datasets: [{ id: "d", cases: [{ task: "plain" }, { task: "judged", graders }] }],
        models: [{ id: "m", provider: "openai", model: "m" }],
        harnesses: [{ id: "h", kind: "model", model: "m" }],
        judges: [{ id: "j", kind: "harness", harness: "h", rubric: { id: "r" } }],
      });
      const model = await getVersion(team.engine, actor, "model", "m");
      const harness = await getVersion(team.engine, actor, "harness", "h");
      const users = await versionsUsing(team.engine, actor, [text, model, harness]);
      expect(users.map((all) => all.map(({ name }) => name))).toEqual([["d", "j"], ["h"], ["j"]]);

      expect(await isDefaultJudgeModel(team.engine, actor, model)).toBe(false);
      await saveDefaultJudgeModel(team.engine.db, actor.workspaceId, "m");
      expect(await isDefaultJudgeModel(team.engine, actor, model)).toBe(true);
    });
  });
});
