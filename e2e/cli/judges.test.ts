import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { servedProject } from "./project.ts";

const project = servedProject();
let models;
beforeAll(async () => {
  models = await startModelServer();
});
beforeEach(() => models.reset());
afterAll(() => models.close());

const criteria = ["a", "b", "c", "d", "e"].map((id) => ({ id, description: `Is ${id}` }));

/** Every fourth output is wrong. A call costs a cent. Each test has its own rubric, for the cache. */
function evalFile(text, { cases = 12, run = {}, ...rest } = {}) {
  const rows = Array.from(
    { length: cases },
    (_, n) => `Question ${n}.,${n},${n % 4 ? n : "wrong"}`,
  );
  const model = { provider: "openai", model: "scripted", baseUrl: models.openaiBaseUrl };
  project.write({
    "cases.csv": ["question,expected,output", ...rows].join("\n"),
    "eval.json": {
      datasets: [{ id: "sums", file: "cases.csv" }],
      models: [{ id: "scripted", ...model, price: { input: 100, output: 0 } }],
      rubrics: [{ id: "five", text, criteria }],
      judges: [{ id: "quality", kind: "model", model: "scripted", rubric: { id: "five" } }],
      run,
      ...rest,
    },
  });
  return "eval.json";
}

const run = (...args) => project.cli("run", evalFile(...args), "--json");

test("five criteria take one call per case, four at a time", async () => {
  const held = [];
  models.reset(
    () =>
      new Promise((answer) => {
        if (held.push(answer) === 4) for (const each of held.splice(0)) each({ delayMs: 30 });
      }),
  );
  const { code, json } = await run("One call.");
  expect([code, models.calls, models.inFlightPeak]).toEqual([0, 12, 4]);
  expect(json.metrics.map(({ metric, measured }) => [metric, measured])).toEqual(
    ["", ":a", ":b", ":c", ":d", ":e"].map((criterion) => [`judge:quality${criterion}`, 12]),
  );
});

test("a judge that passes a wrong answer does not change its verdict", async () => {
  const { json } = await run("Lenient.", { run: { graders: [{ id: "answer-match" }] } });
  expect(json.metrics[1]).toMatchObject({ metric: "judge:quality", passRate: 1 });
  expect(json.verdicts).toMatchObject({ pass: 9, fail: 3 });
});

test("no key, no judge and no rubric are skips on every case, and exit 3 beats the gate", async () => {
  const file = evalFile("Unused.", {
    judges: [
      { id: "no-key", kind: "model", provider: "anthropic", model: "any", rubric: "Good." },
      { id: "no-rubric", kind: "model", model: "scripted", rubric: { id: "absent" } },
    ],
    run: { graders: [{ id: "answer-match" }], judges: ["no-key", "absent", "no-rubric"] },
    gate: { minPassRate: 1 },
  });
  const { code, stdout } = await project.cli("run", file, "--cases", "cases.jsonl");
  expect(code).toBe(3);
  expect(stdout).toMatch(/SECRET_MISSING × 12.*\n.*ANTHROPIC_API_KEY/);
  expect(stdout).toContain("Gate failed");
  const cases = await project.readLines("cases.jsonl");
  expect(
    cases.map(({ scores }) => scores.slice(1).map(({ code, reason }) => reason && code)),
  ).toEqual(Array(12).fill(["SECRET_MISSING", "JUDGE_NOT_FOUND", "RUBRIC_NOT_FOUND"]));
});

test("with one call in five refused for the moment, every score is measured", async () => {
  const headers = { "retry-after-ms": "5" };
  models.reset(({ number }) =>
    number % 5 ? undefined : { status: number % 2 ? 429 : 503, headers },
  );
  const { code, json } = await run("Flaky.", { cases: 20 });
  expect([code, json.metrics[0].measured]).toEqual([0, 20]);
  expect(models.calls).toBeGreaterThan(20);
});

test("with the quota gone the run pauses, and resume completes it", async () => {
  const gone = { status: 429, error: { code: "insufficient_quota" } };
  models.reset(({ number }) => (number > 8 ? gone : undefined));
  const { code, json, stderr } = await run("Quota.", { cases: 30 });
  expect([code, json.status]).toEqual([3, "PAUSED"]);
  expect(models.calls).toBeLessThanOrEqual(12);
  expect(stderr).toContain(`scorecast resume ${json.id}`);

  models.reset();
  const resumed = await project.cli("resume", json.id, "--json");
  expect([resumed.code, resumed.json.metrics[0].measured, models.calls]).toEqual([0, 30, 22]);
});

test("a budget worth 20 calls allows at most 24, until it is raised or lifted", async () => {
  const { code, json } = await run("Budget.", { cases: 40, run: { budgetUsd: 0.2 } });
  expect([code, json.status]).toEqual([3, "PAUSED"]);
  expect(models.calls).toBeGreaterThanOrEqual(20);
  expect(models.calls).toBeLessThanOrEqual(24);
  const raised = await project.cli("resume", json.id, "--budget-usd", "0.3", "--json");
  expect([raised.code, models.calls >= 30]).toEqual([3, true]);
  const resumed = await project.cli("resume", json.id, "--no-budget", "--json");
  expect([resumed.code, models.calls]).toEqual([0, 40]);
  expect(resumed.json.usage.judgeCostUsd).toBeCloseTo(0.4, 6);
});

