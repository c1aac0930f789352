import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { collect, jsonLines, read, readFile, sourceOf } from "../fixtures/read.ts";
import { readLabelTable } from "./index.ts";

const fixture = (name) => readFile(join(import.meta.dirname, "../fixtures", name), { as: "both" });

describe("the sample tables", () => {
  it.each(["clean.csv", "excel-semicolons.csv"])("%s keeps every cell as text", async (name) => {
    const { cases, outputs } = await fixture(name);
    expect(cases).toEqual([
      { id: "0042", task: "Capital of France?", expected: "Paris" },
      { id: "0043", task: "Name two colours,\none per line", expected: "red\nblue" },
      { id: "9007199254740993", task: "Render {{ user }} {task} file://x", expected: "=1+1" },
      { id: "0045", task: "Café price?", expected: "3,50" },
    ]);
    expect(outputs.map(({ output }) => output)).toEqual(["Paris", "red\nblue", "=1+1", "4"]);
  });

  it("counts lines, not rows, in places", async () => {
    const { rows } = await fixture("clean.csv");
    expect(rows.map(({ place }) => place)).toEqual([2, 3, 7, 8].map((n) => `clean.csv, line ${n}`));
  });

  it("keeps every digit, a zero, and lists of answers", async () => {
    const { cases } = await fixture("numbers-and-nul.jsonl");
    expect(cases).toEqual([
      { id: "9007199254740993", task: "2^53 + 1?", expected: "9007199254740993" },
      { id: "2", task: "a\0b and a lone \ud83d", expected: "0" },
      {
        id: "3",
        messages: [
          { role: "system", content: "Be brief." },
          { role: "user", content: "Is ice hot?" },
        ],
        expected: "no",
        alternatives: ["No"],
      },
    ]);
  });

  it("names the line of a broken quote", async () => {
    await expect(fixture("bad-quote.csv")).rejects.toThrow(/^bad-quote.csv, line 3: The quoting/);
  });
});

describe("mapping", () => {
  it("finds usual names in any letter case, and keeps the rest as metadata", async () => {
    const { cases, mapping } = await read("t.csv", "Prompt,Ground Truth,Topic\nq,a,maths\n");
    expect(cases).toEqual([{ id: "1", task: "q", expected: "a", metadata: { Topic: "maths" } }]);
    expect(mapping).toEqual([
      { role: "task", column: "Prompt" },
      { role: "expected", column: "Ground Truth" },
      { role: "metadata", column: "Topic" },
    ]);
  });

  it.each([
    "task,expected,output,context",
    "input,answer,response,contexts",
    "question,ideal,completion,context",
    "prompt,target,prediction,context",
    "task,reference,output,context",
  ])("knows the names %s", async (header) => {
    const { cases, outputs } = await read("t.csv", `${header}\nq,a,b,c\n`, { as: "both" });
    expect(cases).toEqual([{ id: "1", task: "q", expected: "a", context: "c" }]);
    expect(outputs).toEqual([{ caseId: "1", output: "b" }]);
  });

  it("takes `answer` as the output beside another expected column", async () => {
    const text = 'question,ground_truth,answer,contexts\nq,a,b,"[""x"",""y""]"\n';
    const { cases, outputs } = await read("t.csv", text, { as: "both" });
    expect(cases).toEqual([{ id: "1", task: "q", expected: "a", context: ["x", "y"] }]);
    expect(outputs).toEqual([{ caseId: "1", output: "b" }]);
    expect((await read("t.csv", text)).cases[0].expected).toBe("a");
  });

  it.each([
    ["input,question\na,b", {}, /"input", "question" could each be the task.*fields/],
    ["task,ideal,answer,output\na,b,c,d", {}, /"ideal", "answer" could each be the expected/],
    ["task,answer\na,b", { as: "outputs" }, /No column holds the output/],
    ["query,gold\na,b", { fields: { task: "qery" } }, /Did you mean "query"/],
    ['task,m\na,"{""x"":1}"', { fields: { expected: "m.y" } }, /no such path. It holds "x"/],
    ["task,answer\n,b", {}, /line 2: This row has no task/],
    ["case,output\n,b", { as: "outputs" }, /line 2: "case" is empty/],
    ["output\na\n\nb", { as: "outputs" }, /line 4: The empty row above/],
    ["id,trial,output\na,x,b", { as: "outputs" }, /line 2: The trial is "x"/],
  ])("refuses %j", async (text, options, message) => {
    await expect(read("t.csv", text, options)).rejects.toThrow(message);
  });

  it("makes vars of a table with no task, but never of its output", async () => {
    const { cases } = await read("t.csv", "city,zip,answer,output\nOslo,0150,a,b\n");
    expect(cases).toEqual([
      { id: "1", expected: "a", vars: { city: "Oslo", zip: "0150" }, metadata: { output: "b" } },
    ]);
  });

  it("takes listed vars and dotted paths", async () => {
    const text = '{"q": {"turns": ["hi"]}, "a.b": 1.50, "price": 2.50, "score": 2.50}';
    const fields = { task: "q.turns[0]", expected: "a.b", vars: ["price"] };
    expect((await read("t.jsonl", text, { fields })).cases).toEqual([
      {
        id: "1",
        task: "hi",
        expected: "1.50",
        vars: { price: "2.50" },
        metadata: { q: { turns: ["hi"] }, score: 2.5 },
      },
    ]);
  });

  it("leaves common words as metadata when they hold something else", async () => {
    const { cases } = await read("t.csv", "question,env,image,tags\nq,staging,cat.png,a b\n");
    expect(cases).toEqual([
      { id: "1", task: "q", metadata: { env: "staging", image: "cat.png", tags: "a b" } },
    ]);
  });

  it("maps a key that first appears far down, unless that changes what was read", async () => {
    const early = Array(1200).fill(Buffer.from(jsonLines({ task: "q", answer: "a" })));
    const then = (row) => read("t.jsonl", [...early, Buffer.from(jsonLines(row))]);
    const { cases, mapping } = await then({ task: "z", context: "c" });
    expect(cases.at(-1)).toEqual({ id: "1201", task: "z", context: "c" });
    expect(mapping).toContainEqual({ role: "context", column: "context" });
    await expect(then({ task: "z", expected: "e" })).rejects.toThrow(/line 1201: "expected" first/);
  });

  it("reports what a chat message loses", async () => {
    const content = [{ type: "text", text: "What is this?" }, { type: "image_url" }];
    const { cases, warnings } = await read(
      "t.jsonl",
      jsonLines({ input: [{ role: "user", content }] }),
    );
    expect(cases[0].messages).toEqual([{ role: "user", content: "What is this?" }]);
    expect(warnings).toEqual([expect.stringMatching(/line 1: .*image_url.*left out/)]);
  });
});

