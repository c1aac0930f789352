import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import {
  applyBundle,
  calibrationOf,
  createWorkspace,
  deleteScorecard,
  deleteVersion,
  judgeCalibrations,
  labelChoices,
  labelProgress,
  listResults,
  moveTag,
  protectTag,
  removeTag,
  requireVersion,
  resultLabels,
  setLabels,
  setVersionTags,
  unprotectTag,
} from "../index.ts";

const cases = [0, 1, 2, 3].map((n) => ({ id: `c${n}`, task: `task ${n}.`, expected: `out ${n}` }));
/** One letter for each case: p passes, f fails, and a dash is no label. */
const labelsOf = (letters: string) =>
  [...letters].flatMap((letter, n) =>
    letter === "-" ? [] : { caseId: `c${n}`, label: letter === "p" ? "pass" : "fail" },
  );

describe.each(databases)("calibration on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const operator = kit.actor;
    beforeEach(async () => {
      const workspaceId = randomUUID();
      await createWorkspace(kit.sibling({ mode: "shared" }), operator, workspaceId);
      kit.actor = { ...operator, workspaceId, kind: "key" };
      await kit.worker();
    });

    const member = () => ({ ...kit.actor, role: "member" as const });
    /** A run in which the judge rules as `letters` say. Any other letter is an unreadable reply. */
    function judged(letters: string, { judge = {}, own = cases, ...run } = {}) {
      kit.models.reset((call) => {
        const score = { p: 1, f: 0 }[letters[Number(/task (\d)/.exec(call.prompt)?.[1])]];
        return score === undefined ? "Who knows?" : verdictFor(call, score);
      });
      const bundle = kit.judgeBundle({ model: "m@1.0.0", ...judge });
      return kit.run(own, { judges: ["j"], cache: false, ...run }, bundle);
    }
    const label = ({ id }, labels, more = {}) =>
      setLabels(kit.engine, member(), { scorecardId: id, labels, ...more });
    const calibration = (scorecard, metric = "judge:j") =>
      calibrationOf(kit.engine, scorecard, metric);
    const labelsOn = async (scorecard) =>
      (await resultLabels(kit.engine, await listResults(kit.engine, scorecard, { limit: 50 }))).map(
        (labels) => labels.map((each) => each.label).join(),
      );

    test("a label on a repo case does not serve that case with other files", async () => {
      const withFile = (text) => [{ ...cases[0], env: { kind: "repo", files: { "a.py": text } } }];
      const first = await judged("p", { own: withFile("x = 1") });
      const changed = await judged("p", { own: withFile("x = 2") });
      await label(first, labelsOf("f"));
      expect([await labelsOn(first), await labelsOn(changed)]).toEqual([["fail"], [""]]);

      // As release 0.1.0 stored it.
      await kit.engine.db.query(
        `update labels set input_hash = (select input_hash from cases where upload_id = $2)
         where workspace_id = $1`,
        [first.workspaceId, first.casesUploadId],
      );
      expect(await labelsOn(first)).toEqual(["fail"]);
      await label(first, labelsOf("p"));
      expect(await labelsOn(first)).toEqual(["pass"]);
    });

    test("labels give kappa and disagreements, and change no score", async () => {
      const scorecard = await judged("ppff");
      expect(await calibration(scorecard)).toBeNull();
      const words = [" YES", "0", "False", "fail"];
      await label(
        scorecard,
        words.map((word, n) => ({ caseId: `c${n}`, label: word })),
      );
      expect(await calibration(scorecard)).toMatchObject({
        question: "overall",
        labelled: 4,
        agreement: 0.75,
        kappa: 0.5,
        disagreements: [{ caseId: "c1", trial: 0, label: "fail", predicted: "pass" }],
      });
      expect((await kit.reach(scorecard)).results).toEqual(scorecard.results);
    });

    test("a label serves later judges, but only on the same input and exact output, in its workspace", async () => {
      const first = await judged("pppp");
      await label(first, labelsOf("pfpf"));
      await deleteScorecard(kit.engine, kit.actor, first.id);
      const own = cases
        .with(1, { ...cases[1], expected: "out 1 " })
        .with(2, { ...cases[2], task: "task 2?" });
      const later = await judged("ppp?", { own, judge: { rubric: "Reworded" } });
      expect(await labelsOn(later)).toEqual(["pass", "", "", "fail"]);
      expect(await calibration(later)).toMatchObject({ labelled: 1, unmeasured: 1, kappa: null });

      kit.actor = operator;
      expect(await labelsOn(await judged("pppp"))).toEqual(["", "", "", ""]);
      await expect(label(later, labelsOf("p"))).rejects.toMatchObject({ kind: "EntryNotFound" });
    });

    test("authors vote, a tie is left out, and an author's new label replaces the old", async () => {
      const scorecard = await judged("ppff");
      await label(scorecard, labelsOf("fff"), { author: "a" });
      await label(scorecard, labelsOf("ppf"), { author: "b" });
      await label(scorecard, labelsOf("p"), { author: "c" });
      expect(await calibration(scorecard)).toMatchObject({ labelled: 2, tied: 1, kappa: 1 });
      await label(scorecard, labelsOf("-p"), { author: "a" });
      expect(await calibration(scorecard)).toMatchObject({ labelled: 3, tied: 0, kappa: 1 });
      const progress = (author: string) =>
        labelProgress(kit.engine, member(), scorecard, { question: "overall", author });
      expect(await progress("c")).toEqual({ labelled: 1, firstOpen: 1, firstOpenAt: 1 });
      await label(scorecard, labelsOf("---f"), { author: "a" });
      expect(await progress("a")).toEqual({ labelled: 4, firstOpen: null, firstOpenAt: null });
    });

    test("bad labels are refused by place, and nothing is stored", async () => {
      const outputs = ["c0", "c1", "c3"].map((caseId) => ({ caseId, output: "" }));
      const scorecard = await judged("pppp", { outputs, limit: 3 });
      const given = [
        { caseId: "c0", label: "pass" },
        { caseId: "c1", label: "maybe" },
        { caseId: "c2", label: "pass" },
        { caseId: "c3", label: "pass" },
        { caseId: "c1", trial: 1, label: "pass" },
        { caseId: "c0", label: "no" },
        { caseId: "cafe\u0301", label: "pass" },
      ];
      const { issues } = await label(scorecard, given).catch((error) => error);
      expect(issues.map(({ path, message }) => `${path} ${message}`)).toEqual(
        [
          /^labels\[1\].label "maybe".*pass, fail/,
          /^labels\[2\].caseId .*no output/,
          /^labels\[3\].caseId .*no case "c3".*drop the row\.$/,
          /^labels\[4\].trial /,
          /^labels\[5\].label .*both pass and fail/,
          /^labels\[6\].caseId .*encode its accents differently/,
        ].map((pattern) => expect.stringMatching(pattern)),
      );
      expect(await labelsOn(scorecard)).toEqual(["", "", ""]);
      const viewer = { ...kit.actor, role: "viewer" as const };
      await expect(
        setLabels(kit.engine, viewer, { scorecardId: scorecard.id, labels: [] }),
      ).rejects.toThrow("role member");
    });

    test("trials with one output count once, and trials that differ must be named", async () => {
      const outputs = [0, 1].flatMap((trial) => [
        { caseId: "c0", trial, output: "same" },
        { caseId: "c1", trial, output: `try ${trial}` },
      ]);
      const scorecard = await judged("pp", { own: cases.slice(0, 2), outputs, trials: 2 });
      await expect(label(scorecard, labelsOf("pp"))).rejects.toThrow("Give the trial");
      await label(scorecard, [...labelsOf("p"), { caseId: "c1", trial: 1, label: "fail" }]);
      expect(await labelsOn(scorecard)).toEqual(["pass", "pass", "", "fail"]);
      expect(await calibration(scorecard)).toMatchObject({
        labelled: 2,
        disagreements: [{ trial: 1 }],
      });
    });

    const tone = {
      id: "tone",
      description: "How does it sound?",
      labels: [
        { label: "Curt", value: 0 },
        { label: "Warm", value: 1 },
      ],
    };

    test("a criterion has its own question and labels", async () => {
      const scorecard = await judged("pfff", { judge: { criteria: [tone] } });
      expect(labelChoices(scorecard).at(-1)).toEqual({
        metric: "judge:j:tone",
        question: "tone",
        ownQuestion: "judge:j:tone",
        description: tone.description,
        labels: ["Curt", "Warm"],
      });
      await label(scorecard, [{ caseId: "c0", label: "warm" }], { metric: "judge:j:tone" });
      await label(scorecard, [{ caseId: "c1", label: "CURT", question: "tone" }]);
      expect(await calibration(scorecard)).toBeNull();
      expect(await calibration(scorecard, "judge:j:tone")).toMatchObject({
        classes: ["Curt", "Warm"],
        kappa: 1,
      });
      await expect(label(scorecard, [], { metric: "judge:j:tune" })).rejects.toThrow(
        '"judge:j:tone"?',
      );
    });

    describe("a protected tag", () => {
      const bar = { judge: "j", tag: "production", dataset: "d", minKappa: 0.5, minLabels: 4 };
      const protect = (more = {}) => protectTag(kit.engine, kit.actor, { ...bar, ...more });
      const move = (ref: string, actor = member()) =>
        moveTag(kit.engine, actor, { kind: "judge", ref, tag: "production" });
      const second = { judge: { rubric: "Second" } };

      test("moves at the bar, and below it is refused with the figures, also to an admin", async () => {
        await label(await judged("pfff"), labelsOf("ppf"));
        await protect();
        await expect(move("j@1.0.0")).rejects.toThrow("kappa of 0.4000 on 3 labels. Label more");
        await label(await judged("pfpf", second), labelsOf("ppff"));
        await move("j@1.0.0");
        await expect(move("j@1.1.0", kit.actor)).rejects.toMatchObject({
          kind: "InvalidSpec",
          message: expect.stringMatching(
            /0\.5 or more.*j@1\.1\.0 has a kappa of 0\.0000 on 4 labels/,
          ),
        });
        await unprotectTag(kit.engine, kit.actor, bar);
        expect((await move("j@1.1.0")).previousVersion).toBe("1.0.0");
      });

      test("is refused for an undefined kappa, or labels of another dataset or question", async () => {
        await label(await judged("pppp", { judge: { criteria: [tone] } }), labelsOf("pppp"));
        await protect();
        await expect(move("j")).rejects.toThrow("an undefined kappa on 4 labels");
        await protect({ criterion: "tone" });
        await expect(move("j")).rejects.toThrow("no judge:j:tone score on a labelled output");
        await applyBundle(kit.engine, kit.actor, { datasets: [{ id: "other", cases }] });
        await protect({ dataset: "other" });
        await expect(move("j")).rejects.toThrow("no judge:j score on a labelled output");
        await expect(protect({ dataset: "othr" })).rejects.toMatchObject({ path: "dataset" });
        await expect(protect({ minKappa: 80 })).rejects.toThrow("minKappa");
      });

      test("needs exact refs, and a judge's kappa never pools two of its models", async () => {
        const loose = { judge: { model: "m" } };
        await label(await judged("ppff", loose), labelsOf("ppff"));
        await protect();
        await expect(move("j")).rejects.toThrow('the model m@1.0.0 in place of "m"');

        const [model] = kit.judgeBundle().models;
        kit.models.reset((call) => verdictFor(call, 1));
        await kit.run(cases, { judges: ["j"] }, { models: [{ ...model, model: "newer" }] });
        const version = await requireVersion(kit.engine.db, kit.actor.workspaceId, "judge", "j");
        expect(await judgeCalibrations(kit.engine, kit.actor, version)).toMatchObject([
          { dataset: "d", calibration: { metric: "judge:j", labelled: 4, kappa: 0 } },
        ]);
      });

      test("counts a version's first scores under any alias, and no other judge's under its name", async () => {
        const aliased = await judged("ppff", { judges: ["j as old"] });
        await label(aliased, labelsOf("ppff"));
        await protect();
        await judged("ppff", { ...second, judges: ["j@1.0.0 as j"] });
        const inline = [{ id: "judge", name: "j", config: { rubric: "Inline" } }];
        await judged("ppff", { ...second, judges: [], graders: inline, judgeModel: "m" });
        await expect(move("j@1.1.0")).rejects.toThrow("no judge:j score");
        await judged("pfpf", second);
        await judged("ppff", second);
        await expect(move("j@1.1.0")).rejects.toThrow("kappa of 0.0000 on 4 labels");
        expect((await move("j@1.0.0")).version.versionTags).toEqual(["production"]);
      });

      test("is lifted, removed or deleted only by an admin, and its bar outlives the tag", async () => {
        await label(await judged("ppff"), labelsOf("ppff"));
        await judged("pfpf", second);
        await protect();
        await move("j@1.0.0");
        const { engine } = kit;
        const kind = "judge";
        for (const attempt of [
          () => removeTag(engine, member(), { kind, name: "j", tag: "production" }),
          () => setVersionTags(engine, member(), { kind, ref: "j@1.0.0", tags: [] }),
          () => deleteVersion(engine, member(), kind, "j@1.0.0"),
        ])
          await expect(attempt()).rejects.toThrow("only an admin can remove it");
        await expect(unprotectTag(engine, member(), bar)).rejects.toThrow("role admin");
        await expect(protectTag(engine, member(), bar)).rejects.toThrow("role admin");

        await deleteVersion(engine, kit.actor, kind, "j@1.0.0");
        await expect(move("j@1.1.0")).rejects.toThrow("is protected");
      });
    });
  });
});
