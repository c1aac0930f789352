import { afterAll, expect, test } from "vitest";
import { startModelServer } from "../../tools/model-server/index.ts";
import { servedProject } from "./project.ts";

const project = servedProject();
const models = await startModelServer();
afterAll(() => models.close());

function evalFile(model, cases, run) {
  project.write({
    "eval.json": {
      datasets: [
        {
          id: "d",
          cases: Array.from({ length: cases }, (_, n) => ({
            id: `${n}`,
            task: `${n}`,
            expected: "7",
          })),
        },
      ],
      models: [{ id: "m", provider: "openai", baseUrl: models.openaiBaseUrl, ...model }],
      harnesses: ["a", "b"].map((id) => ({ id, kind: "model", model: "m" })),
      run: { harness: "a", graders: [{ id: "answer-match" }], concurrency: 16, ...run },
    },
  });
  return "eval.json";
}

test("a run says that it waits out an outage, can be paused in it, and loses nothing", async () => {
  models.reset(({ number }) => (number > 20 ? { status: 503 } : "7"));
  const running = project.start("run", evalFile({ model: "shaky" }, 100));
  const [, id] = await running.waitFor(/id=([\w-]+)&/);
  await running.waitFor(/Waiting for shaky to answer again.* answered 503/);
  expect(models.calls).toBeLessThan(60);

  await project.cli("pause", id);
  await running.waitFor(/scorecast resume/);
  const resumed = project.start("resume", id);
  await resumed.waitFor(/Waiting for shaky/);
  models.reset(() => "7");
  const { json } = await project.cli("watch", id, "--json");
  expect(json).toMatchObject({
    status: "COMPLETED",
    statusReason: null,
    verdicts: { pass: 100 },
  });
  await resumed.waitFor(/To see it again/);
});

test("two runs share a model's requestsPerMinute", async () => {
  const arrivals = [];
  models.reset(() => arrivals.push(performance.now()) && "7");
  const file = evalFile({ model: "paced", requestsPerMinute: 600 }, 15, { harness: ["a", "b"] });
  const { json, stderr } = await project.cli("run", file, "--json");
  expect(json.map(({ verdicts }) => verdicts.pass)).toEqual([15, 15]);
  // Each run by itself would need half as long.
  expect(arrivals.at(-1) - arrivals[0]).toBeGreaterThan(2200);
  expect(stderr).toContain("Waiting for paced's limit of 600 requests a minute.");
});
