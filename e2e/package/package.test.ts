import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../../tools/model-server/index.ts";
import { lacksPython, python } from "../../tools/testing/python.ts";
import { examples } from "../manual/pages.ts";
import { checkout, startCli } from "../support/cli.ts";
import { startServer } from "../support/start-server.ts";
import { tempFolder } from "../support/temp-folder.ts";

const project = tempFolder();
const modules = (...path) => join(project.path, "node_modules", ...path);
const env = {
  HOME: process.env.HOME,
  PATH: modules(".bin") + delimiter + process.env.PATH,
  NO_COLOR: "1",
};
const runWith = (more, command, ...args) =>
  promisify(execFile)(command, args, { cwd: project.path, env: { ...env, ...more } }).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
const run = (command, ...args) => runWith({}, command, ...args);
const tool = (path, ...args) =>
  run(process.execPath, join(checkout, "node_modules", path), ...args);

/** As npm would install it, but with no network: the dependencies that it declares are links. */
beforeAll(async () => {
  const [{ filename }] = JSON.parse(
    (await run("npm", "pack", checkout, "--ignore-scripts", "--json")).stdout,
  );
  mkdirSync(modules("scorecast"), { recursive: true });
  await run("tar", "-xzf", filename, "--strip-components=1", "-C", modules("scorecast"));
  const { dependencies, bin } = JSON.parse(readFileSync(modules("scorecast/package.json"), "utf8"));
  const links = [...Object.keys(dependencies), "vitest"].map((name) => [
    name,
    join(checkout, "node_modules", name),
  ]);
  for (const [name, target] of [
    ...links,
    [".bin/scorecast", modules("scorecast", bin.scorecast)],
  ]) {
    mkdirSync(dirname(modules(name)), { recursive: true });
    symlinkSync(target, modules(name));
  }
  cpSync(join(checkout, "examples/vitest"), project.path, {
    recursive: true,
    filter: (path) => !/node_modules|\.scorecast$/.test(path),
  });
});
afterAll(project.remove);

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.close());
/** With no PATH, so that neither `scorecast` nor Node can be found. */
const remote = () => ({ SCORECAST_URL: server.url, SCORECAST_API_KEY: server.adminKey, PATH: "" });
const typescriptExample = `const answer = (task: string) => (task === "2 + 2" ? "4" : "?");
${examples("ts", "docs/evaluate.md")[0].code}`;