test("Ctrl-C leaves a run on a server going, and pause and cancel reach it", async () => {
  models.reset(() => ({ hang: true }));
  const running = project.start("run", evalFile("Hanging."));
  const [, id] = await running.waitFor(/id=([\w-]+)&/);
  await vi.waitUntil(() => models.inFlight === 4, { timeout: 40_000 });
  const { code, stderr } = await running.stop("SIGINT");
  expect([code, models.inFlight]).toEqual([3, 4]);
  expect(stderr).toContain(`scorecast cancel ${id}`);
  expect((await project.cli("pause", id, "--json")).json.status).toBe("PAUSED");
  expect((await project.cli("cancel", id, "--json")).json.status).toBe("CANCELLED");
  await vi.waitUntil(() => models.inFlight === 0, { timeout: 40_000 });
  expect((await project.cli("resume", id)).code).toBe(2);
});

test("a second run makes no calls, until a word of the rubric changes", async () => {
  await run("Be fair.");
  expect((await run("Be fair.")).json.usage).toMatchObject({ judgeCalls: 0, cacheHits: 12 });
  expect(models.calls).toBe(12);
  await run("Be strict.");
  expect(models.calls).toBe(24);
});

test("retry calls only for what was unmeasured", async () => {
  models.reset(({ prompt }) => (/Question [37]\./.test(prompt) ? { refusal: "No." } : undefined));
  const { json } = await run("Retry.", { run: { cache: false } });
  expect(json.metrics[0]).toMatchObject({ measured: 10, errored: 2 });
  models.reset();
  const retried = await project.cli("retry", json.id, "--json");
  expect([retried.code, retried.json.metrics[0].measured, models.calls]).toEqual([0, 12, 2]);
  expect(retried.json.id).not.toBe(json.id);
});

test("a dry run counts the calls, and makes and registers nothing", async () => {
  const file = evalFile("Dry.", { datasets: [{ id: "dry", file: "cases.csv" }] });
  const { code, json } = await project.cli("run", file, "--dry-run", "--json");
  expect([code, json.runs[0].judgeCalls, models.calls]).toEqual([0, 12, 0]);
  expect(json.runs[0].judgeCostUsd).toBeGreaterThan(0);
  expect(await project.registered("DATASET", "dry")).toBe(false);
});

test("a judge is added by rescore, calibrated against labels, and kept from a protected tag", async () => {
  const file = evalFile("Calibrated.", {
    cases: 8,
    judges: [],
    run: { graders: [{ id: "answer-match" }] },
  });
  const first = await project.cli("run", file, "--json");
  models.reset((call) => verdictFor(call, /Question [01]\./.test(call.prompt) ? 0 : 1));
  const { json } = await project.cli("rescore", first.json.id, evalFile("Calibrated."), "--json");
  expect(json.metrics.slice(0, 2)).toMatchObject([
    { metric: "answer-match" },
    { metric: "judge:quality", measured: 8, passRate: 0.75 },
  ]);

  const labels = ["no", "yes", "yes", "yes", "no", "yes", "yes", "yes"].map(
    (label, n) => `${n + 1},${label}`,
  );
  project.write({
    "labels.csv": ["case,label", ...labels].join("\n"),
    "wrong.csv": "case,label\n1,no\n99,yes",
    "sheet.csv": "case,question,label\n1,Question 0.,no",
    "corrected.csv": "case,label\n2,no\n5,yes",
    "rival.csv": "case,label,author\n8,no,second",
  });
  const calibrate = (labels) =>
    project.cli("calibrate", json.id, "--metric", "judge:quality", "--labels", labels, "--json");
  expect(await calibrate("wrong.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("line 3"),
  });
  expect(await calibrate("sheet.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The column "question" says what a label answers'),
  });
  // 6 of 8 agree, where chance gives 5 of 8.
  const calibration = (await calibrate("labels.csv")).json;
  expect(calibration).toMatchObject({ labelled: 8, agreement: 0.75 });
  expect(calibration.kappa).toBeCloseTo(1 / 3, 10);

  const protect = ["protect", "quality", "production", "--dataset", "sums", "--min-labels", "8"];
  expect((await project.cli(...protect)).code).toBe(0);
  expect((await project.cli("tag", "judge", "quality", "production")).code).toBe(2);
  expect((await project.cli("protect", "quality", "production", "--remove")).code).toBe(0);
  expect((await project.cli("tag", "judge", "quality", "production")).code).toBe(0);

  expect((await calibrate("corrected.csv")).json).toMatchObject({ labelled: 8, kappa: 1 });
  expect((await calibrate("rival.csv")).json).toMatchObject({ labelled: 7, tied: 1 });
});
