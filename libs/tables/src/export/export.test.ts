import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { collect, read } from "../../fixtures/read.ts";
import { exportCases, exportResults, writeCsv } from "../index.ts";

const textOf = async (chunks) => (await collect(chunks)).join("");

describe.each(["jsonl", "csv"])("an export as %s", (format) => {
  const loadBack = async (cases) =>
    (await read(`export.${format}`, await textOf(exportCases(cases, format)))).cases;

  it("loads back with every field", async () => {
    const cases = [
      { id: "-a", task: "=1+1" },
      {
        id: "0042",
        task: "user: hi",
        expected: '["not", "a list"]',
        alternatives: ["'=b"],
        messages: [{ role: "user", content: "hi", name: "kim" }],
        vars: { n: 1.5, list: [true, null] },
        context: ["one", "two"],
        env: { kind: "repo", files: { "a.py": "print(1)\n" }, setup: ["make"] },
        image: "python:3.12",
        timeoutSec: 2.5,
        graders: [{ id: "steps", name: "few", config: { max: 3 } }],
        tags: ["a,b"],
        metadata: { output: "x", nested: { rate: 1e-7 } },
      },
      { id: " c ", task: "", expected: " ", context: '["text"]', image: "node:22" },
    ];
    expect(await loadBack(cases)).toEqual(cases);
  });

  it("loads back any text", async () => {
    const text = fc.string({ unit: fc.constantFrom(...`'"=+-@,;|\t\r\n 1aé[]`), minLength: 1 });
    const rows = fc.array(fc.record({ task: text, expected: text, context: text }), {
      minLength: 1,
    });
    await fc.assert(
      fc.asyncProperty(rows, async (list) => {
        const cases = list.map((row, index) => ({ id: `c${index}`, ...row }));
        expect(await loadBack(cases)).toEqual(cases);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it("of results tells no output from an empty one", async () => {
    const scores = [{ metric: "m", status: "SKIPPED", code: "NO_OUTPUT" }];
    const results = [
      { caseId: "a", trial: 0, task: "q", output: null, scores },
      { caseId: "b", trial: 0, task: "q", output: "", scores: [] },
    ].map((result) => ({ ...result, expected: null, verdict: null }));
    const text = await textOf(exportResults(results, ["m"], format));
    const { outputs } = await read(`r.${format}`, text, { as: "outputs" });
    expect(outputs).toEqual([{ caseId: "b", trial: 0, output: "" }]);
  });

  it("of results loads back as cases and outputs", async () => {
    const result = { id: "r", caseId: "a", task: "q", expected: "=1", verdict: "PASS", scores: [] };
    const results = [0, 1].map((trial) => ({ ...result, trial, output: `@${trial}` }));
    const text = await textOf(exportResults(results, ["answer"], format));
    const { cases, outputs } = await read(`r.${format}`, text, { as: "both" });
    expect(cases).toMatchObject([{ id: "a", task: "q", expected: "=1" }]);
    expect(outputs).toEqual([0, 1].map((trial) => ({ caseId: "a", trial, output: `@${trial}` })));
  });
});

it("guards formulas in CSV, and leaves numbers alone", async () => {
  const text = await textOf(
    writeCsv(["=h"], [["=1+1"], ["@a"], ["-2+3"], ["\t=x"], ["-2.5"], [-1]]),
  );
  expect(text.split("\r\n")).toEqual([
    "\ufeff'=h",
    "'=1+1",
    "'@a",
    "'-2+3",
    `"'\t=x"`,
    "-2.5",
    "-1",
    "",
  ]);
});

it("keeps an apostrophe in a file that is not an export", async () => {
  expect((await read("t.csv", "task\n'=1")).cases[0].task).toBe("'=1");
});

it("writes an unmeasured score as its status and reason, never as 0", async () => {
  const scores = [
    { metric: "m", status: "SKIPPED", value: null, code: "NO_OUTPUT", reason: "None." },
  ];
  expect(
    await textOf(exportResults([{ caseId: "a", trial: 0, task: "q", scores }], ["m"], "csv")),
  ).toBe(
    "\ufeffcaseId,trial,task,expected,output,verdict,m value,m status,m pass,m label,m code,m reason\r\n" +
      "a,0,q,,,,,SKIPPED,,,NO_OUTPUT,None.\r\n",
  );
});
