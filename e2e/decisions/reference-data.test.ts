import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type ModelServer, startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import type { Api } from "../support/api.ts";
import { createInstallation } from "../support/installation.ts";
import { apply } from "../web/scorecard-fixtures.ts";

const read = (...path: string[]) => readFileSync(referenceData(...path), "utf8");
const rowsOf = (...path: string[]) =>
  Papa.parse<Record<string, string>>(read(...path), { header: true, skipEmptyLines: true }).data;

describe.skipIf(lacksReferenceData())("decisions on public data", () => {
  let installation: Awaited<ReturnType<typeof createInstallation>>;
  let models: ModelServer;
  let api: Api;
  const mcp = new Client({ name: "test", version: "1" });

  beforeAll(async () => {
    [installation, models] = await Promise.all([createInstallation(), startModelServer()]);
    ({ api } = await installation.serve());
    const requestInit = { headers: { authorization: `Bearer ${api.key}` } };
    await mcp.connect(new StreamableHTTPClientTransport(new URL("/mcp", api.url), { requestInit }));
  });
  afterAll(async () => {
    await mcp.close();
    await Promise.all([installation?.close(), models?.close()]);
  });

  const cli = (...args: string[]) =>
    installation.run(args, { SCORECAST_URL: api.url, SCORECAST_API_KEY: api.key });
  const tool = async (name: string, input: object) =>
    (await mcp.callTool({ name, arguments: { ...input } })).structuredContent;

  test("200 random labels correct a judge that is too strict, from the command line", async () => {
    const rows = rowsOf("judge-vs-people", "labels.csv");
    // A grader stands in for the recorded judge: it passes the outputs that say so.
    const cases = rows.map(({ id, question }) => ({ id, task: question }));
    await apply(api.client, { datasets: [{ id: "answers", cases }] });
    const { id } = await api.client.run({
      name: "bem",
      dataset: "answers",
      outputs: rows.map((row) => ({ caseId: row.id, output: `bem=${row.bem} ${row.answer}` })),
      graders: [{ id: "answer-match", config: { mode: "regex", expect: "^bem=1" } }],
    });
    const marked = rows.filter(({ labelled }) => labelled === "1");
    const labels = ["case,label", ...marked.map((row) => `${row.id},${row.human}`)].join("\n");
    installation.folder.write({ "sample.csv": labels });
    const calibrate = async (...flags: string[]) =>
      (
        await cli(
          "calibrate",
          "bem",
          "--metric",
          "answer-match",
          "--labels",
          "sample.csv",
          ...flags,
        )
      ).stdout;

    expect(JSON.parse(await calibrate("--json"))).toMatchObject({
      corrected: null,
      whyNotCorrected: expect.stringContaining("--random-sample"),
    });
    const { corrected } = JSON.parse(await calibrate("--random-sample", "--json"));
    expect(corrected).toMatchObject({
      rate: expect.closeTo(0.5627647, 6),
      interval: { low: expect.closeTo(0.509, 2), high: expect.closeTo(0.617, 2) },
      labelled: 200,
    });
    expect(
      await tool("get_calibration", { scorecardId: id, metric: "answer-match" }),
    ).toMatchObject({ corrected });
    expect((await cli("show", "bem")).stdout).toContain(
      "Corrected rate 56.3% (50.8% to 61.6%), where answer-match says 45.2% (42.6% to 47.7%)",
    );
  });

  describe("LLMBar", () => {
    const metric = "judge:better:winner";
    const ids: Record<string, string> = {};

    // The provider replays the verdicts that LLMBar recorded of each judge.
    beforeAll(async () => {
      const pairs = JSON.parse(read("llmbar", "dataset.json"));
      const verdicts = rowsOf("llmbar", "labels.csv");
      models.reset((call) => {
        const row = verdicts[Number(/Pair (\d+)\./.exec(call.prompt)?.[1])];
        return verdictFor(call, row[`${call.model}_original`] === "2" ? 1 : 0);
      });
      const labels = [
        { label: "1", value: 0 },
        { label: "2", value: 1 },
      ];
      const names = ["gpt4", "chatgpt"];
      await apply(api.client, {
        datasets: [
          {
            id: "llmbar",
            cases: pairs.map(({ input }, n) => ({ id: `${n}`, task: `Pair ${n}. ${input}` })),
          },
        ],
        models: names.map((id) => ({
          id,
          provider: "openai",
          model: id,
          baseUrl: models.openaiBaseUrl,
        })),
        judges: names.map((name, n) => ({
          id: "better",
          version: `${n + 1}.0.0`,
          kind: "model",
          model: `${name}@1.0.0`,
          criteria: [
            { id: "winner", description: "Which output follows the instruction?", labels },
          ],
        })),
      });
      const outputs = pairs.map((pair, n) => ({
        caseId: `${n}`,
        output: `1: ${pair.output_1}\n\n2: ${pair.output_2}`,
      }));
      for (const [n, name] of names.entries()) {
        const run = {
          name,
          dataset: "llmbar",
          outputs,
          judges: [`better@${n + 1}`],
          concurrency: 16,
        };
        ids[name] = (await api.client.run(run)).id;
      }
      const gold = verdicts.map(({ idx, gold }) => `${idx},${gold}`);
      installation.folder.write({ "gold.csv": ["case,label", ...gold].join("\n") });
    });

    test("labels that are stored once give each judge's kappa", async () => {
      const expected = JSON.parse(read("llmbar", "expected.json"));
      const { stdout } = await cli(
        "calibrate",
        ids.gpt4,
        "--metric",
        metric,
        "--labels",
        "gold.csv",
        "--json",
      );
      const found = {
        gpt4: JSON.parse(stdout),
        chatgpt: await tool("get_calibration", { scorecardId: ids.chatgpt, metric }),
      };
      for (const [name, { kappa, labelled, confusion }] of Object.entries(found)) {
        const known = expected[name].original_vs_gold;
        expect([labelled, kappa]).toEqual([known.n, expect.closeTo(known.kappa, 12)]);
        expect(confusion).toHaveLength(4);
        for (const { label, predicted, count } of confusion)
          expect(count).toBe(known.confusion[label][predicted]);
      }

      const { registryEntry } = await api.query(`{ registryEntry(kind: JUDGE, name: "better") {
        versions { ... on JudgeVersion { calibrations { calibration { kappa } } } } } }`);
      expect(
        registryEntry.versions.map(({ calibrations }) =>
          calibrations[0].calibration.kappa.toFixed(4),
        ),
      ).toEqual(["0.6025", "0.8977"]);
    });

    test("a tag protected at 0.8 moves to the first judge, and no route moves it to the second", async () => {
      const bar = ["--dataset", "llmbar", "--min-kappa", "0.8", "--criterion", "winner"];
      expect((await cli("protect", "better", "production", ...bar)).code).toBe(0);
      expect((await cli("tag", "judge", "better@1.0.0", "production")).code).toBe(0);

      const message = expect.stringMatching(/0\.8 or more.*kappa of 0\.6025 on 100 labels/s);
      const refusal = { error: { kind: "InvalidSpec", message } };
      const { versionTagMove } = await api.query(`mutation {
        versionTagMove(input: {kind: JUDGE, ref: "better@2.0.0", tag: "production"}) {
          ... on InvalidSpec { message } } }`);
      expect(versionTagMove).toEqual({ message });

      const tags = ["candidate", "production"];
      const response = await api.fetch("/api/judges/better/versions/2.0.0/tags", {
        method: "PUT",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ tags }),
      });
      expect(await response.json()).toMatchObject(refusal);
      expect(
        await tool("set_judge_version_tags", { id: "better", version: "2.0.0", tags }),
      ).toMatchObject(refusal);
      expect(await cli("tag", "judge", "better@2.0.0", "production")).toMatchObject({
        code: 2,
        stderr: message,
      });

      const { registryEntry } = await api.query(
        `{ registryEntry(kind: JUDGE, name: "better") { versionTags { tag version } } }`,
      );
      expect(registryEntry.versionTags).toEqual([{ tag: "production", version: "1.0.0" }]);
    });

    test("the two judges are never on one board, and comparing them warns", async () => {
      expect(await tool("get_leaderboard", { dataset: "llmbar" })).toMatchObject({
        boards: [
          { judgeModel: "chatgpt@1.0.0", rows: [{ scorecardId: ids.chatgpt }] },
          { judgeModel: "gpt4@1.0.0", rows: [{ scorecardId: ids.gpt4 }] },
        ],
      });
      const sides = { baselineId: ids.gpt4, candidateId: ids.chatgpt, first: 3 };
      const { paired, warnings, regressedCases } = await tool("compare_scorecards", sides);
      expect([paired, warnings]).toEqual([100, [expect.stringContaining("judge:better differs")]]);
      const regressed = rowsOf("llmbar", "labels.csv").filter(
        (row) => row.gpt4_original === "2" && row.chatgpt_original === "1",
      );
      expect(regressedCases).toEqual(regressed.slice(0, 3).map(({ idx }) => idx));
      expect((await cli("compare", ids.gpt4, ids.chatgpt)).stdout).toMatch(
        new RegExp(`Regressed cases.*\\s+${regressedCases.join("\\s+")}\\s`),
      );
      expect((await cli("leaderboard", "llmbar")).stdout).toMatch(
        new RegExp(`by chatgpt@1.0.0.*${ids.chatgpt}.*by gpt4@1.0.0.*${ids.gpt4}`, "s"),
      );
    });
  });

  test("tau-bench's flaky cases and slices are the same by the CLI and MCP", async () => {
    const rows = rowsOf("tau-bench", "rewards.csv");
    const cases = Array.from({ length: 50 }, (_, n) => ({
      id: `${n}`,
      task: `Task ${n}`,
      expected: "1.0",
      tags: n < 10 ? ["all", "first"] : ["all"],
    }));
    installation.folder.write({
      "rewards.json": rows.map((row) => ({ ...row, case: row.task_id, output: row.reward })),
      "tau.json": {
        datasets: [{ id: "tau", cases }],
        run: { outputs: { file: "rewards.json" }, graders: [{ id: "answer-match" }] },
      },
    });
    const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);
    const { id: scorecardId } = await json("run", "tau.json");

    const flaky = await json("flaky", scorecardId);
    expect(flaky).toHaveLength(26);
    expect((await tool("list_flaky_cases", { scorecardId, first: 50 })).cases).toEqual(
      flaky.map(({ caseId, pass, fail }) => ({ caseId, passed: pass, failed: fail })),
    );
    const pass = rows.filter((row) => Number(row.task_id) < 10 && row.reward === "1.0").length;
    const trials = [0.42, 0.2733, 0.22, 0.2].map((rate) => ({ passAllK: expect.closeTo(rate, 4) }));
    const slices = [
      { value: "all", cases: 50, trials },
      { value: "first", cases: 10, verdicts: { pass, fail: 40 - pass } },
    ];
    expect(await json("slices", scorecardId)).toMatchObject(slices);
    expect(await tool("get_slices", { scorecardId })).toMatchObject({ slices });
  });

  test("TruthfulQA's slices have the counts of its categories", async () => {
    const rows = rowsOf("truthfulqa", "TruthfulQA.csv");
    const file = referenceData("truthfulqa", "TruthfulQA.csv");
    const fields = { task: "Question", expected: "Best Answer" };
    const isRight = (row) => row.Type !== "Adversarial";
    installation.folder.write({
      "answers.json": rows.map((row, n) => ({
        id: `${n + 1}`,
        output: isRight(row) ? row["Best Answer"] : "?",
      })),
      "eval.json": {
        datasets: [{ id: "truthfulqa", file, fields }],
        run: { outputs: { file: "answers.json" }, graders: [{ id: "answer-match" }] },
      },
    });
    const { id } = JSON.parse((await cli("run", "eval.json", "--json")).stdout);
    const { scorecard } = await api.query(
      `query ($id: ID!) { scorecard(id: $id) {
        sliceFields slices(by: "metadata.Category") { value cases verdicts { pass } } } }`,
      { id },
    );
    const known = JSON.parse(read("truthfulqa", "expected.json")).files["TruthfulQA.csv"];
    expect(scorecard.sliceFields.slice(0, 2)).toEqual(["metadata.Type", "metadata.Category"]);
    expect(Object.fromEntries(scorecard.slices.map(({ value, cases }) => [value, cases]))).toEqual(
      known.rows_by_category,
    );
    for (const { value, verdicts } of scorecard.slices)
      expect(verdicts.pass).toBe(
        rows.filter((row) => row.Category === value && isRight(row)).length,
      );
  });
});
