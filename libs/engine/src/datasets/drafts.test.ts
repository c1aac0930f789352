import { sweepUploads } from "@scorecast/store";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import {
  allCases,
  caseContents,
  compareStored,
  countResults,
  createWorkspace,
  diffVersions,
  discardDraft,
  draftOf,
  editDraft,
  exportWorkspace,
  getEntry,
  getResult,
  getVersion,
  importWorkspace,
  listCases,
  listChangedCases,
  publishDraft,
  registerEntry,
  slicesOf,
  startScorecard,
  takeCases,
} from "../index.ts";

const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, task: `task ${n}`, expected: `${n}` }));

describe.each(databases)("on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const register = async (id, cases) =>
      (await registerEntry(kit.engine, kit.actor, "dataset", { id, cases })).version;
    const edit = (name, caseId, item?, seen?) =>
      editDraft(kit.engine, kit.actor, { name, caseId, case: item, seen });
    const publish = async (name, revision?) =>
      (await publishDraft(kit.engine, kit.actor, { name, revision })).version;
    const draft = async (name) =>
      draftOf(kit.engine, await getEntry(kit.engine, kit.actor, "dataset", name));
    async function casesOf(version) {
      const cases = [];
      for await (const item of allCases(kit.engine, version)) cases.push(item);
      return cases;
    }
    const count = async (table) =>
      (await kit.engine.db.query(`select count(*)::int from ${table}`))[0].count;
    async function score(dataset, outputs) {
      const run = { dataset, outputs, graders: [{ id: "answer-match" }] };
      return kit.reach((await startScorecard(kit.engine, kit.actor, run)).scorecard);
    }

    test("after any edits, each version holds the cases and the hash that an upload of them would", async () => {
      let cases = numbered(12);
      const versions = [{ version: await register("grown", cases), cases }];
      const step = fc.tuple(fc.constantFrom("add", "change", "remove"), fc.nat());
      const rounds = fc.sample(fc.array(step, { minLength: 1, maxLength: 4 }), {
        seed: 3,
        numRuns: 8,
      });
      for (const [round, steps] of rounds.entries()) {
        for (const [at, [kind, pick]] of steps.entries()) {
          const id = kind === "add" ? `n${round}.${at}` : cases[pick % cases.length].id;
          const item = kind === "remove" ? null : { id, task: `${round} ${at}`, expected: "x" };
          await edit("grown", kind === "add" ? null : id, item);
          cases =
            kind === "add"
              ? [...cases, item]
              : cases.flatMap((c) => (c.id === id ? (item ?? []) : c));
        }
        versions.push({ version: await publish("grown"), cases });
      }
      for (const { version, cases } of versions) expect(await casesOf(version)).toEqual(cases);
      expect((await register("uploaded", cases)).content).toEqual(versions.at(-1).version.content);

      await kit.worker();
      const outputs = cases.map(({ id, expected }) => ({ caseId: id, output: expected }));
      const [grown, uploaded] = [await score("grown", outputs), await score("uploaded", outputs)];
      expect(grown.verdicts.pass).toBe(cases.length);
      expect((await compareStored(kit.engine, uploaded, grown)).paired).toBe(cases.length);
      for (const { id } of numbered(12)) {
        const ordinal = (await getResult(kit.engine, grown, id))?.ordinal ?? -1;
        expect(ordinal).toBe(cases.findIndex((item) => item.id === id));
      }
      const untouched = cases.filter(({ task }) => task.startsWith("task"));
      expect(await countResults(kit.engine, grown, { text: "task" })).toBe(untouched.length);
      const found = await listCases(kit.engine, versions.at(-1).version, { search: "task" });
      expect(await caseContents(kit.engine, found.nodes)).toEqual(untouched);
    });

    test("a small edit stores only its cases, and outlasts a sweep and an export", async () => {
      const tagged = numbered(2000).map((item) => ({ ...item, tags: ["old"] }));
      await register("large", tagged);
      const [rows, spans] = [await count("cases"), await count("case_spans")];
      await edit("large", "c0");
      await edit("large", "c1000", { task: "new", expected: "0", tags: ["new"] });
      const version = await publish("large");
      expect([(await count("cases")) - rows, (await count("case_spans")) - spans]).toEqual([1, 2]);

      await kit.engine.db.query(
        "delete from registry_versions where name = 'large' and version = '1.0.0'",
      );
      await kit.engine.db.query("update uploads set created_at = now() - interval '2 hours'");
      await sweepUploads(kit.engine.db);
      const cases = await casesOf(version);
      expect(cases).toHaveLength(1999);
      const open = { dataset: "large", open: true, graders: [{ id: "answer-match" }] };
      const { scorecard } = await startScorecard(kit.engine, kit.actor, open);
      expect(await slicesOf(kit.engine, scorecard, "tag")).toMatchObject([
        { cases: 1998 },
        { cases: 1 },
      ]);

      await edit("large", "c5");
      const { file } = await exportWorkspace(kit.engine, kit.actor);
      await createWorkspace(kit.sibling({ mode: "shared" }), kit.actor, "copy");
      const other = { ...kit.actor, workspaceId: "copy" };
      await importWorkspace(kit.engine, other, file.read());
      await file.close();
      expect(await casesOf(await getVersion(kit.engine, other, "dataset", "large"))).toEqual(cases);
      const copied = await publishDraft(kit.engine, other, { name: "large" });
      expect(copied.version.content.caseCount).toBe(1998);
    });

    test("nobody's work is lost to a second person, a later version or a repeated request", async () => {
      const [first, second] = numbered(2);
      await register("team", [first, second]);
      await edit("team", "c0", { task: "mine" }, first);
      await edit("team", "c0", { task: "mine" }, first);
      await expect(edit("team", "c0", { task: "yours" }, first)).rejects.toThrow(
        "since you opened it",
      );
      await expect(edit("team", null, { id: "c1", task: "x" })).rejects.toThrow("already a case");
      await expect(edit("team", "c9")).rejects.toThrow("not in the latest version");
      await expect(edit("team", "c1", { task: 5 })).rejects.toThrow("case.task");
      const { revision } = await edit("team", null, { task: "added" });
      expect((await edit("team", null, { task: "added" })).revision).toBe(revision);

      await register("team", [{ ...first, expected: "theirs" }, second]);
      await expect(publish("team", revision)).rejects.toThrow("has just changed");
      await expect(discardDraft(kit.engine, kit.actor, { name: "team", revision })).rejects.toThrow(
        "has just changed",
      );
      await expect(publish("team")).rejects.toThrow('such as "c0"');
      await edit("team", "c0", { task: "mine" });
      expect((await casesOf(await publish("team"))).map(({ id, task }) => `${id} ${task}`)).toEqual(
        ["c0 mine", "c1 task 1", "1 added"],
      );
      await expect(publish("team")).rejects.toThrow("no changes");

      await edit("team", "c0", first);
      await edit("team", "1");
      expect((await publish("team")).version).toBe("1.3.0");
      await edit("team", "c0");
      await edit("team", "c1");
      await expect(publish("team")).rejects.toThrow("every case");
      expect((await discardDraft(kit.engine, kit.actor, { name: "team" })).changes).toEqual([]);
    });

    test("a scorecard's cases and outputs go into a dataset once", async () => {
      await kit.worker();
      await register("source", numbered(3));
      const failure = { code: "HARNESS_FAILED", reason: "It crashed.", blame: "harness" };
      const { id: scorecardId } = await score("source", [
        { caseId: "c0", output: "0" },
        { caseId: "c1", output: "<think>Hm.</think>one" },
        { caseId: "c2", output: "Traceback", failure },
      ]);
      const take = (name, rest = {}) =>
        takeCases(kit.engine, kit.actor, { name, scorecardId, ...rest });
      expect(await take("hard", { filter: { verdict: "FAIL" } })).toMatchObject({
        created: true,
        added: 2,
      });
      expect(await take("hard")).toMatchObject({ created: false, added: 1, unchanged: 2 });
      expect(await take("hard")).toMatchObject({ added: 0, unchanged: 3 });

      await register("other", [
        { id: "c0", task: "another" },
        { id: "7", task: "task 1", tags: ["t"] },
      ]);
      expect(await take("other", { outputAsExpected: true })).toMatchObject({
        added: 1,
        changed: 1,
        withoutOutput: 1,
      });
      expect((await draft("other")).changes.map(({ data }) => data)).toEqual([
        { id: "8", task: "task 0", expected: "0" },
        { id: "7", task: "task 1", expected: "one", tags: ["t"] },
      ]);
      await expect(take("other", { caseIds: ["c2"], outputAsExpected: true })).rejects.toThrow(
        "no output",
      );

      // Whoever takes an output has not seen the conflict, and so does not settle it.
      await edit("other", "7", { task: "task 1", expected: "mine" });
      await register("other", [{ id: "7", task: "task 1", expected: "theirs" }]);
      expect(await take("other", { outputAsExpected: true })).toMatchObject({ changed: 1 });
      await expect(publish("other")).rejects.toThrow('such as "7"');
    });

    const rows = (text) => text.split(" ").map((row) => ({ task: row[0], expected: row[1] }));
    test.each([
      ["a row on top", "a1 b1 c1", "z1 a1 b1 c1", ["-→z1"]],
      ["a shift and a new answer", "a1 b1 c1", "b2 c1", ["b1→b2", "a1→-"]],
      ["a shift and a new task", "a1 b1 c1", "z1 a1 y1 c1", ["-→z1", "b1→y1"]],
      ["equal rows", "a1 a1 b1", "b1 a1", ["a1→-"]],
    ])("with no ids, changes pair by content: %s", async (_, before, after, wanted) => {
      const name = `rows-${after.replaceAll(" ", "")}`;
      await register(name, rows(before));
      await register(name, rows(after));
      const refs = { from: `${name}@1.0.0`, to: name };
      const { cases } = await diffVersions(kit.engine, kit.actor, "dataset", refs);
      const text = async (row) => {
        const [item] = row ? await caseContents(kit.engine, [row]) : [];
        return item ? item.task + item.expected : "-";
      };
      const seen = [];
      for (let page = null; page === null || page.pageInfo.hasNextPage; ) {
        page = await listChangedCases(kit.engine, cases, {
          first: 1,
          after: page?.pageInfo.endCursor,
        });
        for (const { before, after } of page.nodes)
          seen.push(`${await text(before)}→${await text(after)}`);
      }
      expect(seen).toEqual(wanted);
    });
  });
});
