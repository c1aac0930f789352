import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createClient } from "@scorecast/client";
import { parseEvalFile } from "@scorecast/tables";
import { composeServices } from "@theguild/federation-composition";
import { buildSchema, parse, validate } from "graphql";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import WebSocket from "ws";
import { parse as parseYaml } from "yaml";
import { createProgram } from "../../apps/cli/src/program.ts";
import { startModelServer } from "../../tools/model-server/index.ts";
import { checkout } from "../support/cli.ts";
import { createInstallation } from "../support/installation.ts";
import { commandLines, examples, pages } from "./pages.ts";

const read = (path: string) => readFileSync(join(checkout, path), "utf8");
const pageAt = (path: string) => pages.find((page) => page.path === path);
const yamls = examples("yaml").map((block) => ({ ...block, data: parseYaml(block.code) }));

describe("the manual's text", () => {
  test("every relative link and anchor resolves, and the README leads to every page", () => {
    for (const { path, links } of pages)
      for (const link of links.filter((link) => !/^https?:/.test(link))) {
        const [file, anchor] = link.split("#");
        const target = file ? join(dirname(path), file) : path;
        expect.soft(existsSync(join(checkout, target)), `${path}: ${link}`).toBe(true);
        if (anchor) expect.soft(pageAt(target)?.anchors, `${path}: ${link}`).toContain(anchor);
      }
    for (const { path } of pages.slice(1)) expect.soft(pages[0].links).toContain(path);
  });

  test("every path into the repository exists", () => {
    const paths = pages
      .flatMap(({ spans }) => spans)
      .filter((span) => /^(apps|libs|tools|e2e|examples|schema|migrations)\/[\w./-]*$/.test(span));
    expect(paths).toContain("libs/core");
    expect(paths.filter((path) => !existsSync(join(checkout, path)))).toEqual([]);
  });

  test("the settings in the manual are those in the code", () => {
    const settings = (texts: string[]) =>
      new Set(texts.join().match(/SCORECAST_(?!TEST_|REFERENCE_)[A-Z_]+/g));
    const libs = readdirSync(join(checkout, "libs")).map((name) => `libs/${name}`);
    const sources = ["apps/cli", "apps/server", ...libs].flatMap((project) =>
      readdirSync(join(checkout, project, "src"), { recursive: true, encoding: "utf8" })
        .filter((name) => /(?<!\.test)\.ts$/.test(name))
        .map((name) => read(join(project, "src", name))),
    );
    expect(settings(sources)).toContain("SCORECAST_DATA_DIR");
    expect(settings(pages.map(({ text }) => text))).toEqual(settings(sources));
  });
});

describe("the manual's commands", () => {
  const program = createProgram();
  const below = (command) => command.commands.flatMap((child) => [child, ...below(child)]);
  const flagsOf = (command) => ["--help", "--version", ...command.options.map(({ long }) => long)];

  test("every line names a real command, and flags that it has", () => {
    const scripts = [
      ...examples("sh").map(({ code }) => code),
      ...yamls.flatMap(({ data }) => data.steps?.map(({ run = "" }) => run) ?? []),
      ...pages.flatMap(({ spans }) => spans),
    ];
    const lines = scripts.flatMap(commandLines);
    expect(lines.length).toBeGreaterThan(40);
    for (const words of lines) {
      let command = program;
      for (const word of words)
        if (word.startsWith("--"))
          expect.soft(flagsOf(command), words.join(" ")).toContain(word.split("=")[0]);
        else if (command.commands.length > 0) {
          const child = command.commands.find((child) => child.name() === word);
          expect(child, words.join(" ")).toBeDefined();
          command = child;
        }
    }
  });

  test("the page on the command line has every command and flag, and no other flag", () => {
    const { text } = pageAt("docs/cli.md");
    const unnamed = below(program).filter(
      (command) => !new RegExp(`(\`|${command.parent.name()} )${command.name()}\\b`).test(text),
    );
    expect.soft(unnamed.map((command) => command.name())).toEqual([]);
    const sorted = (flags) => [...new Set(flags)].sort();
    expect(sorted(text.match(/--[a-z][a-z-]*/g))).toEqual(sorted(below(program).flatMap(flagsOf)));
  });
});

