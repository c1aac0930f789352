import { unwrap } from "@scorecast/client";
import { parseEvalFile } from "@scorecast/tables";
import { expect, test } from "vitest";
import { planRuns } from "./plan-runs.ts";
import { inFile, located } from "./source.ts";
import { tableSource } from "./table-source.ts";

async function sourceOf(...lines) {
  const { data, refusal } = await parseEvalFile(lines.join("\n"), "evals/eval.yaml");
  return { path: "evals/eval.yaml", spec: data, refusal };
}

const dataset = "datasets: [{ id: d, file: cases.csv }]";
const harnesses = (...ids) =>
  `harnesses: [${ids.map((id) => `{ id: ${id}, kind: command, command: [x] }`)}]`;

test("the only dataset, the only harness that is no judge's, and all judges are the defaults", async () => {
  const judges = "judges: [{ id: j, kind: harness, harness: critic, rubric: Good }]";
  const { runs, outputs } = planRuns(await sourceOf(dataset, harnesses("a", "critic"), judges), {});
  expect(runs).toMatchObject([{ label: "", input: { dataset: "d", harness: "a", judges: ["j"] } }]);
  expect(outputs).toBeUndefined();
});

test("a panel's members are not also run by default", async () => {
  const members = ["a", "b", "c"].map((id) => `{ id: ${id}, kind: model, model: m, rubric: Good }`);
  const judges = `judges: [${members}, { id: jury, kind: panel, judges: [a, b as other] }]`;
  expect(planRuns(await sourceOf(dataset, judges), {}).runs[0].input.judges).toEqual(["c", "jury"]);
});

test("an empty list of judges means none", async () => {
  const judges = "judges: [{ id: j, kind: model, model: m, rubric: Good }]";
  const { runs } = planRuns(await sourceOf(dataset, judges, "run: { judges: [] }"), {});
  expect(runs[0].input.judges).toEqual([]);
});

test("lists give a named run for each combination", async () => {
  const source = await sourceOf(
    dataset,
    "run: { harness: [a, b], model: [m, { id: n, version: 2 }] }",
  );
  expect(planRuns(source, { name: "x" }).runs.map(({ input }) => input.name)).toEqual([
    "x/a+m",
    "x/a+n@2",
    "x/b+m",
    "x/b+n@2",
  ]);
});

test("outputs come from the dataset's file, or from one beside the eval file", async () => {
  expect(planRuns(await sourceOf(dataset), {}).outputs).toEqual({ dataset: 0 });
  const source = await sourceOf(dataset, "run: { outputs: { file: out.jsonl } }");
  expect(planRuns(source, {}).outputs).toEqual({ file: "evals/out.jsonl" });
});

test.each([
  [[dataset, harnesses("a", "b"), "run: {}"], /eval.yaml:3: .*one of a, b/],
  [["datasets: [{ id: a, file: a.csv }, { id: b, file: b.csv }]"], /one of a, b/],
  [["datasets: [{ id: a, cases: [{ task: t }] }]"], /no outputs to score/],
])("a run that is not clear is refused: %j", async (lines, message) => {
  const source = await sourceOf(...lines);
  expect(() => planRuns(source, {})).toThrow(message);
});

test.each([
  ["runs[1].graders[0]", "3: run.graders[0]"],
  ["runs[0].judges[0]", "2: run.judges[0]"],
  ["judges[0]", "1: judges[0]"],
  ["graders[0]", "3: run.graders[0]"],
  ["runs[0].gate.minPassRate", "4: gate.minPassRate"],
  ["datasets[0].upload", "1: datasets[0].file"],
])("the server's path %s is put on its line", async (path, place) => {
  const source = await sourceOf(
    dataset,
    "run:",
    "  graders: [{ id: steps }]",
    "gate: { minPassRate: 1 }",
  );
  expect(source.refusal(inFile([{ path, message: "No." }])).message).toBe(
    `evals/eval.yaml:${place}: No.`,
  );
});

test("a refusal of the scorecard to re-score is not put on a line of the file", async () => {
  const issues = [{ path: "id", message: "It stopped early." }];
  const refused = async () =>
    unwrap({ __typename: "InvalidSpec", message: "No.", issues }, "Other");
  const error = await located(await sourceOf(dataset), refused).catch((thrown) => thrown);
  expect(error.issues).toEqual(issues);
  expect(error.message).not.toContain("eval.yaml");
});

test.each([
  [{}, ["answer-match"]],
  [{ rubric: "Good" }, ["judge"]],
  [{ rubric: "Good", match: "contains" }, ["answer-match", "judge"]],
])("a table with the flags %j is scored by %j", (flags, graders) => {
  expect(tableSource("a.csv", flags).spec.run.graders.map(({ id }) => id)).toEqual(graders);
});

test("a model's name may hold colons and slashes", () => {
  const { spec } = tableSource("My file.csv.gz", { rubric: "Good", judgeModel: "openai:a/b:8b" });
  expect(spec.models).toEqual([{ id: "openai-a-b-8b", provider: "openai", model: "a/b:8b" }]);
  expect(spec.datasets[0].id).toBe("My-file");
});

test("the runs of a list that may stop early take their cases in one order", async () => {
  const source = await sourceOf(dataset, "run: { harness: [a, b] }");
  const seeds = (flags) => planRuns(source, flags).runs.map(({ input }) => input.seed);
  const [first, second] = seeds({ stopEarly: true });
  expect([typeof first, second]).toEqual(["number", first]);
  expect(seeds({ stopEarly: true, seed: 0 })).toEqual([0, 0]);
  expect(seeds({})).toEqual([undefined, undefined]);
});