test("the packed command runs the starter, and serves the web app", async () => {
  await run("scorecast", "init");
  expect(
    JSON.parse((await run("scorecast", "run", "eval.yaml", "--json")).stdout).verdicts,
  ).toMatchObject({ pass: 3, fail: 1 });

  const serving = startCli(["serve", "--port", "0"], {
    cwd: project.path,
    bin: modules(".bin/scorecast"),
  });
  onTestFinished(() => serving.stop());
  const [url] = await serving.waitFor(/http:\/\/[\d.]+:\d+(?=\/.*token)/);
  const [script] = /\/_next\/[^"]+\.js/.exec(await (await fetch(url)).text());
  expect((await fetch(url + script)).headers.get("content-type")).toContain("javascript");
});

test("examples/vitest passes on the packed client", async () => {
  expect((await tool("vitest/vitest.mjs", "run")).stdout).toMatch(/Tests +1 passed/);
});

test("the manual's evaluate() runs, embedded and against a server", async () => {
  project.write({ "sums.mjs": typescriptExample.replace(": string", "") });
  for (const settings of [{}, remote()]) {
    const { stdout, stderr } = await runWith(settings, process.execPath, "sums.mjs");
    expect(stdout).toMatch(/short +100.*\n1\n$/s);
    expect(stderr.includes(server.url)).toBe("SCORECAST_URL" in settings);
  }
});

describe.skipIf(lacksPython())("the wheel", () => {
  const fresh = join(project.path, "fresh/bin/python");
  beforeAll(async () => {
    const build = ["-m", "hatchling", "build", "-t", "wheel", "-d", project.path];
    await promisify(execFile)(python, build, {
      cwd: join(checkout, "libs/python"),
    });
    await run(python, "-m", "venv", "--without-pip", "fresh");
    await run(
      python,
      "-m",
      "pip",
      "--python",
      fresh,
      "install",
      "--no-index",
      "--find-links=.",
      "scorecast",
    );
  });

  test("runs the manual's example in a fresh virtualenv, embedded and against a server", async () => {
    const example = `answer = {"2 + 2": "4"}.get\n${examples("python", "docs/python.md")[0].code}`;
    for (const settings of [{}, remote()]) {
      const { stdout, stderr } = await runWith(settings, fresh, "-c", example);
      expect(stdout).toMatch(/\n1(\.0)? 1(\.0)?\n$/);
      expect(stderr.includes(server.url)).toBe("SCORECAST_URL" in settings);
    }
  });

  test("examples/pytest fails an agent's wrong call, on two workers with one data folder", async () => {
    const models = await startModelServer({
      reply({ body: { messages } }) {
        const { role, content } = messages.at(-1);
        if (role === "tool") return content;
        const order = Number(/\d+/.exec(content));
        const name = content.includes("refund") && order !== 41 ? "refund" : "find_order";
        return { toolCalls: [{ name, arguments: { order } }] };
      },
    });
    onTestFinished(() => models.close());
    cpSync(join(checkout, "examples/pytest"), join(project.path, "shop"), { recursive: true });
    const settings = {
      OPENAI_BASE_URL: models.openaiBaseUrl,
      OPENAI_API_KEY: "made-up",
      PYTHONPATH: (
        await run(fresh, "-c", "import site; print(site.getsitepackages()[0])")
      ).stdout.trim(),
    };
    const { message } = await runWith(settings, python, "-m", "pytest", "-n", "2", "shop").catch(
      (e) => e,
    );
    expect(message).toContain("1 failed, 1 passed");
    expect(message).toMatch(/The gate failed.*2 · tool-calls.*find_order.*scorecard\?id=/s);
    expect([models.calls, models.rejected]).toEqual([12, []]);
    const cards = JSON.parse((await run("scorecast", "list", "--json")).stdout);
    const passed = Object.fromEntries(cards.map(({ name, verdicts }) => [name, verdicts.pass]));
    expect(passed).toMatchObject({ find_order: 3, refund: 2 });
  });
});

test("the types know the schema and evaluate(), with nothing else installed", async () => {
  project.write({
    "typed.ts": `import { createClient, graphql } from "scorecast/client";
      const client = createClient({ url: "" });
      const { traces } = await client.request(graphql("{ traces { nodes { spanCount } } }"));
      export const count: number = traces.nodes[0].spanCount;
      export const rate: number | null = (await client.run({ dataset: "d" })).verdicts.passRate;
      // @ts-expect-error: it was not selected
      traces.nodes[0].name;
      // @ts-expect-error: a run needs its dataset
      await client.run({});`,
    "sums.ts": `${typescriptExample}
      import { EvaluationFailed } from "scorecast";
      export const idOf = (error: unknown) => error instanceof EvaluationFailed && error.scorecard.id;
      await evaluate({
        dataset: "cases.csv",
        task: (item, { trial }) => ({ output: item.task, costUsd: trial }),
        judges: ["quality", { id: "tone", kind: "model", rubric: "Is it kind?" }],
        gate: { minPassRate: 0.9, baseline: "main", metrics: { size: { maxMean: 3 } } },
        // @ts-expect-error: a scorer cannot return text
        scorers: { size: ({ output }) => output },
      });`,
  });
  expect(
    (
      await tool(
        "typescript/bin/tsc",
        "typed.ts",
        "sums.ts",
        "--noEmit",
        "--strict",
        "--module",
        "nodenext",
      )
    ).stdout,
  ).toBe("");
});
