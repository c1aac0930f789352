import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { jsonLines, read, readFile } from "../fixtures/read.ts";
import { parsePythonList } from "./formats/python-list.ts";

const fixture = (name, options) =>
  readFile(join(import.meta.dirname, "../fixtures", name), options);
const both = { as: "both" };
const choice = [{ id: "answer-match", config: { mode: "choice" } }];

describe("the names of other tools", () => {
  it("reads Ragas, and keeps as vars what a template may name", async () => {
    const { cases, outputs, warnings } = await fixture("ragas.csv", both);
    const task = "Who keeps the light?";
    expect(cases).toMatchObject([
      {
        task,
        expected: "Ada",
        context: ["The keeper is Ada.", "It is red."],
        vars: { user_input: task },
      },
    ]);
    expect(outputs).toEqual([{ caseId: "1", output: "Ada" }]);
    expect(warnings).toEqual([]);
  });

  it.each(["deepeval.csv", "deepeval.json"])("reads %s", async (name) => {
    const { cases, outputs } = await fixture(name, both);
    expect(cases).toEqual([{ id: "1", task: "q", expected: "a" }]);
    expect(outputs).toEqual([{ caseId: "1", output: "a" }]);
  });

  it("gives each of SQuAD's questions its paragraph", async () => {
    const shared = { context: "Ada keeps it.", metadata: { title: "t" } };
    expect((await fixture("squad.json")).cases).toEqual([
      { id: "1", task: "Who?", expected: "Ada", ...shared },
      { id: "2", task: "Does what?", expected: "keeps it", ...shared },
    ]);
    const answers = { text: ["a", "a", "b"], answer_start: [0, 0, 4] };
    expect((await read("t.jsonl", jsonLines({ question: "q", answers }))).cases).toEqual([
      { id: "1", task: "q", expected: "a", alternatives: ["b"] },
    ]);
  });

  it("never lets them take a role from a usual name", async () => {
    const text = "question,user_input,answer,expected_output,output,actual_output\nq,u,a,e,o,x\n";
    const { cases, outputs } = await read("t.csv", text, both);
    const metadata = { user_input: "u", expected_output: "e", actual_output: "x" };
    expect(cases).toEqual([{ id: "1", task: "q", expected: "a", metadata }]);
    expect(outputs[0].output).toBe("o");
  });

  it.each([
    ["t.csv", "user_input,User Input,city\na,b,c\n,,d\n", 2],
    ["t.csv", "expected_output\na\n", 1],
    [
      "t.jsonl",
      jsonLines({ conversations: [{ from: "human", value: "q" }] }, { conversations: null }),
      2,
    ],
  ])("never refuses for their sake: %s %j", async (name, text, count) => {
    expect((await read(name, text)).cases).toHaveLength(count);
  });

  it("keeps answers out of the vars, which a harness is sent", async () => {
    const { cases } = await read("t.csv", "user_input,expected_output,actual_output\nq,a,b\n");
    expect(cases[0].vars).toEqual({ user_input: "q" });
  });
});

it.each([
  [`['a', "it's", 'x\\ny \\'z\\' \\\\ \\xe9\\u20ac']`, ["a", "it's", "x\ny 'z' \\ é€"]],
  ["['a' 'b'\n 'c']", ["a", "b", "c"]],
  ["['a'] and ['b']", undefined],
  ["['a', 1]", undefined],
  ["['a]", undefined],
])("the cell %j is the list %j", (cell, list) => {
  expect(parsePythonList(cell)).toEqual(list);
});

describe("a chat's closing answer", () => {
  const messages = [
    { role: "user", content: "q" },
    { role: "assistant", content: "a" },
  ];

  it.each([
    ["chat.jsonl", "1", "Which city?", "Lyon", "messages"],
    ["sharegpt.json", "a", "q", "a", "conversations"],
  ])("is expected in %s, and nowhere else", async (name, id, content, expected, column) => {
    const { cases, mapping, warnings } = await fixture(name);
    expect(cases).toEqual([{ id, messages: [{ role: "user", content }], expected }]);
    expect(mapping).toContainEqual({
      role: "expected",
      column: `${column} (the last assistant message)`,
    });
    expect(warnings).toEqual([]);
  });

  it("stays in the chat beside an expected column, or when the guess is off", async () => {
    const beside = await read("t.jsonl", jsonLines({ messages, ideal: "b" }));
    expect(beside.cases).toEqual([{ id: "1", messages, expected: "b" }]);
    const off = await read("t.jsonl", jsonLines({ messages }), { fields: { expected: null } });
    expect(off.cases).toEqual([{ id: "1", messages }]);
  });

  it("is warned of where it only repeats the output", async () => {
    const { warnings } = await read("t.jsonl", jsonLines({ messages, output: "a" }), both);
    expect(warnings).toEqual([expect.stringContaining("fields: { expected: null }")]);
  });
});

