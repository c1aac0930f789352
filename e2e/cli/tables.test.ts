import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { servedProject } from "./project.ts";

const project = servedProject();
const fixture = (name) => join(import.meta.dirname, "fixtures", name);

test.each(["clean.csv", "excel-semicolons.csv"])(
  "%s gives 3 of 4, with its ids as written",
  async (name) => {
    const { code, json, stderr } = await project.cli(
      "run",
      fixture(name),
      "--json",
      "--cases",
      "cases.jsonl",
    );
    expect(code).toBe(0);
    expect(json.verdicts).toMatchObject({ pass: 3, fail: 1, undecided: 0 });
    expect(stderr).toMatch(/task = question/i);
    const cases = await project.readLines("cases.jsonl");
    expect(cases.map(({ caseId }) => caseId)).toEqual(["0042", "0043", "9007199254740993", "0045"]);
    expect(cases[2]).toMatchObject({ task: "Render {{ user }} {task} file://x", output: "=1+1" });
  },
);

test("a table with no expected answers says which flags would score it", async () => {
  project.write({ "replies.csv": "question,response\nWhere is my parcel?,On its way." });
  expect(await project.cli("run", "replies.csv")).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/--field expected=.*--rubric/),
  });
});

test("no retry is suggested for an answer that the grader cannot read", async () => {
  project.write({ "roots.csv": "question,answer,output\nHow long is it?,3,It is 2√3" });
  const { stdout, stderr } = await project.cli("run", "roots.csv", "--match", "last-number");
  expect(stdout).toContain("UNSUPPORTED");
  expect(stderr).not.toContain("scorecast retry");
});

test("a table's own scores decide its cases, with no expected answer", async () => {
  const row = (checks) => JSON.stringify({ question: "Hello?", response: "Hi", checks });
  const rows = [{ kind: true, size: 2 }, { kind: false, size: 4 }, { size: 6 }];
  project.write({ "scored.jsonl": rows.map(row).join("\n") });
  const { json, stderr } = await project.cli(
    "run",
    "scored.jsonl",
    "--field",
    "scores=checks",
    "--json",
  );
  expect(json.verdicts, stderr).toMatchObject({ pass: 1, fail: 1, undecided: 1 });
  expect(json.metrics).toMatchObject([
    { metric: "kind", measured: 2, skipped: 1 },
    { metric: "size", mean: 4 },
  ]);
  expect(stderr).not.toContain("expected answer");
});

test("a CSV export guards a formula", async () => {
  await project.cli("run", fixture("clean.csv"), "--cases", "out/cases.csv");
  const csv = await project.read("out/cases.csv");
  expect(csv).toContain("'=1+1");
  expect(csv).not.toMatch(/,"?=1\+1/);
});

test("long numbers, a zero, a list of answers and a NUL all score", async () => {
  const { code, json } = await project.cli("run", fixture("numbers-and-nul.jsonl"), "--json");
  expect([code, json.verdicts.pass, json.progress.total]).toEqual([0, 3, 3]);
});

test("a bad quote names its line, and registers nothing", async () => {
  const { code, stdout, stderr } = await project.cli("run", fixture("bad-quote.csv"));
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/line 3.*quot/i);
  expect(await project.registered("DATASET", "bad-quote")).toBe(false);
});

test.each([
  ["list.json", '[{"question": "a", "answer": "1", "output": "1"}]'],
  ["wrapped.json", '{"cases": [{"question": "a", "answer": "1", "output": "1"}]}'],
  ["list.yaml", "# answers\n- { question: a, answer: 1, output: 1 }"],
  ["own-graders.csv", "topic,__expected,output\na,contains: ar,Paris"],
])("%s is read as a table", async (name, text) => {
  project.write({ [name]: text });
  const { code, json } = await project.cli("run", name, "--json");
  expect([code, json.verdicts.pass]).toEqual([0, 1]);
});

test("a large table that is refused while it is being sent exits 2", async () => {
  project.write({
    "large.csv": `id,question,output\n${`1,${"q".repeat(200)},a\n`.repeat(100_000)}`,
  });
  const { code, stderr } = await project.cli("run", "large.csv");
  expect(code).toBe(2);
  expect(stderr).toMatch(/^Error: large.csv, line 3: .*duplicate.*\n$/);
});

test("a table's remedies are flags", async () => {
  project.write({ "replies.csv": "question,expected,reply\na,Paris,in Paris" });
  expect(await project.cli("run", "replies.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--field output="),
  });
  const mapped = ["run", "replies.csv", "--field", "output=reply", "--match"];
  expect(await project.cli(...mapped, "contain")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--match: .*contains/),
  });
  expect((await project.cli(...mapped, "contains", "--json")).json.verdicts.pass).toBe(1);
});

