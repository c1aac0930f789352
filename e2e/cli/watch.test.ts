import { afterAll, beforeAll, expect, test } from "vitest";
import { type ModelServer, startModelServer } from "../../tools/model-server/index.ts";
import { until } from "../../tools/testing/run-kit.ts";
import { servedProject } from "./project.ts";

const project = servedProject();
let models: ModelServer;
beforeAll(async () => {
  models = await startModelServer();
});
afterAll(() => models.close());

const save = (system: string) =>
  project.write({
    "eval.json": {
      models: [{ id: "m", provider: "openai", model: "m", baseUrl: models.openaiBaseUrl }],
      harnesses: [{ id: "h", kind: "model", model: "m", system }],
      datasets: [{ id: "d", cases: [{ task: "2 + 2", expected: "4" }] }],
      run: { name: "watched", dataset: "d", harness: "h", graders: [{ id: "answer-match" }] },
    },
  });

test("under --watch, a save cancels the run that is under way, and so does Ctrl-C", async () => {
  models.reset(({ prompt }) => (prompt.includes("Be quick") ? "4" : new Promise(() => {})));
  save("Think for ever.");
  const watching = project.start("run", "eval.json", "--watch");
  await until(() => expect(models.calls).toBe(1));
  save("Be quick.");
  await watching.waitFor(/Watching eval.json/);
  save("Think for even longer.");
  await until(() => expect(models.calls).toBe(3));
  expect((await watching.stop("SIGINT")).code).toBe(0);

  const { json } = await project.cli("list", "--json");
  expect(json.map(({ status }) => status)).toEqual(["CANCELLED", "COMPLETED", "CANCELLED"]);
});
