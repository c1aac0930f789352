import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { servedProject } from "./project.ts";

const project = servedProject();
const fixture = (name) => join(import.meta.dirname, "../../libs/tables/fixtures", name);

test("flags and the eval file say where a table's rows are", async () => {
  project.write({
    "bare.csv": "q1,a,a\nq2,b,c\n",
    "nested.json": JSON.stringify({
      run: { items: [{ task: "q", answer: "a", ideal: "x", output: "a" }] },
    }),
    "bare.yaml": `datasets:
  - { id: bare, file: bare.csv, header: false, fields: { task: 1, expected: 2, context: null } }
run: { outputs: { fields: { output: 3 } }, graders: [{ id: answer-match }] }`,
  });
  const verdicts = async (...args) => (await project.cli("run", ...args, "--json")).json.verdicts;
  const fields = (...each) => each.flatMap((field) => ["--field", field]);
  expect(await verdicts("bare.yaml")).toMatchObject({ pass: 1, fail: 1 });
  expect(
    await verdicts("nested.json", "--rows", "run.items", ...fields("expected=answer", "id=")),
  ).toMatchObject({ pass: 1, fail: 0 });
  expect(
    await verdicts(
      fixture("zstd.parquet"),
      ...fields("output=answer"),
      ...fields("expected=answer"),
    ),
  ).toMatchObject({ pass: 2, fail: 0 });
  const { code, stderr } = await project.cli("run", "bare.csv", "--no-header", "--sheet", "a");
  expect([code, stderr]).toEqual([2, expect.stringContaining("Remove --sheet")]);
});

test("the Markdown report has the baseline's figures, the regressed cases and a plain link", async () => {
  const table = (...outputs) =>
    `id,task,answer,output\n${outputs.map((output, n) => `c${n},q${n},a,${output}\n`).join("")}`;
  project.write({
    "before.csv": table("a", "a", "a", "x"),
    "after.csv": table("a", "x", "x", "x"),
  });
  await project.cli("run", "before.csv", "--save", "main.json");
  const flags = ["--baseline", "main.json", "--markdown", "r.md", "--json"];
  const { json } = await project.cli("run", "after.csv", ...flags);
  const report = readFileSync(join(project.dir, "r.md"), "utf8");
  expect(report).toMatch(
    new RegExp(`^\\[Open the scorecard\\]\\(http://[^/]+/scorecard\\?id=${json.id}\\)\n`),
  );
  expect(report).toContain('Against the baseline "before.csv"');
  expect(report).toContain("| **Pass rate** | 75% | 25% |");
  expect(report).toMatch(/\*\*Regressed cases\*\*\n\n- c1\n- c2\n$/);
  expect(report).not.toContain("token");
});

test("a column to compare with is refused where it would be an input too", async () => {
  project.write({
    "rivals.csv": "topic,output,old\nbikes,New text,Old text",
    "rivals.json": {
      datasets: [{ id: "rivals", file: "rivals.csv" }],
      judges: [{ id: "better", kind: "pairwise", model: "openai:any", rubric: "Which is better?" }],
      run: { against: { fields: { output: "old" } } },
    },
  });
  const { code, stderr } = await project.cli("run", "rivals.json", "--dry-run");
  expect([code, stderr]).toEqual([2, expect.stringContaining('"old" would be one of the cases')]);
});
