import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { evaluate } from "../../apps/cli/src/index.ts";
import { startModelServer } from "../../tools/model-server/index.ts";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { checkout } from "../support/cli.ts";
import { startServer } from "../support/start-server.ts";
import { tempFolder } from "../support/temp-folder.ts";

let server;
beforeAll(async () => {
  server = await startServer({ SCORECAST_ALLOW_HOSTS: "127.0.0.1" });
});
beforeEach(() => {
  vi.stubEnv("SCORECAST_URL", server.url);
  vi.stubEnv("SCORECAST_API_KEY", server.adminKey);
});
afterAll(() => server.close());

const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, task: `${n}`, expected: n }));
const run = (evaluation) =>
  evaluate({
    quiet: true,
    check: false,
    task: ({ task }) => task,
    graders: [{ id: "answer-match" }],
    ...evaluation,
  });
const fail = (message) => {
  throw new Error(message);
};

test("a task that throws fails its case, a scorer that throws is an error, and the run goes on", async () => {
  const tasks = [
    () => "0",
    () => fail("The agent broke."),
    () => undefined,
    () => ({ output: "3", trace: [{ type: "nonsense" }] }),
    () => ({ output: "4", costUsd: "free" }),
    async () => "5",
    () => 6,
    () => ({ output: 7 }),
  ];
  const scorers = { 0: () => true, 5: () => fail("The scorer broke."), 6: () => Number.NaN };
  const card = await run({
    cases: numbered(8),
    task: ({ task }) => tasks[task](),
    scorers: { own: async ({ output }) => (scorers[output] ?? (() => ({ skip: "No." })))() },
  });
  expect(card.verdicts).toMatchObject({ pass: 2, fail: 4, undecided: 2 });
  expect(card.metrics[1]).toMatchObject({ metric: "own", measured: 1, notApplicable: 1 });
  const reasons = card.causes.map(({ reason }) => reason).join("\n");
  for (const said of ["The agent broke.", "The scorer broke.", "returned NaN", "trace[0]"])
    expect(reasons).toContain(said);
});

test("the passages beside an answer are no part of it", async () => {
  const card = await run({
    cases: numbered(2),
    task: () => ({ answer: "1", context: ["It is 0."] }),
    graders: [{ id: "answer-match", config: { mode: "contains" } }],
  });
  expect(card.verdicts).toMatchObject({ pass: 1, fail: 1 });
});

test("tasks keep to the concurrency, judges run beside scorers, and the run is ranked", async () => {
  const models = await startModelServer();
  onTestFinished(() => models.close());
  let [running, most] = [0, 0];
  const card = await run({
    name: "mine",
    dataset: "shared-cases",
    cases: numbered(6),
    trials: 2,
    concurrency: 3,
    async task({ task }, { trial }) {
      most = Math.max(most, ++running);
      await vi.waitFor(() => expect(most).toBe(3), 60_000);
      running--;
      return trial === 0 ? task : "wrong";
    },
    scorers: { size: ({ output }) => output.length },
    models: [{ id: "m", provider: "openai", model: "m", baseUrl: models.openaiBaseUrl }],
    judges: [{ id: "j", kind: "model", model: "m", rubric: "Is it right?" }],
  });
  expect(most).toBe(3);
  expect(card.metrics).toMatchObject([
    { metric: "answer-match", passRate: 0.5 },
    { metric: "size", mean: 3 },
    { metric: "judge:j", measured: 12 },
  ]);
  const { leaderboard } = await server.api.query(
    `{ leaderboard(dataset: "shared-cases", metric: "size") { boards { rows { harness value } } } }`,
  );
  expect(leaderboard.boards).toEqual([{ rows: [{ harness: "mine", value: 3 }] }]);
});

test("under vitest a failed gate throws, with the failing cases and a link with no token", async () => {
  const gated = { cases: numbered(2), task: () => "0", gate: { minPassRate: 1 } };
  const error = await run({ ...gated, check: undefined }).catch((thrown) => thrown);
  expect(error.message).toMatch(/^The gate failed\.[\s\S]*c1 · answer-match/);
  expect(error.message.endsWith(`${server.url}/scorecard?id=${error.scorecard.id}`)).toBe(true);
});

test("a mistake is refused by its place, before any task runs", async () => {
  const task = vi.fn();
  const cases = numbered(1);
  await expect(run({ task, cases, scorers: { judge: () => 1 } })).rejects.toThrow("scorers.judge");
  await expect(run({ task, cases: [{ task: "a", expectd: "b" }] })).rejects.toThrow(/^cases\[0\]/);
  await expect(run({ task, dataset: "absent.csv" })).rejects.toThrow("no such file");
  await expect(run({ task, cases, scorer: {} })).rejects.toThrow('"scorer"');
  expect(task).not.toHaveBeenCalled();
});