describe("an answer that is a number", () => {
  it("counts from 0 where all index the choices, and the mapping says so", async () => {
    const { cases, mapping } = await fixture("index-answer.jsonl");
    expect(cases).toMatchObject(Array(2).fill({ expected: "B", graders: choice }));
    expect(mapping).toContainEqual({ role: "expected", column: expect.stringContaining("from 0") });
  });

  it.each([
    ["one is past the choices", 'q,"a,b",1\nq,"a,b",2', ["1", "2"]],
    ["each is one of its choices", 'q,"1,2,3",1\nq,"2,0,5",0', ["1", "0"]],
  ])("stays as it is where %s", async (_, rows, wanted) => {
    const { cases } = await read("t.csv", `question,choices,answer\n${rows}\n`);
    expect(cases.map(({ expected }) => expected)).toEqual(wanted);
  });
});

describe("header: false", () => {
  it("names the columns by number", async () => {
    const fields = { task: "1", choices: ["2", "3", "4", "5"], expected: "6" };
    const { cases, columns } = await fixture("no-header.csv", { header: false, fields });
    expect(columns).toEqual(["1", "2", "3", "4", "5", "6"]);
    expect(cases).toHaveLength(2);
    expect(cases[0]).toEqual({
      id: "1",
      task: "Which floats?\n\nA) iron\nB) cork\nC) lead\nD) gold",
      expected: "B",
      graders: choice,
      metadata: { choices: ["iron", "cork", "lead", "gold"] },
    });
  });

  it("takes no row for a title or a header", async () => {
    const { cases } = await read("t.csv", "x;\n1;2\ntask;answer\n", { header: false });
    expect(cases.map(({ vars }) => vars[1])).toEqual(["x", "1", "task"]);
  });

  it("is named by the warning, and by the refusal, where it is missing", async () => {
    expect((await fixture("no-header.csv")).warnings).toEqual([
      expect.stringContaining("header: false"),
    ]);
    await expect(fixture("no-header.csv", both)).rejects.toThrow("header: false");
  });
});

describe("rows", () => {
  const book = {
    name: "b",
    parts: [{ id: 7, topic: "t", items: [{ task: "a" }, { task: "b", topic: "u" }] }],
  };
  const wanted = [
    { id: "1", task: "a", metadata: { topic: "t" } },
    { id: "2", task: "b", metadata: { topic: "u" } },
  ];

  it.each([
    ["t.json", book, "parts.items"],
    ["t.yaml", book, "parts[].items"],
    ["t.json", book, "parts[0].items"],
    ["t.json", book.parts, "items"],
    ["t.jsonl", book.parts[0], "items"],
  ])("finds a nested list in %s", async (name, data, rows) => {
    expect((await read(name, JSON.stringify(data), { rows })).cases).toEqual(wanted);
  });

  it.each([
    ["parts.item", /t.json, parts\[0\]: .* no "item" here. Did you mean "items"/],
    ["name", /t.json, name: .* this is no list/],
  ])("refuses the path %s", async (rows, message) => {
    await expect(read("t.json", JSON.stringify(book), { rows })).rejects.toThrow(message);
  });

  it("is named where the rows were not found", async () => {
    const { warnings } = await read("t.json", JSON.stringify({ book }));
    expect(warnings).toEqual([expect.stringContaining('the "rows" option')]);
  });
});

it.each([
  ["t.csv", { sheet: "a" }, "Only a workbook"],
  ["t.csv", { rows: "a" }, "no nested lists"],
  ["t.json", { header: false }, "Only CSV and workbooks"],
])("%s refuses %j", async (name, options, message) => {
  await expect(read(name, "task\nq\n", options)).rejects.toThrow(message);
});

it("turns a guess off with null", async () => {
  const text = 'id,question,answer,context,tags,relevant\n7,q,a,c,"[""t""]","[""d""]"\n';
  const fields = { id: null, expected: null, context: null, tags: null, relevant: null };
  expect((await read("t.csv", text, { fields })).cases).toEqual([
    {
      id: "1",
      task: "q",
      metadata: { id: "7", answer: "a", context: "c", tags: '["t"]', relevant: '["d"]' },
    },
  ]);
  const asOutputs = { as: "outputs", fields: { case: null, trial: null } };
  expect((await read("o.csv", "id,trial,output\n9,x,a\n", asOutputs)).outputs).toEqual([
    { caseId: "1", output: "a" },
  ]);
});