describe("outputs", () => {
  it("tells no output from an empty one, and never trims", async () => {
    const text = jsonLines({ output: null }, { x: 1 }, { output: "" }, { output: " a\n" });
    expect((await read("o.jsonl", text, { as: "outputs" })).outputs).toEqual([
      { caseId: "3", output: "" },
      { caseId: "4", output: " a\n" },
    ]);
    const { outputs } = await read("o.csv", "id,case_id,output\n9,a,\n", { as: "outputs" });
    expect(outputs).toEqual([{ caseId: "a", output: "" }]);
  });

  it("reads trials, traces and context by `fields`", async () => {
    const messages = [{ role: "assistant", content: "x" }];
    const text = jsonLines({ key: 7, text: { a: 1 }, n: 2, messages, docs: ["d"] });
    const fields = { case: "key", output: "text", trial: "n", trace: "messages", context: "docs" };
    expect((await read("o.jsonl", text, { as: "outputs", fields })).outputs).toEqual([
      { caseId: "7", output: '{"a":1}', trial: 2, trace: messages, context: ["d"] },
    ]);
  });

  it("gives a case once for all its trials, and again if it differs", async () => {
    const text = "id,trial,task,output\na,0,q,x\na,1,q,y\na,2,other,z\n";
    const { cases, outputs } = await read("t.csv", text, { as: "both" });
    expect(cases.map(({ task }) => task)).toEqual(["q", "other"]);
    expect(outputs.map(({ trial }) => trial)).toEqual([0, 1, 2]);
  });
});

describe("promptfoo's assertions", () => {
  const match = (mode, expect) => ({ id: "answer-match", config: { mode, expect } });

  it.each([
    ["Paris", match("exact", "Paris")],
    ["note: 10:30", match("exact", "note: 10:30")],
    ["contains: a:b", match("contains", "a:b")],
    ["not-contains:x", { ...match("contains", "x"), not: true }],
    ["starts-with:1.", match("regex", "^1\\.")],
    ["is-json", { id: "json-schema" }],
    ["regex:^\\d+$", match("regex", "^\\d+$")],
    [
      "icontains:a.b",
      { id: "answer-match", config: { mode: "contains", expect: "a.b", ignoreCase: true } },
    ],
  ])("maps %s", async (cell, grader) => {
    const { cases, warnings } = await read("t.csv", `question,__expected\nq,${cell}\n`);
    expect(cases[0]).toMatchObject({ vars: { question: "q" }, graders: [grader] });
    expect(warnings).toEqual([]);
  });

  it.each([
    "javascript:true",
    "llm-rubric:Is polite",
    "cost(0.1)",
    "regex:(",
    "similar(0.8):x",
    "{{answer}}",
    "file://check.py",
  ])("reports %s by row", async (cell) => {
    const { cases, warnings } = await read("t.csv", `body,__expected\nq,${cell}\n`);
    expect(cases[0].graders).toEqual([{ id: "unsupported", config: { check: cell } }]);
    expect(warnings).toEqual([expect.stringContaining(`line 2: The assertion "${cell}"`)]);
  });

  it("reads `assert` lists in YAML, with a metric for each", async () => {
    const text =
      "- vars: { n: 007 }\n  assert: [{ type: equals, value: 7 }, { type: contains, value: x }]";
    expect((await read("t.yaml", text)).cases).toEqual([
      {
        id: "1",
        expected: "7",
        vars: { n: "007" },
        graders: [match("exact", "7"), { ...match("contains", "x"), name: "answer-match-2" }],
      },
    ]);
  });
});

describe("readLabelTable", () => {
  it("reads labels, and says which rows have none", async () => {
    const text = "Case;LABEL;Trial;Author\n007; pass ;1;kim\n008;;;\n009;0;;\n";
    const { rows, warnings } = await readLabelTable(sourceOf("l.csv", text));
    expect(await collect(rows)).toEqual([
      { place: "l.csv, line 2", caseId: "007", label: "pass", trial: 1, author: "kim" },
      { place: "l.csv, line 4", caseId: "009", label: "0" },
    ]);
    expect(warnings).toEqual(["l.csv, line 3: Skipped, as it has no label."]);
  });

  it("names the columns that it needs", async () => {
    await expect(readLabelTable(sourceOf("l.csv", "case,verdict\n1,yes"))).rejects.toThrow(
      /"case" and "label", but it has "case", "verdict"/,
    );
  });
});
