import { beforeEach, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { teamKit } from "../../../../tools/testing/team-kit.ts";
import {
  type Actor,
  applyBundle,
  deleteVersion,
  getVersion,
  listScorecards,
  moveTag,
  registryChanged,
  removeTag,
  requireEntry,
  requireScorecard,
  setVersionTags,
  startScorecard,
  tagHistory,
  tagsOf,
} from "../index.ts";

describe.each(databases)("version tags on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const team = teamKit(database);
    const kind = "rubric";
    const rubrics = Array.from({ length: 9 }, (_, n) => ({
      id: "r",
      version: `${n + 1}`,
      text: `${n + 1}`,
    }));
    let actor: Actor;
    beforeEach(async () => {
      actor = await team.workspace();
      await applyBundle(team.engine, actor, { rubrics });
    });

    const move = (version, tag = "prod", expectedVersion?) =>
      moveTag(team.engine, actor, { kind, ref: `r@${version}`, tag, expectedVersion });
    const entry = () => requireEntry(team.engine.db, actor.workspaceId, kind, "r");

    test("a tag is on one version, serves as a ref, and every move is logged", async () => {
      expect((await move(1)).previousVersion).toBeNull();
      expect(await move(2)).toMatchObject({
        previousVersion: "1.0.0",
        version: { versionTags: ["prod"] },
      });
      await move(2);
      expect((await getVersion(team.engine, actor, kind, "r@prod"))?.version).toBe("2.0.0");
      expect(await removeTag(team.engine, actor, { kind, name: "r", tag: "prod" })).toEqual({
        previousVersion: "2.0.0",
      });
      await expect(
        removeTag(team.engine, actor, { kind, name: "r", tag: "prod" }),
      ).rejects.toMatchObject({ kind: "EntryNotFound" });

      const logged = (from, to) => ({ tag: "prod", from, to, by: "admin", at: expect.any(Date) });
      expect(await tagHistory(team.engine, await entry())).toEqual([
        logged("2.0.0", null),
        logged("1.0.0", "2.0.0"),
        logged(null, "1.0.0"),
      ]);
    });

    test("a move or removal fails when the tag is not where it was expected", async () => {
      await expect(move(2, "prod", "1")).rejects.toMatchObject({
        kind: "TagConflict",
        currentVersion: null,
      });
      await move(3);
      await expect(
        removeTag(team.engine, actor, { kind, name: "r", tag: "prod", expectedVersion: "1" }),
      ).rejects.toMatchObject({ currentVersion: "3.0.0" });
      expect((await move(2, "prod", "3.0")).previousVersion).toBe("3.0.0");
    });

    test("of eight racing moves with the same expected version, exactly one wins", async () => {
      await move(1);
      const outcomes = await Promise.all(
        [2, 3, 4, 5, 6, 7, 8, 9].map((to) => move(to, "prod", "1").catch((error) => error)),
      );
      const [winner, ...others] = outcomes.filter(({ version }) => version);
      expect(others).toEqual([]);
      const { version } = winner.version;
      expect(outcomes.filter(({ currentVersion }) => currentVersion === version)).toHaveLength(7);
      expect(tagsOf(await entry())).toEqual([{ tag: "prod", version }]);
      expect(await tagHistory(team.engine, await entry())).toHaveLength(2);
    });

    test("a tag starts with a letter, has 60 characters at most, is not latest, and is one of 20 at most", async () => {
      for (const tag of ["1a", "", "latest", "a b", "x".repeat(61)])
        await expect(move(1, tag)).rejects.toMatchObject({ issues: [{ path: "tag" }] });
      await move(2, "x".repeat(60));
      const tags = Array.from({ length: 21 }, (_, n) => `t${n}`);
      await expect(setVersionTags(team.engine, actor, { kind, ref: "r@1", tags })).rejects.toThrow(
        "at most 20",
      );
      await setVersionTags(team.engine, actor, { kind, ref: "r@1", tags: tags.slice(1) });
      await expect(move(1, "t0")).rejects.toThrow("at most 20");
    });

    test("setting a version's tags drops its others, and takes tags from other versions", async () => {
      await move(1, "prod");
      await move(1, "kept");
      await move(2, "old");
      await setVersionTags(team.engine, actor, { kind, ref: "r@2", tags: ["prod"] });
      expect(tagsOf(await entry())).toEqual([
        { tag: "kept", version: "1.0.0" },
        { tag: "prod", version: "2.0.0" },
      ]);
    });

    test("subscribers get their own workspace's changes, in order", async () => {
      const other = actor;
      actor = await team.workspace();
      const changes = registryChanged(team.engine, actor);
      const first = changes.next();
      await moveTag(team.engine, other, { kind, ref: "r", tag: "theirs" });
      await applyBundle(team.engine, actor, { rubrics: rubrics.slice(0, 1) });
      await move(1);
      await deleteVersion(team.engine, actor, kind, "r@1");
      const received = await Promise.all([first, changes.next(), changes.next(), changes.next()]);
      expect(received.map(({ value }) => value)).toEqual([
        { kind, name: "r", change: "REGISTERED", version: "1.0.0" },
        { kind, name: "r", change: "TAG_MOVED", tag: "prod", version: "1.0.0" },
        { kind, name: "r", change: "TAG_MOVED", tag: "prod", previousVersion: "1.0.0" },
        { kind, name: "r", change: "DELETED", version: "1.0.0" },
      ]);
      const pending = changes.next();
      await changes.return?.();
      expect((await pending).done).toBe(true);
    });

    test("a run keeps its version when the tag moves and when the version is deleted", async () => {
      const { version } = await move(1);
      await applyBundle(team.engine, actor, {
        datasets: [{ id: "d", cases: [{ task: "t" }] }],
        judges: [
          { id: "j", kind: "model", model: "openai:m", rubric: { id: "r", version: "prod" } },
        ],
      });
      const { scorecard } = await startScorecard(team.engine, actor, {
        dataset: "d",
        judges: ["j"],
        open: true,
      });
      await move(2);
      await deleteVersion(team.engine, actor, kind, "r@1");
      const { plan } = await requireScorecard(team.engine, actor, scorecard.id);
      expect(plan.steps[0]?.pins.rubric).toMatchObject({
        version: "1.0.0",
        content: { text: "1" },
      });
      expect(
        (await listScorecards(team.engine, actor, { versionId: version.id })).nodes,
      ).toMatchObject([{ id: scorecard.id }]);
    });
  });
});
