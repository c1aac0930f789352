import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { checkout, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/temp-folder.ts";

const project = tempFolder();
const modules = (...path) => join(project.path, "node_modules", ...path);
const env = {
  HOME: process.env.HOME,
  PATH: modules(".bin") + delimiter + process.env.PATH,
  NO_COLOR: "1",
};
const run = (command, ...args) =>
  promisify(execFile)(command, args, { cwd: project.path, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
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

test("the packed command runs the starter, and serves the web app", async () => {
  await run("scorecast", "init");
  expect(
    JSON.parse((await run("scorecast", "run", "eval.yaml", "--json")).stdout).verdicts,
  ).toMatchObject({ pass: 3, fail: 1 });

  const server = startCli(["serve", "--port", "0"], {
    cwd: project.path,
    bin: modules(".bin/scorecast"),
  });
  onTestFinished(() => server.stop());
  const [url] = await server.waitFor(/http:\/\/[\d.]+:\d+(?=\/.*token)/);
  const [script] = /\/_next\/[^"]+\.js/.exec(await (await fetch(url)).text());
  expect((await fetch(url + script)).headers.get("content-type")).toContain("javascript");
});

test("examples/vitest passes on the packed client", async () => {
  expect((await tool("vitest/vitest.mjs", "run")).stdout).toMatch(/Tests +1 passed/);
});

test("the client's types know the schema, with nothing else installed", async () => {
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
  });
  expect(
    (await tool("typescript/bin/tsc", "typed.ts", "--noEmit", "--strict", "--module", "nodenext"))
      .stdout,
  ).toBe("");
});
