import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../tools/model-server/index.ts";
import { databases } from "../tools/testing/databases.ts";
import { someCases, turnstile, until } from "../tools/testing/run-kit.ts";
import { lacksChromium, launchChromium } from "./support/browser.ts";
import { createInstallation } from "./support/installation.ts";

async function installed(...args) {
  const installation = await createInstallation(...args);
  onTestFinished(installation.close);
  return installation;
}

const logOf = ({ stderr }) =>
  stderr.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));

describe.each(databases)("on the $name database", (database) => {
  test.skipIf(database.skip)(
    "on SIGTERM a worker stores its calls in flight, and the metrics and logs show it",
    async () => {
      const provider = await startModelServer();
      onTestFinished(provider.close);
      const gate = turnstile();
      provider.reply = gate.pass;
      const installation = await installed(database);
      const [server, worker] = await Promise.all([
        installation.serve(["--no-worker", "--shared"], { SCORECAST_LOG_LEVEL: "debug" }),
        installation.worker(["--slots", "3", "--shared"]),
      ]);
      const metrics = async () => (await (await server.api.fetch("/metrics")).text()).split("\n");
      const cases = someCases(9);
      await server.api.query(
        "mutation ($bundle: JSON!, $run: ScorecardStartInput!) { evalStart(bundle: $bundle, runs: [$run]) { __typename } }",
        {
          bundle: {
            datasets: [{ id: "d", cases }],
            models: [{ id: "m", provider: "openai", model: "m", baseUrl: provider.openaiBaseUrl }],
            judges: [{ id: "j", kind: "model", model: "m", rubric: "Right?" }],
          },
          run: {
            dataset: "d",
            judges: ["j"],
            concurrency: 3,
            outputs: cases.map(({ id }) => ({ caseId: id, output: "o" })),
          },
        },
      );
      await until(() => expect(provider.inFlight).toBe(3));
      expect(await metrics()).toEqual(
        expect.arrayContaining([
          'scorecast_workers{runtime="default"} 1',
          'scorecast_worker_slots{runtime="default"} 3',
          "scorecast_active_scorecards 1",
          "scorecast_jobs 3",
        ]),
      );

      worker.signal("SIGTERM");
      await worker.waitFor(/Worker draining/);
      gate.admit();
      await until(() => expect(worker.output.stderr).toContain("Worker stopped"));
      const { scorecards } = await server.api.query(
        "{ scorecards { nodes { status progress { settled } } } }",
      );
      expect(scorecards.nodes).toEqual([{ status: "RUNNING", progress: { settled: 3 } }]);
      expect(provider.calls).toBe(3);
      expect(await metrics()).toContain('scorecast_workers{runtime="default"} 0');

      const ends = await Promise.all([server.stop(), worker.exited]);
      expect(ends.map(({ code }) => code)).toEqual([0, 0]);
      const time = expect.stringMatching(/^\d{4}-.*Z$/);
      expect(logOf(ends[0])).toContainEqual(
        expect.objectContaining({ level: "debug", time, route: "graphql", status: 200 }),
      );
      expect(logOf(ends[1])).toMatchObject([
        { level: "info", time, msg: "Worker started", slots: 3 },
        { msg: "Worker draining", jobs: 3 },
        { msg: "Worker stopped", drained: true },
      ]);
      for (const { stderr } of ends) expect(stderr).not.toContain(installation.adminKey);
    },
  );
});

test("on a shared server, a new workspace's default model serves its inline judges", async () => {
  const provider = await startModelServer();
  onTestFinished(provider.close);
  const { serve, run, folder, adminKey } = await installed();
  const { url } = await serve(["--shared", "--host", "127.0.0.2"]);
  expect(url).toContain("//127.0.0.2:");
  const cli = async (SCORECAST_API_KEY, line) => {
    const env = { SCORECAST_URL: url, SCORECAST_API_KEY };
    const { code, stdout, stderr } = await run([...line.split(" "), "--json"], env);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  folder.write({
    "models.json": {
      models: [{ id: "m", provider: "openai", model: "m", baseUrl: provider.openaiBaseUrl }],
    },
    "answers.csv": "question,output\nq,a\n",
  });

  await cli(adminKey, "workspace create team");
  const { secret } = await cli(adminKey, "key create lead --role admin --workspace team");
  await cli(secret, "apply models.json");
  await cli(secret, "workspace update --default-judge-model m");
  expect(await cli(adminKey, "workspace list")).toContainEqual(
    expect.objectContaining({ id: "team", defaultJudgeModel: "m" }),
  );
  for (const flag of ["", " --no-cache"])
    await cli(secret, `run answers.csv --rubric Right?${flag}`);
  expect(provider.calls).toBe(2);
});

test("a database that cannot be reached is explained, without its password", async () => {
  const installation = await installed();
  const SCORECAST_DATABASE_URL = `postgres://user:hunter2@/evals?host=${installation.folder.path}`;
  const { code, stderr } = await installation.run(["serve", "--port", "0"], {
    SCORECAST_DATABASE_URL,
  });
  expect(code).toBe(2);
  expect(stderr).toMatch(/Cannot open the database at SCORECAST_DATABASE_URL: .*ENOENT/);
  expect(stderr).not.toContain("hunter2");
});

test("--help loads neither the server nor the database", async () => {
  const { folder, run, env } = await installed();
  folder.write({
    "watch.mjs": 'process.on("exit", () => console.error(process.moduleLoadList.join("\\n")));',
  });
  const { code, stderr } = await run(["--help"], {
    NODE_OPTIONS: `--import=${pathToFileURL(join(folder.path, "watch.mjs"))}`,
  });
  expect(code).toBe(0);
  expect(stderr).toMatch(/^NativeModule fs$/m);
  expect(stderr).not.toMatch(/^NativeModule (http|dns|crypto)$/m);
  expect(existsSync(env.SCORECAST_DATA_DIR)).toBe(false);
});

test.skipIf(lacksChromium())(
  "GraphiQL runs a query with the cookie, and asks no other host for anything",
  async () => {
    const { url, api } = await (await installed()).serve();
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const requested = new Set();
    page.on("request", (request) => requested.add(new URL(request.url()).origin));
    await page.request.post(`${url}/api/session`, { data: { key: api.key } });
    await page.goto(`${url}/graphql`);
    await page.getByText("passRate").waitFor();
    await page.locator(".graphiql-execute-button").click();
    await page.locator(".result-window").getByText('"scorecards"').waitFor();
    expect([...requested].filter((origin) => origin !== "null")).toEqual([url]);
  },
);
