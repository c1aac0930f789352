import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import {
  actorOfKey,
  calibrationOf,
  createKey,
  createWorkspace,
  judgeCalibrations,
  labelChoices,
  labelProgress,
  listLabelChanges,
  listResults,
  moveTag,
  protectTag,
  requireVersion,
  resultLabels,
  resultPastLabels,
  revokeKey,
  setLabels,
  setVersionTags,
  undoLabelChange,
  withdrawLabels,
} from "../index.ts";

const cases = [0, 1, 2, 3].map((n) => ({ id: `c${n}`, task: `task ${n}.`, expected: `out ${n}` }));

describe.each(databases)("labels on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const operator = kit.actor;
    let card, ann, bob;
    const person = (id, name = id) => ({
      ...kit.actor,
      ...{ kind: "person", id: `person:${id}`, name, role: "member" },
    });

    // The judge `j` passes c0 and c1, and the judge `polite`, run as `kind`, passes c0 and c2.
    beforeEach(async () => {
      const workspaceId = randomUUID();
      await createWorkspace(kit.sibling({ mode: "shared" }), operator, workspaceId);
      kit.actor = { ...operator, workspaceId };
      await kit.worker();
      kit.models.reset((call) =>
        verdictFor(
          call,
          +(/Polite/.test(call.prompt) ? /task [02]/ : /task [01]/).test(call.prompt),
        ),
      );
      const bundle = kit.judgeBundle();
      bundle.judges.push({
        ...bundle.judges[0],
        id: "polite",
        model: "m@1.0.0",
        rubric: "Polite?",
      });
      card = await kit.run(cases, { judges: ["j", "polite as kind"] }, bundle);
      [ann, bob] = [person("ann"), person("bob")];
    });

    /** One letter for each case: p passes, f fails, and a dash is no label. */
    const label = (actor, letters, more = {}) =>
      setLabels(kit.engine, actor, {
        scorecardId: card.id,
        labels: [...letters].flatMap((letter, n) =>
          letter === "-" ? [] : { caseId: `c${n}`, label: letter === "p" ? "pass" : "fail" },
        ),
        ...more,
      });
    const results = () => listResults(kit.engine, card, { limit: 4 });
    const now = async () =>
      (await resultLabels(kit.engine, await results()))
        .map((labels) => labels.map((each) => each.label[0]).join("") || "-")
        .join(" ");
    const undo = (actor, id) => undoLabelChange(kit.engine, actor, id);
    const withdraw = (actor, more = {}) =>
      withdrawLabels(kit.engine, actor, { scorecardId: card.id, question: "overall", ...more });
    const calibration = (metric) => calibrationOf(kit.engine, card, metric);

    test("two of one name are two authors, and one under two names is one", async () => {
      const namesake = person("other", "ann");
      await label(ann, "ppff");
      expect(await label(namesake, "pfff")).toMatchObject({ added: 4, replaced: 0 });
      const renamed = person("ann", "ann.lee");
      expect(await label(renamed, "--p")).toMatchObject({ added: 0, replaced: 1 });
      expect(await now()).toBe("pp pf fp ff");
      const progress = await labelProgress(kit.engine, renamed, card, { question: "overall" });
      expect(progress.labelled).toBe(4);
      expect(await calibration("judge:j")).toMatchObject({
        labelled: 2,
        tied: 2,
        people: { outputs: 4, agreement: 0.5, kappa: 0 },
      });
    });

    test("a key that takes over from a revoked one of its name takes over its labels", async () => {
      const newKey = async () =>
        actorOfKey(
          kit.sibling({ mode: "shared" }),
          (await createKey(kit.engine, kit.actor, { name: "ci", role: "member" })).key,
        );
      const [old, next] = [await newKey(), await newKey()];
      await label(old, "pp");
      expect(await label(next, "f", { dryRun: true })).toMatchObject({
        added: 1,
        changeId: null,
        warnings: [expect.stringContaining("Another ci has labelled 1 of these outputs")],
      });
      await revokeKey(kit.engine, kit.actor, old.keyId);
      expect(await label(next, "fp")).toMatchObject({ replaced: 1, unchanged: 1 });
      expect(await now()).toBe("f p - -");
    });

    test("a name in a file counts once whoever enters it, and never overrules its owner", async () => {
      await label(ann, "pp", { author: "vendor" });
      expect(await label(bob, "pf", { author: "vendor" })).toMatchObject({
        replaced: 1,
        unchanged: 1,
        warnings: [expect.stringContaining("replaced 1 label by vendor")],
      });
      await label(ann, "--p");
      expect(await label(bob, "--fp", { author: "ann" })).toMatchObject({
        count: 1,
        warnings: [expect.stringContaining("Left out: 1 label in the name of ann")],
      });
      await label(ann, "---f");
      expect(await now()).toBe("p f p f");
    });

    test("a name that is typed in two ways gives a warning, within a list or across two", async () => {
      const warningsOf = async (...authors) => {
        const labels = authors.map((author, n) => ({ caseId: `c${n}`, label: "pass", author }));
        return (await label(ann, "", { labels, dryRun: true })).warnings.join();
      };
      expect(await warningsOf("Kim Lee", "kim.lee")).toContain('"Kim Lee" and "kim.lee" count as');
      await label(ann, "p", { author: "vendor" });
      expect(await warningsOf("Ｖendor")).toContain('"vendor" and "Ｖendor" count as');
      expect(await warningsOf("vendor", "vendor 2")).toBe("");
    });

    test("changes are undone one by one, and each label stays in the history", async () => {
      const first = await label(ann, "ppp");
      const second = await label(ann, "f--f");
      expect(await label(ann, "f--f")).toMatchObject({ unchanged: 2, changeId: null });
      const third = await withdraw(ann, { output: { caseId: "c0" } });
      expect(await now()).toBe("- p p f");
      await expect(undo(bob, third.id)).rejects.toThrow("Only ann or an admin");
      await undo(ann, third.id);
      expect(await now()).toBe("f p p f");
      await expect(undo(ann, third.id)).rejects.toThrow("undone already");
      await undo(ann, second.changeId);
      expect(await now()).toBe("p p p -");
      await undo(kit.actor, first.changeId);
      expect(await now()).toBe("- - - -");

      const [history] = await resultPastLabels(kit.engine, await results());
      expect(history.map((each) => `${each.label} ${each.endedWith} ${each.endedBy}`)).toEqual([
        "pass SET ann",
        "fail WITHDRAW ann",
        "fail UNDO ann",
        `pass UNDO ${kit.actor.name}`,
      ]);
      const { nodes } = await listLabelChanges(kit.engine, bob, { dataset: "d" });
      expect(nodes.map(({ kind }) => kind).join()).toBe("UNDO,UNDO,UNDO,WITHDRAW,SET,SET");
      await expect(undo(operator, first.changeId)).rejects.toMatchObject({ kind: "EntryNotFound" });
    });

    test("an undo leaves what was changed since", async () => {
      await label(ann, "ppp");
      const { changeId } = await label(ann, "fff");
      await label(ann, "p");
      const withdrawal = await withdraw(ann, { output: { caseId: "c1" } });
      expect(await undo(ann, changeId)).toMatchObject({ stored: 1, ended: 1 });
      expect(await now()).toBe("p - p -");
      await label(ann, "-p");
      await expect(undo(ann, withdrawal.id)).rejects.toThrow("changed since");
    });

    test("requests at once take turns", async () => {
      const stored = await Promise.all(["pppp", "ffff", "pppp"].map((each) => label(ann, each)));
      expect(stored.map(({ added }) => added).sort()).toEqual([0, 0, 4]);
      expect(await now()).toMatch(/^(p p p p|f f f f)$/);
    });

    test("only an admin withdraws another's own labels, by id where names repeat", async () => {
      await label(ann, "pp");
      await label(person("other", "ann"), "f");
      await expect(withdraw(bob)).rejects.toThrow('bob has no label for "overall"');
      await expect(withdraw(bob, { author: "ann" })).rejects.toThrow("owner or an admin");
      await expect(withdraw(kit.actor, { author: "ann" })).rejects.toThrow("person:other");
      expect(await withdraw(kit.actor, { ownerId: ann.id })).toMatchObject({ ended: 2 });
      expect(await now()).toBe("f - - -");
    });

    test("a judge's own labels serve no other judge, and follow it under an alias", async () => {
      const own = labelChoices(card).flatMap((each) => each.ownQuestion.match(/^judge.*/) ?? []);
      expect(own).toEqual(["judge:j", "judge:polite"]);
      await label(ann, "ppff", { question: "judge:j" });
      expect(await calibration("judge:kind")).toBeNull();
      expect(await label(ann, "pfpf", { question: "judge:polite" })).toMatchObject({
        warnings: [],
      });
      expect(await calibration("judge:j")).toMatchObject({ question: "judge:j", kappa: 1 });
      const version = await requireVersion(kit.engine.db, card.workspaceId, "judge", "polite");
      expect(await judgeCalibrations(kit.engine, ann, version)).toMatchObject([
        { calibration: { question: "judge:polite", labelled: 4, kappa: 1 } },
      ]);
      expect((await label(ann, "p", { question: "judge:polit" })).warnings).toEqual([
        expect.stringMatching(/asks "judge:polit".*Did you mean "judge:polite"/),
      ]);
    });

    test("the same labels for a second judge, or for a first, are taken from no other", async () => {
      await label(ann, "pp", { metric: "judge:j" });
      await label(ann, "--f");
      expect(await label(ann, "ppf", { metric: "judge:kind" })).toMatchObject({ unchanged: 3 });
      expect(await calibration("judge:j")).toMatchObject({ labelled: 3, warnings: [] });
      expect(await label(ann, "ppf", { metric: "judge:j" })).toMatchObject({ changeId: null });
      for (const question of ["judge:j", "judge:polite"]) await label(ann, "---f", { question });
      for (const metric of ["judge:j", "judge:kind"])
        expect(await calibration(metric)).toMatchObject({ labelled: 4 });
    });

    test("a tag that is refused, or moves, on another judge's labels says so", async () => {
      await label(ann, "ppff", { metric: "judge:j" });
      const bar = { judge: "polite", tag: "production", dataset: "d", minKappa: 0.8, minLabels: 4 };
      await protectTag(kit.engine, kit.actor, bar);
      await expect(
        setVersionTags(kit.engine, kit.actor, { kind: "judge", ref: "polite", tags: [bar.tag] }),
      ).rejects.toThrow(/kappa of 0.0000.*were given for judge:j/);
      await label(ann, "pfpf", { metric: "judge:j" });
      const move = { kind: "judge", ref: "polite", tag: bar.tag };
      expect((await moveTag(kit.engine, kit.actor, move)).warnings).toEqual([
        expect.stringContaining("were given for judge:j"),
      ]);
      await setVersionTags(kit.engine, kit.actor, { ...move, tags: [] });
      const set = await setVersionTags(kit.engine, kit.actor, { ...move, tags: [bar.tag] });
      expect(set.warnings).toHaveLength(1);
    });

    test("overall labels serve every judge, and say when they were given for another", async () => {
      await label(ann, "ppf", { metric: "judge:j" });
      expect(await calibration("judge:j")).toMatchObject({ question: "overall", warnings: [] });
      expect(await calibration("judge:kind")).toMatchObject({
        labelled: 3,
        warnings: [expect.stringContaining("3 of these 3 outputs were given for judge:j")],
      });
      expect((await label(ann, "pf", { metric: "judge:kind", dryRun: true })).warnings[1]).toMatch(
        /1 had been given for judge:j.*"judge:polite"/,
      );
      await label(ann, "pf", { question: "judge:polite" });
      await label(ann, "---f", { question: "judge:j" });
      expect(await calibration("judge:kind")).toMatchObject({
        labelled: 2,
        kappa: 1,
        warnings: [],
      });
      expect(await calibration("judge:j")).toMatchObject({ labelled: 4, kappa: 1, warnings: [] });
    });
  });
});