describe.skipIf(lacksReferenceData())("on public data", () => {
  const gsm8k = (system, ...flags) =>
    project.cli(
      ...["run", referenceData("gsm8k/example_model_solutions.jsonl"), "--match", "last-number"],
      ...["--field", `output=${system}.solution`, "--json", ...flags],
    );
  const ids = {};

  test.each([
    ["6b_finetuning", 286],
    ["6b_verification", 515],
    ["175b_verification", 742],
  ])("GSM8K: %s has %i of 1,319 right", async (system, right) => {
    const { code, json } = await gsm8k(system, "--save", `${system}.json`);
    expect([code, json.verdicts.pass, json.verdicts.fail]).toEqual([0, right, 1319 - right]);
    ids[system] = json.id;
    if (right !== 742) return;
    expect(json.metrics[0].interval.low).toBeCloseTo(0.5356, 4);
    expect(json.metrics[0].interval.high).toBeCloseTo(0.5891, 4);
  });

  test("GSM8K: 175b_finetuning is worse than 6b_verification, by id and by file", async () => {
    const { code, json } = await gsm8k(
      "175b_finetuning",
      "--baseline",
      "6b_verification.json",
      "--save",
      "new.json",
    );
    expect([code, json.verdicts.pass, json.gate.passed]).toEqual([1, 458, false]);
    for (const pair of [
      [ids["6b_verification"], json.id],
      ["6b_verification.json", "new.json"],
      ["6b_verification.json", json.id],
    ]) {
      const { verdicts, paired } = (await project.cli("compare", ...pair, "--json")).json;
      expect([paired, verdicts.regressed, verdicts.improved]).toEqual([1319, 209, 152]);
      expect(verdicts.pValue).toBeCloseTo(0.00315066, 8);
    }
  });

  test("GSM8K: a far worse system stops early, and leaves the baseline's file as it is", async () => {
    const file = "175b_verification.json";
    const before = await project.readLines(file);
    const flags = ["--baseline", file, "--save", file, "--stop-early", "--seed", "7"];
    const { code, json, stderr } = await gsm8k("175b_finetuning", ...flags);
    expect([code, json.status]).toEqual([1, "COMPLETED"]);
    expect(json.stoppedEarly.cases).toBeLessThan(300);
    expect(stderr).toContain(`${file} was not written`);
    expect(await project.readLines(file)).toEqual(before);
  });

  test("GSM8K: on the first 200 cases the same drop passes the gate", async () => {
    const baseline = ids["6b_verification"];
    const { code, json } = await gsm8k("175b_finetuning", "--limit", "200", "--baseline", baseline);
    expect([code, json.progress.total, json.gate.passed]).toEqual([0, 200, true]);
    const { verdicts } = (await project.cli("compare", baseline, json.id, "--json")).json;
    expect([verdicts.regressed, verdicts.improved]).toEqual([30, 20]);
    expect(verdicts.pValue).toBeCloseTo(0.202639, 6);
  });

  test("GSM8K: a p-value near 1e-99 is right", async () => {
    const { mcnemar } = JSON.parse(await project.read(referenceData("gsm8k/expected.json")));
    const { p } = mcnemar.find(
      ({ a, b, n }) => `${a} ${b} ${n}` === "6b_finetuning 175b_verification 1319",
    );
    const { json } = await project.cli(
      "compare",
      "6b_finetuning.json",
      "175b_verification.json",
      "--json",
    );
    expect(json.verdicts.pValue / p).toBeCloseTo(1, 6);
  });

  test("tau-bench: pass@k and pass^k over four recorded trials", async () => {
    const cases = Array.from({ length: 50 }, (_, id) => ({
      id: `${id}`,
      task: `Task ${id}`,
      expected: "1",
    }));
    const file = referenceData("tau-bench/rewards.csv");
    project.write({
      "tau.json": {
        datasets: [{ id: "tau", cases }],
        run: {
          outputs: { file, fields: { case: "task_id", output: "reward" } },
          graders: [{ id: "answer-match", config: { mode: "last-number" } }],
        },
      },
    });
    const { trials } = (await project.cli("run", "tau.json", "--json")).json;
    expect(trials.map(({ passAllK }) => passAllK.toFixed(3))).toEqual([
      "0.420",
      "0.273",
      "0.220",
      "0.200",
    ]);
    expect(trials.map(({ passAtK }) => passAtK.toFixed(3))).toEqual([
      "0.420",
      "0.567",
      "0.660",
      "0.720",
    ]);
  });
});
