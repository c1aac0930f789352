import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startModelServer } from "../../tools/model-server/index.ts";
import { embeddedProject, withJson } from "./project.ts";

const project = embeddedProject();
let models;
beforeAll(async () => {
  models = await startModelServer();
  const rows = Array.from({ length: 20 }, (_, n) => `Question ${n},${n},${n}`);
  project.write({
    "cases.csv": ["question,expected,output", ...rows].join("\n"),
    "eval.json": {
      datasets: [{ id: "numbers", file: "cases.csv" }],
      models: [{ id: "scripted", provider: "openai", model: "any", baseUrl: models.openaiBaseUrl }],
      judges: [{ id: "quality", kind: "model", model: "scripted", rubric: "Good." }],
      run: { cache: false },
    },
  });
});
afterAll(() => models.close());

const until = (condition) => vi.waitUntil(condition, { timeout: 40_000 });

test("a wrong eval file starts no database", async () => {
  project.write({ "wrong.yaml": "datasets: []\nrnu: {}" });
  expect((await project.cli("run", "wrong.yaml")).code).toBe(2);
  expect(existsSync(join(project.dir, ".scorecast"))).toBe(false);
});

test("Ctrl-C before a run starts exits 3, and starts nothing", async () => {
  const running = project.start("run", "eval.json");
  await until(() => existsSync(join(project.dir, ".scorecast")));
  expect(await running.stop("SIGINT")).toMatchObject({ code: 3, stdout: "" });
  expect(models.calls).toBe(0);
});

test.each(["SIGINT", "SIGKILL"])(
  "after %s the run is paused, and resume does only the rest",
  async (signal) => {
    models.reset(({ number }) => ({ hang: number > 8 }));
    const running = project.start("run", "eval.json", "--json");
    await until(() => models.calls === 12);
    running.signal(signal);
    const ended = withJson(await running.exited);
    if (signal === "SIGINT") {
      const { code, json, stderr } = ended;
      expect([code, json.status, json.progress.settled]).toEqual([3, "PAUSED", 8]);
      expect(stderr).toContain(`scorecast resume ${json.id}`);
    }

    models.reset();
    const [paused] = (await project.cli("list", "--json")).json;
    expect([paused.status, models.calls]).toEqual(["PAUSED", 0]);
    const resumed = await project.cli("resume", paused.id, "--json");
    expect([resumed.code, resumed.json.verdicts.pass]).toEqual([0, 20]);
    expect(resumed.stderr).toContain("scorecast serve");
    expect(models.calls).toBe(20 - paused.progress.settled);
  },
);

test("two runs at once share one folder", async () => {
  // No call is answered until both runs have theirs in flight.
  models.reset(async () => void (await until(() => models.inFlightPeak === 8)));
  const runs = await Promise.all(
    ["a", "b"].map((name) => project.cli("run", "eval.json", "--name", name, "--json")),
  );
  expect(runs.map(({ code, json }) => [code, json.verdicts.pass])).toEqual([
    [0, 20],
    [0, 20],
  ]);
  expect(models.calls).toBe(40);
});

test("--serve prints the scorecard, and serves until Ctrl-C", async () => {
  const running = project.start("run", "cases.csv", "--serve");
  const [, link] = await running.waitFor(/Serving until.*\n.*(http:\S+)\n/);
  const { origin } = new URL(link);
  expect((await fetch(`${origin}/readyz`)).status).toBe(200);
  expect(await running.stop("SIGINT")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("20 passed"),
  });
});
