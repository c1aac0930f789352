import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import {
  addOutputs,
  closeScorecard,
  costOf,
  countResults,
  deleteScorecard,
  estimateEval,
  gateOf,
  getScorecard,
  judgeSpend,
  listResults,
  listScorecards,
  previewJudge,
  rescoreScorecard,
  resultDetails,
  retryScorecard,
  startEval,
  startScorecard,
  sweep,
  tryJudge,
} from "../index.ts";
import { resolveVersion } from "../registry/resolve.ts";

const match = [{ id: "answer-match" }];
const codes = ({ results }) => results.map(({ scores }) => scores.map(({ code }) => code));

describe.each(databases)("scorecards on $name", (database) => {
  describe.skipIf(database.skip)("with a worker", () => {
    const kit = runKit(database);
    const register = (bundle) => startEval(kit.engine, kit.actor, { bundle, runs: [] });

    test("five criteria take one call a case, four at a time, and give six metrics", async () => {
      await kit.worker();
      const gate = turnstile();
      kit.models.reply = gate.pass;
      const criteria = [..."abcde"].map((id) => ({ id, description: id }));
      const started = await kit.start(
        someCases(30),
        { judges: ["j"] },
        kit.judgeBundle({ criteria }),
      );
      await until(() => expect(kit.models.inFlight).toBe(4));
      gate.admit();

      const card = await kit.reach(started);
      expect([kit.models.calls, kit.models.inFlightPeak]).toEqual([30, 4]);
      expect(card.metrics.map(({ metric, measured }) => [metric, measured])).toEqual(
        ["", ":a", ":b", ":c", ":d", ":e"].map((criterion) => [`judge:j${criterion}`, 30]),
      );
      expect(judgeSpend(card.usage)).toMatchObject({
        calls: 30,
        inputTokens: 3000,
        outputTokens: 600,
      });
      expect(costOf(judgeSpend(card.usage))).toBeCloseTo(0.03, 9);
    });

    test("a judge that cannot run warns at submit and skips every case with its reason", async () => {
      await kit.worker();
      const judges = [
        {
          id: "keyless",
          kind: "model",
          provider: "openai",
          model: "gpt-5.4-mini",
          rubric: "Right?",
        },
        { id: "rubricless", kind: "model", model: "m", rubric: { id: "gone" } },
        { id: "modelless", kind: "model", model: "m@9.0.0", rubric: "Right?" },
      ];
      const run = {
        graders: [{ id: "judge", config: { rubric: "Right?" } }],
        judges: ["keyless", "absent", "rubricless", "modelless"],
      };
      const card = await kit.run(someCases(3), run, { ...kit.judgeBundle(), judges });

      const expected = [
        "MODEL_NOT_CONFIGURED",
        "SECRET_MISSING",
        "JUDGE_NOT_FOUND",
        "RUBRIC_NOT_FOUND",
        "MODEL_NOT_CONFIGURED",
      ];
      expect(codes(card)).toEqual([expected, expected, expected]);
      expect(card.warnings.map((warning) => /\((\w+)\)/.exec(warning)[1])).toEqual(expected);
      expect(card.results[0].scores[1].reason).toContain("OPENAI_API_KEY");
      expect(card.verdicts).toMatchObject({ pass: 0, fail: 0, undecided: 3, passRate: null });
    });

    test("a judge that passes a wrong answer does not change its verdict", async () => {
      await kit.worker();
      const card = await kit.run(someCases(1), {
        graders: match,
        judges: ["j"],
        outputs: [{ caseId: "c0", output: "wrong" }],
      });
      expect(card.results[0].scores.map(({ metric, pass }) => [metric, pass])).toEqual([
        ["answer-match", false],
        ["judge:j", true],
      ]);
      expect(card.results[0].verdict).toBe("FAIL");
    });

    test("an empty output is an output, a missing one is a skip, and none is trimmed", async () => {
      await kit.worker();
      const outputs = [
        { caseId: "c0", output: "" },
        { caseId: "c2", output: " 2\n" },
      ];
      const { results } = await kit.run(someCases(3), { graders: match, outputs });
      expect(
        results.map(({ output, verdict, scores }) => [output, verdict, scores[0].code]),
      ).toEqual([
        ["", "FAIL", null],
        [null, "UNDECIDED", "NO_OUTPUT"],
        [" 2\n", "PASS", null],
      ]);
    });

    test("a run's graders replace the cases' own, and a limit makes the first cases the whole run", async () => {
      await kit.worker();
      const cases = someCases(3).map((item, n) => ({
        ...item,
        graders: [{ id: "answer-match", name: `own${n}` }],
      }));
      const own = await kit.run(cases, { limit: 2 });
      expect([own.total, own.metrics.map(({ metric }) => metric)]).toEqual([2, ["own0", "own1"]]);
      const replaced = await kit.run(cases, { graders: match });
      expect(replaced.metrics.map(({ metric, measured }) => [metric, measured])).toEqual([
        ["answer-match", 3],
      ]);
    });

    test("trials count one by one in the verdicts, and by case in pass@k", async () => {
      await kit.worker();
      const outputs = [
        ["c0", "0", "0"],
        ["c1", "1", "x"],
        ["c2", "x", "x"],
        ["c3", "x", "3"],
      ].flatMap(([caseId, ...texts]) => texts.map((output, trial) => ({ caseId, trial, output })));
      const card = await kit.run(someCases(4), { graders: match, outputs });
      expect(card.verdicts).toMatchObject({ pass: 4, fail: 4 });
      expect(card.trials).toEqual([
        { k: 1, passAtK: 0.5, passAllK: 0.5 },
        { k: 2, passAtK: 0.75, passAllK: 0.25 },
      ]);
    });

    test.each([
      ["an unknown dataset", { dataset: "nope", graders: match }, /nope/],
      ["an unknown harness", { harness: "nope", graders: match }, /nope/],
      ["nothing to score", {}, /nothing to score/],
      [
        "an output for an unknown case",
        { graders: match, outputs: [{ caseId: "ghost", output: "" }] },
        /"ghost"/,
      ],
      [
        "a trial past the last",
        { graders: match, trials: 1, outputs: [{ caseId: "c0", trial: 1, output: "" }] },
        /"trials" to 2/,
      ],
      [
        "two outputs for one trial",
        {
          graders: match,
          outputs: [
            { caseId: "c0", output: "" },
            { caseId: "c0", output: "" },
          ],
        },
        /outputs\[0\] is also/,
      ],
      [
        "two graders of one name",
        { graders: [...match, ...match] },
        /graders\[1\].*share the metric/,
      ],
      [
        "an invalid JSON Schema",
        { graders: [{ id: "json-schema", config: { schema: { type: "text" } } }] },
        /graders\[0\]\.config\.schema.*not a valid JSON Schema/,
      ],
      ["two judges of one id", { judges: ["j", "j"] }, /judges\[1\].*"j as other"/],
      [
        "a budget with an unpriced model",
        {
          graders: [{ id: "judge", config: { rubric: "?" } }],
          judgeModel: "openai:homemade",
          budgetUsd: 1,
        },
        /price/,
      ],
      ["too high a concurrency", { graders: match, concurrency: 1025 }, /concurrency/],
    ])("%s is refused, and its bundle is not registered", async (_name, run, message) => {
      const bundle = { ...kit.judgeBundle(), rubrics: [{ id: "unborn", text: "?" }] };
      await expect(kit.start(someCases(1), run, bundle)).rejects.toThrow(message);
      expect(await resolveVersion(kit.engine.db, "default", "rubric", "unborn")).toBeNull();
    });

    test("a run keeps the versions that it was submitted with", async () => {
      const rubric = (text) => ({ rubrics: [{ id: "pinned", text }] });
      const bundle = {
        ...kit.judgeBundle({ rubric: { id: "pinned" } }),
        ...rubric("First wording"),
      };
      const started = await kit.start(someCases(1), { judges: ["j as renamed"] }, bundle);
      await register(rubric("Second wording"));
      await kit.worker();
      expect((await kit.reach(started)).metrics[0].metric).toBe("judge:renamed");
      expect(kit.models.requests[0].prompt).toContain("First wording");

      // The file's own rubric is meant, although it is no longer the latest.
      await kit.run(someCases(1), { judges: ["j"] }, bundle);
      expect(kit.models.requests[1].prompt).toContain("First wording");

      const { scorecard } = await rescoreScorecard(kit.engine, kit.actor, started.id, {
        settings: {},
      });
      expect(await kit.reach(scorecard)).toMatchObject({ parentId: started.id, origin: "RESCORE" });
      expect(kit.models.requests[2].prompt).toContain("Second wording");
    });

    test("pins say what bare ids mean, also in a judge's own refs", async () => {
      const rubrics = (text) => ({ rubrics: [{ id: "chosen", text }] });
      await register({ ...kit.judgeBundle({ rubric: { id: "chosen" } }), ...rubrics("Old") });
      const old = await resolveVersion(kit.engine.db, "default", "rubric", "chosen");
      await register(rubrics("New"));
      const rubricOf = async (run) =>
        (await kit.start(someCases(1), { judges: ["j"], ...run }, {})).plan.steps[0].pins.rubric;
      expect((await rubricOf({ pins: [old.id] })).content.text).toBe("Old");
      expect((await rubricOf({})).content.text).toBe("New");
    });

    test("a judge's model is a Model if one has that id, else a name at its provider", async () => {
      const judge = (model) => ({
        id: model,
        kind: "model",
        model,
        provider: "anthropic",
        rubric: "?",
      });
      const bundle = { ...kit.judgeBundle(), judges: [judge("m"), judge("raw")] };
      const { plan } = await kit.start(someCases(1), { judges: ["m", "raw"] }, bundle);
      expect(plan.steps.map(({ pins }) => pins.asked)).toMatchObject([
        { version: "1.0.0", content: { provider: "openai" } },
        { version: null, content: { provider: "anthropic", model: "raw" } },
      ]);
    });

    test("model judges ignore runtimes: they run where the case is", async () => {
      // No worker is on the default runtime, so a judge that was sent there would wait for ever.
      await kit.worker("east");
      const { models, judges } = kit.judgeBundle();
      const bundle = {
        models,
        harnesses: [{ id: "plain", kind: "model", model: "m" }],
        judges: [
          ...judges,
          { id: "lost", kind: "harness", harness: "plain", runtime: "moon", rubric: "?" },
        ],
      };
      for (const source of [{ harness: "plain" }, {}]) {
        const run = { ...source, runtime: "east", judges: ["lost", "j"] };
        const card = await kit.run(someCases(1), run, bundle);
        expect(codes(card)).toEqual([["RUNTIME_NOT_FOUND", null]]);
        expect(card.plan.steps[1].runtime).toBeNull();
      }
    });

    test("a run on a runtime that no worker has ever announced warns, and skips every case", async () => {
      await kit.worker();
      const card = await kit.run(someCases(1), { graders: match, runtime: "mars" });
      expect(codes(card)).toEqual([["RUNTIME_NOT_FOUND"]]);
      expect(card.warnings).toEqual([expect.stringContaining("worker --runtime mars")]);
    });

    test("a run's graders hold on a retry, and on a re-score until it gives its own", async () => {
      await kit.worker();
      const cases = someCases(1).map((item) => ({ ...item, graders: [{ id: "text-metric" }] }));
      const parent = await kit.run(cases, { graders: match, outputs: [] });
      const retried = await kit.reach(
        (await retryScorecard(kit.engine, kit.actor, parent.id)).scorecard,
      );
      expect(retried.results[0].scores.map(({ metric }) => metric)).toEqual(["answer-match"]);
      const metricsOf = async (settings) => {
        const { scorecard } = await rescoreScorecard(kit.engine, kit.actor, parent.id, {
          settings,
        });
        return scorecard.plan.metrics.map(({ metric }) => metric);
      };
      expect(await metricsOf({ judges: ["j"] })).toEqual(["answer-match", "judge:j"]);
      expect(await metricsOf({ judges: ["j"], graders: [] })).toEqual(["judge:j"]);
    });

    test("the cache answers a second run, until a word of the rubric changes", async () => {
      await kit.worker();
      const cases = someCases(5);
      await kit.run(cases, { judges: ["j"] });
      const again = await kit.run(cases, { judges: ["j"] });
      expect(kit.models.calls).toBe(5);
      expect(judgeSpend(again.usage)).toMatchObject({ calls: 0, cacheHits: 5, costUsd: 0 });
      await kit.run(cases, { judges: ["j"], cache: false });
      await kit.run(cases, { judges: ["j"] }, kit.judgeBundle({ rubric: "Is it correct?" }));
      expect(kit.models.calls).toBe(15);
    });

    test("a retry calls only for what was unmeasured, and leaves its parent as it was", async () => {
      await kit.worker();
      kit.models.reply = ({ prompt }) =>
        /task [12]\./.test(prompt) ? { refusal: "No." } : undefined;
      const parent = await kit.run(someCases(6), { judges: ["j", "late"], cache: false });
      expect(parent.metrics.map(({ measured }) => measured)).toEqual([4, 0]);

      kit.models.reset();
      await register({ judges: [{ id: "late", kind: "model", model: "m", rubric: "Late?" }] });
      const retried = await kit.reach(
        (await retryScorecard(kit.engine, kit.actor, parent.id)).scorecard,
      );
      expect(retried.metrics.map(({ measured }) => measured)).toEqual([6, 6]);
      expect(kit.models.calls).toBe(2 + 6);
      expect(await kit.reach(parent)).toEqual(parent);

      const [details] = await resultDetails(
        kit.engine,
        await listResults(kit.engine, retried, { limit: 1 }),
      );
      expect(details.get(0).prompt).toContain("task 0.");
    });

    test("an open scorecard scores outputs as they come, and skips the rest when it is closed", async () => {
      await kit.worker();
      const started = await kit.start(someCases(4), { graders: match, open: true });
      const add = (caseId, output) =>
        addOutputs(kit.engine, kit.actor, started.id, [{ caseId, output }]);
      await add("c2", "2");
      await add("c2", "2");
      await until(async () =>
        expect(await kit.read(started)).toMatchObject({ settled: 1, status: "RUNNING" }),
      );
      await expect(add("c2", "other")).rejects.toThrow(/already has another output/);
      await expect(add("ghost", "")).rejects.toThrow(/"ghost"/);

      await closeScorecard(kit.engine, kit.actor, started.id);
      expect(codes(await kit.reach(started)).flat()).toEqual([
        "NO_OUTPUT",
        "NO_OUTPUT",
        null,
        "NO_OUTPUT",
      ]);
      await expect(add("c0", "0")).rejects.toThrow(/never changes/);
    });

    test("racing submits with one idempotency key make one scorecard", async () => {
      await register({ datasets: [{ id: "once", cases: someCases(1) }] });
      const run = { dataset: "once", graders: match, outputs: [], idempotencyKey: "k" };
      const started = await Promise.all(
        [1, 2, 3, 4].map(() => startScorecard(kit.engine, kit.actor, run)),
      );
      expect(new Set(started.map(({ scorecard }) => scorecard.id)).size).toBe(1);
    });

    test("results are filtered, sorted and paged on the server", async () => {
      await kit.worker();
      const cases = someCases(6).map((item, n) => ({
        ...item,
        tags: [n % 2 ? "odd" : "even"],
        metadata: { size: n < 2 ? "S" : "L" },
      }));
      kit.models.reply = (call) =>
        call.prompt.includes("task 4.")
          ? { refusal: "No." }
          : verdictFor(call, /task (\d)/.exec(call.prompt)[1] / 5);
      const outputs = cases.map(({ id }, n) => ({
        caseId: id,
        output: n === 3 ? "100% Sure" : "100",
      }));
      const card = await kit.run(cases, { judges: ["j"], outputs });
      const ids = async (query) =>
        (await listResults(kit.engine, card, { limit: 9, ...query }))
          .map(({ caseId }) => caseId)
          .join(" ");

      expect(await ids({ filter: { verdict: "FAIL", tag: "even" } })).toBe("c0 c2");
      expect(await ids({ filter: { metric: "judge:j", atLeast: 0.2, below: 0.6 } })).toBe("c1 c2");
      expect(await ids({ filter: { code: "REFUSED" } })).toBe("c4");
      expect(await ids({ filter: { text: "0% s" } })).toBe("c3");
      expect(await ids({ filter: { metadataField: "size", metadataValue: "S" } })).toBe("c0 c1");
      expect(await countResults(kit.engine, card, { pass: true })).toBe(2);

      const sort = { by: "METRIC", metric: "judge:j", descending: true };
      expect(await ids({ sort })).toBe("c5 c3 c2 c1 c0 c4");
      const [after] = await listResults(kit.engine, card, { sort, skip: 2, limit: 1 });
      expect(await ids({ sort, after })).toBe("c1 c0 c4");
      expect(await ids({ sort: { by: "VERDICT" } })).toBe("c0 c1 c2 c4 c3 c5");
    });

    test("a baseline by name is the latest that passed its gate", async () => {
      await kit.worker();
      const cases = someCases(4);
      const nightly = async (wrong, extra = {}) => {
        const outputs = cases.map(({ id, expected }, n) => ({
          caseId: id,
          output: n < wrong ? "x" : expected,
        }));
        const gate = { minPassRate: 0.5, baseline: "nightly", maxRegressed: 1 };
        const card = await kit.run(cases, {
          name: "nightly",
          graders: match,
          outputs,
          gate,
          ...extra,
        });
        return {
          id: card.id,
          baseline: card.gate.baseline,
          passed: (await gateOf(kit.engine, card)).passed,
        };
      };
      await expect(nightly(0)).rejects.toThrow(/--allow-missing-baseline/);
      const first = await nightly(0, { allowMissingBaseline: true });
      expect(first).toMatchObject({ baseline: null, passed: true });
      expect(await nightly(2)).toMatchObject({ baseline: first.id, passed: false });
      expect(await nightly(1)).toMatchObject({ baseline: first.id, passed: true });
    });

    test("an estimate counts and prices the calls, and stores and calls nothing", async () => {
      const cases = someCases(7);
      const outputs = cases.slice(2).map(({ id }) => ({ caseId: id, output: "x" }));
      const { runs } = await estimateEval(kit.engine, kit.actor, {
        bundle: { ...kit.judgeBundle(), datasets: [{ id: "dry", cases }] },
        runs: [{ name: "dry", dataset: "dry", judges: ["j"], outputs }],
      });
      expect(runs[0]).toMatchObject({ cases: 7, judgeCalls: 5, harnessRuns: 0 });
      expect(runs[0].judgeCostUsd).toBeCloseTo(runs[0].inputTokens * 1e-5, 6);
      expect((await listScorecards(kit.engine, kit.actor, { name: "dry" })).nodes).toEqual([]);
      expect(await resolveVersion(kit.engine.db, "default", "dataset", "dry")).toBeNull();
      expect(kit.models.calls).toBe(0);
    });

    test("a preview is the exact prompt that a try of the unsaved judge sends", async () => {
      await register(kit.judgeBundle());
      const request = {
        draft: { kind: "model", model: "m" },
        rubricDraft: { text: "Unsaved?" },
        case: { task: "2+2" },
        output: "4",
      };
      const { text } = await previewJudge(kit.engine, kit.actor, request);
      expect(kit.models.calls).toBe(0);
      const { scores } = await tryJudge(kit.engine, kit.actor, request);
      expect(scores).toMatchObject([{ metric: "judge:draft", status: "MEASURED" }]);
      expect(kit.models.requests[0].prompt).toBe(text);
    });

    test("deleting a scorecard, by hand or by age, leaves its re-score whole", async () => {
      const started = await kit.start(someCases(2), { graders: match });
      await expect(deleteScorecard(kit.engine, kit.actor, started.id)).rejects.toThrow(
        /Cancel it first/,
      );
      await kit.worker();
      await kit.reach(started);
      const rescore = async (id) =>
        kit.reach((await rescoreScorecard(kit.engine, kit.actor, id, { settings: {} })).scorecard);
      const child = await rescore(started.id);
      const grandchild = await rescore(child.id);

      await deleteScorecard(kit.engine, kit.actor, started.id);
      await kit.engine.db.query(
        "update scorecards set finished_at = now() - interval '3 days' where id = $1",
        [child.id],
      );
      await kit.engine.db.query("update uploads set created_at = now() - interval '3 days'");
      await sweep(kit.sibling({ retentionDays: 2 }));

      for (const { id } of [started, child])
        expect(await getScorecard(kit.engine, kit.actor, id)).toBeNull();
      expect((await kit.reach(grandchild)).results.map(({ output }) => output)).toEqual(["0", "1"]);
    });
  });
});