describe("the manual's examples", () => {
  let provider;
  let site;
  let api;
  beforeAll(async () => {
    provider = await startModelServer({ apiKey: "made-up" });
    site = await createInstallation(undefined, {
      OPENAI_BASE_URL: provider.openaiBaseUrl,
      OPENAI_API_KEY: "made-up",
    });
    ({ api } = await site.serve());
  });
  afterAll(() => Promise.all([site?.close(), provider?.close()]));

  const asEvalFile = (data) => {
    if (data.fields) return { datasets: [{ id: "table", file: "table.csv", ...data }] };
    if (!Array.isArray(data)) return data;
    return data[0].task ? { datasets: [{ id: "cases", cases: data }] } : { run: { graders: data } };
  };

  test.each(yamls.filter(({ data }) => !data.steps))(
    "the YAML at $place is valid",
    async (block) => {
      const file = asEvalFile(block.data);
      const text = file === block.data ? block.code : JSON.stringify(file);
      const {
        run,
        gate,
        datasets = [],
        ...entries
      } = (await parseEvalFile(text, block.place)).data;
      // A case with the run's graders has the server check their configs.
      const graded = { id: "graded", cases: [{ task: "Any.", graders: run?.graders }] };
      const bundle = { ...entries, datasets: [graded, ...datasets.filter(({ cases }) => cases)] };
      const { bundleValidate } = await api.query(
        "query ($bundle: JSON!) { bundleValidate(bundle: $bundle) { issues { path message } } }",
        { bundle },
      );
      expect(bundleValidate.issues).toEqual([]);
    },
  );

  test.each(examples("json"))("the JSON at $place is an object", ({ code }) => {
    expect(JSON.parse(code)).toBeTypeOf("object");
  });

  test.each(examples("csv"))("the table at $place is scored as it is", async ({ code }) => {
    site.folder.write({ "table.csv": code });
    const { stdout, stderr } = await site.run(["run", "table.csv", "--json"]);
    expect(JSON.parse(stdout).verdicts.passRate, stderr).toBe(1);
  });

  test("the README's eval file passes its gate, and the client's example runs on its entries", async () => {
    site.folder.write({
      "eval.yaml": examples("yaml", "README.md")[0].code,
      "cases.csv": "question,answer\nParis?,Paris\nLima?,Lima\n",
      "agent.js": "console.log(process.argv[2]);",
    });
    const { code, stdout, stderr } = await site.run(["run", "eval.yaml", "--json"]);
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ gate: { passed: true }, usage: { judgeCalls: 2 } });

    expect((await site.run(["tag", "judge", "quality", "production"])).code).toBe(0);
    const program = examples("ts", "docs/api.md")[0].code.replace(/^import .*/, "");
    const logged = [];
    const scope = {
      createClient: (options) => createClient({ ...options, webSocket: WebSocket }),
      console: { log: (...values) => logged.push(values) },
      process: { cwd: () => site.folder.path },
      url: api.url,
      apiKey: api.key,
    };
    await new Function(...Object.keys(scope), `return (async () => {${program}})()`)(
      ...Object.values(scope),
    );
    expect(logged.at(-1)).toEqual(["COMPLETED", 1]);
  });

  test.each(examples("graphql"))("the operation at $place is valid", async ({ place, code }) => {
    const federated = place.startsWith("docs/federation.md");
    const sdl = federated
      ? composeServices(
          ["schema/scorecast.graphql", "examples/federation/releases.graphql"].map((path, n) => ({
            name: `subgraph${n}`,
            typeDefs: parse(read(path)),
          })),
        ).publicSdl
      : read("schema/scorecast.graphql");
    expect(validate(buildSchema(sdl, { assumeValidSDL: true }), parse(code))).toEqual([]);
    // One that needs no variables is run too. Only a problem has a message.
    if (!federated && !code.includes("$"))
      expect(Object.values(await api.query(code))[0]).not.toHaveProperty("message");
  });
});
