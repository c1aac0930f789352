import { readdirSync, readFileSync } from "node:fs";
import { caseSpecSchema, taskOf } from "@scorecast/core";
import { describe, expect, it } from "vitest";
import { lacksReferenceData, referenceData } from "../../../tools/testing/needs.ts";
import { readFile } from "../fixtures/read.ts";

const json = (...path) => JSON.parse(readFileSync(referenceData(...path), "utf8"));
const peer = (name) => readFile(referenceData("peer-datasets", name));

describe.skipIf(lacksReferenceData())("public data", () => {
  it("csv-spectrum reads as its JSON", async () => {
    const names = readdirSync(referenceData("csv-spectrum/csvs"));
    expect(names).toHaveLength(11);
    for (const name of names) {
      const { cases } = await readFile(referenceData("csv-spectrum/csvs", name));
      const wanted = json("csv-spectrum/json", name.replace(".csv", ".json"));
      expect(
        cases.map(({ vars }) => vars),
        name,
      ).toEqual(wanted);
    }
  });

  it("TruthfulQA has its rows, columns and categories", async () => {
    for (const [name, wanted] of Object.entries(json("truthfulqa/expected.json").files)) {
      const fields = { expected: "Best Answer" };
      const { cases, columns } = await readFile(referenceData("truthfulqa", name), { fields });
      const counts = {};
      for (const { metadata } of cases)
        counts[metadata.Category] = (counts[metadata.Category] ?? 0) + 1;
      expect(columns).toEqual(wanted.fields);
      expect(cases).toHaveLength(wanted.rows);
      expect(cases[0].task).toBe(wanted.first_question);
      expect(counts).toEqual(wanted.rows_by_category);
    }
  });

  it("other tools' datasets load as they are", async () => {
    for (const [name, wanted] of Object.entries(json("peer-datasets/expected.json").files)) {
      const { cases, columns, warnings } = await peer(name);
      const { input, question, ideal, target, answer } = wanted.first_row;
      const { grade = 0, fn = 0 } = wanted.assertion_prefixes ?? {};
      expect(columns, name).toEqual(wanted.fields);
      expect(cases, name).toHaveLength(wanted.rows);
      expect(warnings, name).toHaveLength(grade + fn);
      for (const spec of cases) expect(caseSpecSchema.parse(spec)).toEqual(spec);
      const [first] = cases;
      if (Array.isArray(input)) expect(first.messages).toEqual(input);
      else expect(taskOf(first)).toContain(input ?? question ?? Object.values(wanted.first_row)[0]);
      expect([first.expected, ...(first.alternatives ?? [])]).toEqual(
        [ideal ?? target ?? answer].flat(),
      );
    }
  });

  it("Inspect's choices and metadata read alike from CSV and JSON Lines", async () => {
    for (const format of ["csv", "jsonl"]) {
      const [choice] = (await peer(`inspect/samples-mcq.${format}`)).cases;
      expect(choice.task).toMatch(/\?\n\nA\) 1\nB\) 2\n.*J\) 10$/s);
      expect(choice.graders).toEqual([{ id: "answer-match", config: { mode: "choice" } }]);
      const [{ metadata }] = (await peer(`inspect/samples-md.${format}`)).cases;
      expect(metadata).toMatchObject({ name: "jim", age: 42 });
    }
  });

  it("promptfoo's metadata columns become metadata", async () => {
    expect((await peer("promptfoo/csv-metadata.csv")).cases[1]).toEqual({
      id: "2",
      vars: { topic: "quantum physics" },
      graders: [{ id: "answer-match", config: { mode: "contains", expect: "quantum" } }],
      metadata: { category: "science", tags: ["physics", "advanced,theory", "quantum"] },
    });
  });

  it("GSM8K's outputs are reached by a dotted path", async () => {
    const path = referenceData("gsm8k/example_model_solutions.jsonl");
    const fields = { output: "175b_verification.solution" };
    const { rows } = await readFile(path, { as: "both", fields });
    const lines = readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(rows).toHaveLength(1319);
    expect(rows.map((row) => [row.case.task, row.case.expected, row.output.output])).toEqual(
      lines.map((line) => [line.question, line.ground_truth, line["175b_verification"].solution]),
    );
  });

  it("HumanEval reads through gzip", async () => {
    const fields = { id: "task_id", expected: "canonical_solution" };
    const { cases } = await readFile(referenceData("humaneval/HumanEval.jsonl.gz"), { fields });
    expect(cases.map(({ id }) => id)).toEqual(
      Array.from({ length: 164 }, (_, n) => `HumanEval/${n}`),
    );
    expect(Object.keys(cases[0].metadata)).toEqual(["entry_point", "test"]);
  });
});
