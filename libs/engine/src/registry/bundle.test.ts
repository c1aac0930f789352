import { beforeEach, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { teamKit } from "../../../../tools/testing/team-kit.ts";
import {
  type Actor,
  allCases,
  applyBundle,
  diffVersions,
  getEntry,
  listCases,
  listEntries,
  registerEntry,
  validateBundle,
} from "../index.ts";

describe.each(databases)("bundles and datasets on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const team = teamKit(database);
    let actor: Actor;
    beforeEach(async () => {
      actor = await team.workspace();
    });

    const rubric = async (text: string, version?: string, by = actor, id = "r") =>
      (await registerEntry(team.engine, by, "rubric", { id, version, text })).version;
    const dataset = async (cases: object[]) =>
      (await registerEntry(team.engine, actor, "dataset", { id: "d", cases })).version;
    const paths = async (bundle: unknown) =>
      (await validateBundle(team.engine, actor, bundle)).issues.map(({ path }) => path);

    test("an id has 1 to 100 plain characters, and so do criteria and grader names", async () => {
      const ids = ["a.b-C_9", "x".repeat(100), "", "x".repeat(101), "a:b", "a@b"];
      expect(await paths({ rubrics: ids.map((id) => ({ id, text: "t" })) })).toEqual(
        [2, 3, 4, 5].map((n) => `rubrics[${n}].id`),
      );
      expect(
        await paths({
          datasets: [
            { id: "d", cases: [{ task: "t", graders: [{ id: "answer-match", name: "a:b" }] }] },
          ],
          rubrics: [{ id: "r", criteria: [{ id: "a@b", description: "d" }] }],
        }),
      ).toEqual(["datasets[0].cases[0].graders[0].name", "rubrics[0].criteria[0].id"]);
    });

    test("a bundle registers all or nothing", async () => {
      await rubric("a", "1");
      const bundle = {
        datasets: [{ id: "d", cases: [{ task: "t" }] }],
        rubrics: [{ id: "r", version: "1", text: "b" }],
      };
      await expect(applyBundle(team.engine, actor, bundle)).rejects.toMatchObject({
        kind: "VersionConflict",
        path: "rubrics[0].version",
      });
      expect(await getEntry(team.engine, actor, "dataset", "d")).toBeNull();
      expect(await team.storedRows(actor)).toBe(0);
    });

    test("validating lists every problem with its path, and stores nothing", async () => {
      const criterion = { id: "c", description: "d" };
      expect(
        await paths({
          judgez: [],
          datasets: [
            { id: "d", cases: [{ id: "a", task: "t" }, { expected: "e" }, { id: "a", task: "u" }] },
            { id: "u", upload: "nope" },
          ],
          rubrics: [
            { id: "empty" },
            { id: "twice", criteria: [criterion, criterion] },
            { id: "r", text: "a" },
            { id: "r", text: "b" },
          ],
          models: [
            {
              id: "m",
              provider: "openai",
              model: "m",
              baseUrl: "https://me:pw@example.com",
              params: { api_key: "k" },
            },
          ],
          harnesses: [{ id: "h", kind: "command", command: ["run", "{{tsak}}"] }],
          judges: [{ id: "j", kind: "model", model: "m", promptTemplate: "{task}" }],
        }),
      ).toEqual([
        "judgez",
        "datasets[0].cases[1]",
        "datasets[0].cases[2]",
        "datasets[1].upload",
        "rubrics[0]",
        "rubrics[1].criteria[1].id",
        "rubrics[3].id",
        "models[0].baseUrl",
        "models[0].params.api_key",
        "harnesses[0].command[1]",
        "judges[0].promptTemplate",
      ]);
      expect(await paths({ datasets: [{ id: "d", cases: [{ task: "t" }] }] })).toEqual([]);
      expect(await paths([])).toEqual([""]);
      expect(await team.storedRows(actor)).toBe(0);
    });

    test("a ref that does not resolve and an unknown placeholder are warnings", async () => {
      const judge = { kind: "model", model: "m", rubric: { id: "r" } };
      const bundle = {
        rubrics: [{ id: "r", promptTemplate: "{respnse} {verdict_instruction}" }],
        judges: [
          { ...judge, id: "raw", provider: "openai" },
          { ...judge, id: "lost", rubric: { id: "r", version: "2" } },
        ],
      };
      const dryRun = await validateBundle(team.engine, actor, bundle);
      const { warnings, versions } = await applyBundle(team.engine, actor, bundle);
      expect(warnings.map(({ path }) => path)).toEqual([
        "rubrics[0].promptTemplate",
        "judges[1].rubric",
        "judges[1].model",
      ]);
      expect(warnings[0]?.message).toContain('"response"');
      expect(dryRun).toEqual({ valid: true, issues: [], warnings });
      expect(versions).toHaveLength(3);
    });

    test("cases get row numbers and tasks, and the same cases are the same version", async () => {
      const cases = [
        { task: "nul\0", metadata: { a: 1, b: 2 } },
        { vars: { city: "Oslo" } },
        { id: "chat", messages: [{ role: "user", content: "Hi" }] },
      ];
      const version = await dataset(cases);
      const stored = [];
      for await (const { id, task } of allCases(team.engine, version)) stored.push([id, task]);
      expect(stored).toEqual([
        ["1", "nul\ufffd"],
        ["2", "city: Oslo"],
        ["chat", "user: Hi"],
      ]);
      expect(
        (await dataset([{ metadata: { b: 2, a: 1 }, task: "nul\0" }, ...cases.slice(1)])).id,
      ).toBe(version.id);
      expect(await team.storedRows(actor)).toBe(4);
      await expect(dataset([{ task: "a" }, { id: "1", task: "b" }])).rejects.toThrow(
        /cases\[1\].*"1".*cases\[0\]/,
      );
    });

    test("lists page by cursor, search as typed, and refuse a page past the limit", async () => {
      const version = await dataset(["50%", "b", "c"].map((task) => ({ task })));
      const first = await listCases(team.engine, version, { first: 2 });
      const second = await listCases(team.engine, version, {
        first: 2,
        after: first.pageInfo.endCursor,
      });
      expect(
        [first, second].map(({ nodes, pageInfo }) => [nodes.length, pageInfo.hasNextPage]),
      ).toEqual([
        [2, true],
        [1, false],
      ]);
      expect((await listCases(team.engine, version, { search: "%" })).nodes).toMatchObject([
        { ordinal: 0 },
      ]);
      await expect(listCases(team.engine, version, { first: 501 })).rejects.toThrow("500");
      await expect(listEntries(team.engine, actor, "judge", { after: "junk" })).rejects.toThrow(
        "cursor",
      );
    });

    test("a diff names the fields and the cases that changed", async () => {
      const spec = (weight, text?) => ({
        id: "r",
        text,
        criteria: [{ id: "c", description: "d", weight }],
      });
      for (const each of [spec(1, "t"), spec(2)])
        await registerEntry(team.engine, actor, "rubric", each);
      expect(
        (await diffVersions(team.engine, actor, "rubric", { from: "r@1", to: "r" })).changes,
      ).toEqual([
        { path: "text", from: "t", to: null },
        { path: "criteria[0].weight", from: 1, to: 2 },
      ]);

      await dataset([
        { id: "same", task: "t" },
        { id: "gone", task: "t" },
        { id: "edited", task: "t" },
      ]);
      await dataset([
        { id: "edited", task: "u" },
        { id: "new", task: "t" },
        { id: "same", task: "t" },
      ]);
      const cases = async (from) =>
        (await diffVersions(team.engine, actor, "dataset", { from, to: "d" })).cases;
      expect(await cases("d@1")).toEqual({
        basis: expect.any(Object),
        added: 1,
        removed: 1,
        changed: 1,
        addedIds: ["new"],
        removedIds: ["gone"],
        changedIds: ["edited"],
      });
      expect(await cases("d")).toMatchObject({ added: 0, removed: 0, changed: 0 });
    });
  });
});
