import { json } from "node:stream/consumers";
import { compareSaved, parseSaved } from "@scorecast/core";
import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import { requireVersion } from "../registry/resolve.ts";
import { savedText } from "../scorecards/case-source.ts";
import { comparedPairs, compareStored } from "../scorecards/comparison.ts";
import { rescoreScorecard } from "../scorecards/derive-scorecard.ts";
import { leaderboardOf, listFlakyCases, sliceFields, slicesOf } from "./index.ts";

const graders = [{ id: "answer-match" }];
const casesOf = (count: number, more = (_: number) => ({})) =>
  Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    task: `t${n}`,
    expected: "y",
    ...more(n),
  }));
/** One letter for each case, and one word for each trial. */
const outputsOf = (words: string, more = {}) =>
  words
    .split(" ")
    .flatMap((word, trial) =>
      [...word].map((output, n) => ({ caseId: `c${n}`, trial, output, ...more })),
    );

describe.each(databases)("comparisons on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const record = (cases, words: string, run = {}) =>
      kit.run(cases, { graders, outputs: outputsOf(words), ...run });

    test("a comparison of ids is that of their saved files, and its pairs filter and page", async () => {
      await kit.worker();
      const baseline = await record(casesOf(6), "yyyynn");
      const candidate = await record(casesOf(6), "nnnyyn");
      const comparison = await compareStored(kit.engine, baseline, candidate);
      const fileOf = async (row) => parseSaved(await json(savedText(kit.engine, row)));
      expect(comparison).toMatchObject(
        compareSaved(await fileOf(baseline), await fileOf(candidate)),
      );
      expect(comparison.verdicts).toMatchObject({
        regressed: 3,
        improved: 1,
        pValue: expect.closeTo(0.625),
      });

      const pairs = (request) => comparedPairs(kit.engine, comparison, request);
      const ids = ({ nodes }) => nodes.map((pair) => pair.candidate[0].caseId);
      const first = await pairs({ change: "REGRESSED", first: 2 });
      const rest = await pairs({ change: "REGRESSED", after: first.pageInfo.endCursor });
      expect([ids(first), ids(rest), rest.pageInfo.hasNextPage]).toEqual([
        ["c0", "c1"],
        ["c2"],
        false,
      ]);
      expect(ids(await pairs({ change: "IMPROVED", metric: "answer-match" }))).toEqual(["c4"]);
      expect((await pairs({})).nodes.map(({ change }) => change?.[0] ?? "-").join("")).toBe(
        "RRR-I-",
      );
      await expect(pairs({ metric: "answer-mach" })).rejects.toThrow(
        'Did you mean "answer-match"?',
      );
    });

    test("a comparison with a run under way follows it", async () => {
      const started = await kit.start(casesOf(2), { graders });
      const early = await compareStored(kit.engine, started, started);
      expect([early.paired, early.warnings[0]]).toEqual([0, expect.stringContaining("queued")]);
      await kit.worker();
      const ended = await kit.reach(started);
      expect(await compareStored(kit.engine, ended, ended)).toMatchObject({
        paired: 2,
        warnings: [],
      });
    });

    test("a case that was renumbered is paired by its input, with all its trials", async () => {
      await kit.worker();
      const baseline = await record(casesOf(2), "yn yn", { trials: 2 });
      const candidate = await record(
        casesOf(2, (n) => ({ task: `t${n + 1}` })),
        "yy",
      );
      const comparison = await compareStored(kit.engine, baseline, candidate);
      expect(comparison).toMatchObject({ paired: 1, unpaired: 2 });
      expect(comparison.warnings[0]).toMatch(/datasets differ/);
      expect((await comparedPairs(kit.engine, comparison, {})).nodes).toMatchObject([
        {
          change: "IMPROVED",
          baseline: [
            { caseId: "c1", trial: 0 },
            { caseId: "c1", trial: 1 },
          ],
          candidate: [{ caseId: "c0" }],
        },
      ]);
    });

    test("a repo case whose files changed is another case, by id and by file", async () => {
      await kit.worker();
      const repos = (...texts) =>
        casesOf(2, (n) => ({ env: { kind: "repo", files: { "a.txt": texts[n] } } }));
      const baseline = await record(repos("same", "hard"), "yn");
      const candidate = await record(repos("same", "easy"), "yy");
      const [before, after] = await Promise.all(
        [baseline, candidate].map(async (row) =>
          parseSaved(await json(savedText(kit.engine, row))),
        ),
      );
      const expected = { paired: 1, unpaired: 2, verdicts: { improved: 0 } };
      expect(await compareStored(kit.engine, baseline, candidate)).toMatchObject(expected);
      expect(compareSaved(before, after)).toMatchObject(expected);
      // A file from release 0.1.0 cannot tell.
      expect(compareSaved({ ...before, filesHashed: undefined }, after).paired).toBe(2);
    });

    test("a gate that is being decided holds up no other run", async () => {
      const gate = turnstile();
      let asked = false;
      const { db } = kit.engine;
      const query = async (text, params) => {
        if (text.includes('"filesHash"')) {
          asked = true;
          await gate.pass();
        }
        return db.query(text, params);
      };
      await kit.worker("default", 4, {
        ...kit.engine,
        db: Object.create(db, { query: { value: query } }),
      });
      const baseline = await record(casesOf(2), "yy");
      const gated = await record(casesOf(2), "yn", {
        gate: { baseline: baseline.id, maxRegressed: 0 },
      });
      await until(() => expect(asked).toBe(true));
      await record(casesOf(2), "nn");
      gate.admit();
      await until(async () => expect((await kit.read(gated)).gateResult?.passed).toBe(false));
    });

    test("slices go by tag or by any field, and flaky cases are listed", async () => {
      await kit.worker();
      const odd = "it's a.b";
      const cases = casesOf(5, (n) => ({
        tags: [["a", "a"], ["a", "b"], ["a"], [], ["beyond the limit"]][n],
        ...(n < 3 && { metadata: { [odd]: n === 0 ? "__proto__" : 7, none: null } }),
      }));
      const scorecard = await record(cases, "yynny ynnyy", { trials: 2, limit: 4 });
      const slices = async (by: string) =>
        (await slicesOf(kit.engine, scorecard, by)).map(({ value, cases, verdicts, metrics }) => [
          value,
          cases,
          verdicts.pass,
          metrics[0].measured,
        ]);
      expect(await sliceFields(kit.engine, scorecard)).toEqual(["tag", `metadata.${odd}`]);
      expect(await slices("tag")).toEqual([
        ["a", 3, 3, 6],
        ["b", 1, 1, 2],
      ]);
      expect(await slices(`metadata.${odd}`)).toEqual([
        ["7", 2, 1, 4],
        ["__proto__", 1, 2, 2],
      ]);
      await expect(slices(odd)).rejects.toThrow(`Did you mean "metadata.${odd}"?`);

      expect(await listFlakyCases(kit.engine, scorecard)).toEqual([
        { caseId: "c1", passed: 1, failed: 1 },
        { caseId: "c3", passed: 1, failed: 1 },
      ]);
      expect(await listFlakyCases(kit.engine, scorecard, 1)).toHaveLength(1);
    });

    test("a field with too many values is not offered, and is refused", async () => {
      const cases = casesOf(501, (n) => ({ metadata: { serial: n, half: n % 2 } }));
      const scorecard = await kit.start(cases, { graders });
      expect(await sliceFields(kit.engine, scorecard)).toEqual(["metadata.half"]);
      await expect(slicesOf(kit.engine, scorecard, "metadata.serial")).rejects.toThrow(
        "more than 500",
      );
    });

    const boardsOf = async ({ plan: { dataset } }, metric?: string) => {
      const version = await requireVersion(
        kit.engine.db,
        "default",
        "dataset",
        `d@${dataset.version}`,
      );
      return (await leaderboardOf(kit.engine, kit.actor, version, metric)).boards;
    };

    test("the leaderboard ranks the latest full run of each name, and equals share a rank", async () => {
      await kit.worker();
      const cases = casesOf(4, () => ({ tags: ["ranked"] }));
      const costly = [...graders, { id: "cost" }];
      await record(cases, "yyyy", { name: "a" });
      const latest = await record(cases, "yynn", { name: "a" });
      await record(cases, "yyyy", { name: "a", limit: 2 });
      await kit.start(cases, { name: "a", graders, open: true });
      await record(cases, "", {
        name: "b",
        graders: costly,
        outputs: outputsOf("nnyy", { costUsd: 0.5 }),
      });
      await record(cases, "", {
        name: "c",
        graders: costly,
        outputs: outputsOf("yyyn", { costUsd: 2 }),
      });
      await record(casesOf(3), "yyy", { name: "another version" });

      const [board, ...others] = await boardsOf(latest);
      expect(others).toEqual([]);
      expect(board.rows.map((row) => [row.rank, row.harness, row.value, row.costUsd])).toEqual([
        [1, "c", 0.75, 2],
        [2, "a", 0.5, null],
        [2, "b", 0.5, 0.5],
      ]);
      expect(board.rows[1].interval).toEqual(latest.verdicts.interval);
      expect(board.warnings).toHaveLength(1);
      expect((await boardsOf(latest, "answer-match"))[0].warnings).toEqual([]);
      expect((await boardsOf(latest, "cost"))[0].rows.map((row) => row.harness)).toEqual([
        "b",
        "c",
      ]);
      await expect(boardsOf(latest, "costs")).rejects.toThrow('Did you mean "cost"?');
    });

    test("a run that lost most of its cases neither leads nor looks cheap, and its warnings travel", async () => {
      await kit.worker();
      kit.models.reset(({ model, prompt }) => {
        if (model === "shaky") return prompt === "t0" ? "y" : { status: 400 };
        return prompt === "t0" ? "n" : "y";
      });
      const [model] = kit.judgeBundle().models;
      const bundle = {
        models: ["shaky", "steady"].map((id) => ({ ...model, id, model: id })),
        harnesses: [{ id: "h", kind: "model" }],
      };
      const cases = casesOf(10, () => ({ context: "never sent" }));
      const steady = await kit.run(cases, { harness: "h", graders, model: "steady" }, bundle);
      const shaky = await kit.run(cases, { harness: "h", graders, model: "shaky" }, bundle);

      const costUsd = expect.closeTo(0.001, 9);
      const unsent = expect.stringMatching(/^Both runs: The cases have a context/);
      const board = {
        rows: [
          { rank: 1, model: "steady", value: 0.9, costUsd },
          { rank: 2, model: "shaky", value: 1, measured: 1, costUsd },
        ],
        warnings: [expect.stringContaining("h with shaky: only 1 of 10"), unsent],
      };
      expect(await boardsOf(steady)).toMatchObject([board]);
      expect((await compareStored(kit.engine, steady, shaky)).warnings).toContainEqual(unsent);
      await kit.reach(
        (await rescoreScorecard(kit.engine, kit.actor, shaky.id, { settings: {} })).scorecard,
      );
      expect(await boardsOf(steady, "answer-match")).toMatchObject([board]);
    });

    test("each judge model has a board of its own, and a re-score keeps the harness's cost", async () => {
      await kit.worker();
      kit.models.reset((call) => verdictFor(call, call.model === "harsh" ? 0.2 : 1));
      const [model] = kit.judgeBundle().models;
      const bundle = {
        models: ["small", "large", "kind", "harsh"].map((id) => ({ ...model, id, model: id })),
        harnesses: [{ id: "h", kind: "model" }],
      };
      const cases = casesOf(2, () => ({ tags: ["judged"] }));
      const run = {
        harness: "h",
        graders: [{ id: "judge", config: { rubric: "Right?" } }],
        judgeModel: "kind",
      };
      const small = await kit.run(cases, { ...run, model: "small" }, bundle);
      await kit.run(cases, { ...run, model: "large" }, bundle);
      const settings = { judgeModel: "harsh" };
      await kit.reach(
        (await rescoreScorecard(kit.engine, kit.actor, small.id, { settings })).scorecard,
      );

      const cost = expect.closeTo(0.001, 9);
      expect(await boardsOf(small, "judge:inline")).toMatchObject([
        {
          judgeModel: "harsh@1.0.0",
          rows: [{ harness: "h", model: "small", value: 0.2, costUsd: cost }],
        },
        {
          judgeModel: "kind@1.0.0",
          rows: [{ model: "large", value: 1, costUsd: cost }, { model: "small" }],
        },
      ]);
      expect((await boardsOf(small)).map(({ rows }) => rows.length)).toEqual([1, 2]);
    });
  });
});