test("after Ctrl-C the run is paused, and goes on without running a case twice", async () => {
  const ran = [];
  const task = ({ task }) => {
    if (ran.push(task) === 5) process.listeners("SIGINT").at(-1)("SIGINT");
    return task;
  };
  const { message, scorecard } = await run({ cases: numbered(20), task }).catch((error) => error);
  expect(message).toContain(`resume: "${scorecard.id}"`);
  expect([scorecard.status, ran.length]).toEqual(["PAUSED", 5]);
  expect((await run({ resume: scorecard.id, task })).verdicts.pass).toBe(20);
  expect(ran).toHaveLength(20);
});

/** A way to the server that can be cut. */
async function line() {
  const sockets = new Set();
  const state = { up: true, refused: 0 };
  const proxy = createServer((near) => {
    if (!state.up) return near.destroy(void state.refused++);
    const far = connect(Number(new URL(server.url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  vi.stubEnv("SCORECAST_URL", `http://127.0.0.1:${proxy.address().port}`);
  function cut() {
    state.up = false;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => void proxy.close(cut()));
  return Object.assign(state, { cut });
}

test("outputs that could not be sent are kept in a file, and sent on resuming", async () => {
  const way = await line();
  const stop = new AbortController();
  const folder = tempFolder();
  const before = process.cwd();
  process.chdir(folder.path);
  onTestFinished(() => folder.remove(process.chdir(before)));
  const ran = [];
  function task({ task }) {
    ran.push(task);
    if (task === "3") stop.abort(way.cut());
    return task;
  }
  const cases = numbered(6);
  const { message } = await run({ cases, task, concurrency: 1, signal: stop.signal }).catch(
    (e) => e,
  );
  const [file, id] = /scorecast-unsent-(.*)\.jsonl/.exec(message);
  way.up = true;
  expect((await run({ resume: id, task })).verdicts.pass).toBe(6);
  expect([ran.join(""), existsSync(file)]).toEqual(["012345", false]);
});

test("outputs are sent again until the connection is back", async () => {
  const way = await line();
  const running = run({ cases: numbered(3), task: ({ task }) => way.cut() ?? task });
  await vi.waitFor(() => expect(way.refused).toBeGreaterThan(1), 60_000);
  way.up = true;
  expect((await running).verdicts.pass).toBe(3);
});

test.skipIf(lacksReferenceData())("GSM8K gives 742 of 1,319", async () => {
  const dataset = referenceData("gsm8k/example_model_solutions.jsonl");
  const rows = readFileSync(dataset, "utf8").trim().split("\n").map(JSON.parse);
  const solutions = new Map(rows.map((row) => [row.question, row["175b_verification"].solution]));
  const card = await run({
    dataset,
    fields: { task: "question", expected: "ground_truth" },
    task: ({ task }) => solutions.get(task),
    graders: [{ id: "answer-match", config: { mode: "last-number" } }],
  });
  expect(card.verdicts).toMatchObject({ pass: 742, fail: 577, undecided: 0 });
});

test("on a built checkout, examples/vitest shares a data folder with a worker whose gate fails", async () => {
  const read = (name) => readFileSync(join(checkout, "examples/vitest", name), "utf8");
  const names = ["package.json", "vitest.config.js", "convert.js", "convert.test.js"];
  const project = tempFolder(Object.fromEntries(names.map((name) => [name, read(name)])));
  onTestFinished(() => project.remove());
  project.write({ "strict.test.js": read("convert.test.js").replace("0.75", "1") });
  mkdirSync(join(project.path, "node_modules"));
  symlinkSync(checkout, join(project.path, "node_modules/scorecast"));
  symlinkSync(join(checkout, "node_modules/vitest"), join(project.path, "node_modules/vitest"));
  const child = spawn(
    process.execPath,
    ["node_modules/vitest/vitest.mjs", "run", "--maxWorkers=2"],
    {
      cwd: project.path,
      env: { PATH: process.env.PATH, NO_COLOR: "1" },
    },
  );
  const printed = (await Promise.all([text(child.stdout), text(child.stderr)])).join("");
  expect(printed).toMatch(/Tests +1 failed \| 1 passed/);
  expect(printed).toMatch(/The gate failed[\s\S]*miles · answer-match[\s\S]*scorecard\?id=/);
});
