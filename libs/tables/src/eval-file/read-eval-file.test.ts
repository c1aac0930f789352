import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { parseEvalFile, readEvalFile } from "../index.ts";

const text = `datasets:
  - id: 7
    version: 1.10
    cases:
      - { id: 007, task: 1e3, expected: 3.50, alternatives: [true, 0042], vars: { zip: 0150, n: 2 } }
rubrics:
  - id: helpful
    criteria: [{ id: correct, description: Agrees }]
judges:
  - id: quality
    kind: model
    model: 4
    rubric: { id: helpful, version: 2.0 }
    passThreshold: 0.70
harnesses:
  - { id: agent, kind: command, command: [sleep, 1.0], env: { DEBUG: True } }
run:
  cache: false
  graders:
    - { id: answer-match, config: { expect: 42.0 } }
    - { id: cost, config: { max: 0.50 } }
gate:
  metrics:
    judge:v1.2: { minMean: 0.8 }
`;

const problems = (source) =>
  parseEvalFile(source, "eval.yaml").then(
    () => [],
    ({ message }) => message.split("\n"),
  );

it("reads scalars as written where text is wanted, and fills in no defaults", async () => {
  expect((await parseEvalFile(text, "eval.yaml")).data).toEqual({
    datasets: [
      {
        id: "7",
        version: "1.10",
        cases: [
          {
            id: "007",
            task: "1e3",
            expected: "3.50",
            alternatives: ["true", "0042"],
            vars: { zip: "0150", n: 2 },
          },
        ],
      },
    ],
    rubrics: [{ id: "helpful", criteria: [{ id: "correct", description: "Agrees" }] }],
    judges: [
      {
        id: "quality",
        kind: "model",
        model: "4",
        rubric: { id: "helpful", version: "2.0" },
        passThreshold: 0.7,
      },
    ],
    harnesses: [
      { id: "agent", kind: "command", command: ["sleep", "1.0"], env: { DEBUG: "True" } },
    ],
    run: {
      cache: false,
      graders: [
        { id: "answer-match", config: { expect: "42.0" } },
        { id: "cost", config: { max: 0.5 } },
      ],
    },
    gate: { metrics: { "judge:v1.2": { minMean: 0.8 } } },
  });
});

it("reads the same from Windows, and from JSON indented with tabs", async () => {
  const dir = mkdtempSync(join(tmpdir(), "eval-file-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const { data } = await parseEvalFile(text, "eval.yaml");
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const content of [
    windows,
    Buffer.from(windows, "utf16le"),
    JSON.stringify(data, null, "\t"),
  ]) {
    writeFileSync(join(dir, "eval.yaml"), content);
    expect(await readEvalFile(join(dir, "eval.yaml"))).toMatchObject({ dir, data });
  }
  await expect(readEvalFile(join(dir, "none.yaml"))).rejects.toThrow(/no such file/);
  await expect(readEvalFile(dir)).rejects.toThrow(/is a folder/);
});

it("locates a path, else its nearest ancestor", async () => {
  const { locate, refusal } = await parseEvalFile(text, "eval.yaml");
  expect(locate("judges[0].rubric")).toEqual({ line: 13, column: 5 });
  expect(locate("run.graders[1].config.absent").line).toBe(21);
  expect(locate("run.graders[9]").line).toBe(19);
  expect(locate("gate.metrics.judge:v1.2.minMean").line).toBe(24);
  expect(refusal([{ path: "run.judges[0]", message: "No." }]).message).toBe(
    "eval.yaml:17: run.judges[0]: No.",
  );
});

it("lists every problem, in the file's order", async () => {
  const source = "run:\n  concurency: 4\n  trials: 0\ndatasets:\n  - id: a\n";
  expect(await problems(source)).toEqual([
    'eval.yaml:2: run.concurency: Unknown key "concurency". Did you mean "concurrency"?',
    "eval.yaml:3: run.trials: Use a number that is at least 1.",
    'eval.yaml:5: datasets[0]: Give either "file" or "cases".',
  ]);
});

it("lists an entry's other problems beside those with its schema", async () => {
  const source = `rubrics:
  - id: r
    colour: red
    promptTemplate: Judge {response}
    criteria:
      - { id: a, description: A, weight: 0 }
      - { id: a, description: B, labels: 3 }
      - null
models:
  - { id: m, provider: opnai, model: m, baseUrl: "localhost:80" }
harnesses:
  - { id: h, kind: command, command: ["{{tsak}}"], timeoutSec: soon }
  - { id: i, kind: http }
  - { id: j, kind: other, url: 3 }
run:
  graders: [{ id: judge, config: { promptTemplate: Judge it } }]
`;
  const { located } = await parseEvalFile(source, "eval.yaml").catch((error) => error);
  expect(located.map(({ line, path }) => `${line} ${path}`)).toEqual([
    "3 rubrics[0].colour",
    "4 rubrics[0].promptTemplate",
    "6 rubrics[0].criteria[0].weight",
    "7 rubrics[0].criteria[1].labels",
    "7 rubrics[0].criteria[1].id",
    "8 rubrics[0].criteria[2]",
    "10 models[0].provider",
    "10 models[0].baseUrl",
    "12 harnesses[0].timeoutSec",
    "12 harnesses[0].command[0]",
    "13 harnesses[1].url",
    "14 harnesses[2].kind",
    "16 run.graders[0].config.promptTemplate",
  ]);
});

it("follows any number of aliases, and merge keys", async () => {
  const cases = `{ task: a, tags: &t [x] }, &c { task: b }, { <<: *c, id: z }${", { task: c, tags: *t }".repeat(300)}`;
  const { data } = await parseEvalFile(`datasets: [{ id: d, cases: [${cases}] }]`, "eval.yaml");
  expect(data.datasets[0].cases[2]).toEqual({ task: "b", id: "z" });
  expect(data.datasets[0].cases[302]).toEqual({ task: "c", tags: ["x"] });
});

const bomb = Array.from(
  { length: 12 },
  (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`,
);

it.each([
  ["", /:1: The file is empty/],
  ["# nothing yet\n", /:1: The file is empty/],
  [`${"- ".repeat(20_000)}a`, /:1: .*100 deep/],
  ["- a", /:1: Expected an object/],
  ["run: {}\nrun: {}", /:2: The key "run" is given twice/],
  ["datasets:\n\t- id: a\n\t\tfile: b", /:2: .*tabs. Use spaces/],
  ["run:\n  name:\u00a0a\n  trials: 2", /:2: .*no-break space/],
  ["run:\n\tname: a", /:2: .*tabs. Use spaces/],
  ["run: {}\n---\nrun: {}", /:2: A second document/],
  ["run:\n  name: a: b", /:2: .*Put quotes around text that holds a colon/],
  ["run:\n  name: {{task}}", /:2: .*quotes around a template/],
  ["run:\n  name: !important", /:2: Put quotes/],
  ["run: { name: Polite, plain }", /:1: .*quotes around text with a comma/],
  ["run: { harness: a, outputs: {} }", /:1: run.outputs: .*Remove "harness" or "outputs"/],
  ["run: &a { metadata: *a }", /:1: No anchor/],
  [`a0: &a0 x\n${bomb.join("\n")}`, /aliases expanded/],
  [`run: ${"[".repeat(200)}${"]".repeat(200)}`, /:1: .*100 deep/],
  [`run: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, /:1: .*100 deep/],
])("names the line and the remedy (%#)", async (source, message) => {
  expect(await problems(source)).toEqual([expect.stringMatching(message)]);
});
