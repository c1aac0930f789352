import { caseSpecSchema, harnessInput } from "@scorecast/core";
import { expect, test } from "vitest";
import { collect, jsonLines, read } from "../fixtures/read.ts";
import { exportCases } from "./index.ts";

const relevantIn = async (...table) =>
  (await read(...table)).cases.map((spec) => caseSpecSchema.parse(spec).relevant);

test("ids and grades are read with every digit, and a harness gets neither", async () => {
  const rows = '{"task":"a","relevant":[7,9007199254740993]}\n{"task":"b","relevant":{"d":2.0}}';
  expect(await relevantIn("t.jsonl", rows)).toEqual([["7", "9007199254740993"], { d: 2 }]);
  expect(harnessInput({ id: "1", task: "a", relevant: ["7"] }, 0)).toEqual({
    id: "1",
    task: "a",
    trial: 0,
  });
});

test("a column that `fields` names may list ids with commas, and must hold ids", async () => {
  const options = { fields: { relevant: "gold" } };
  expect(await relevantIn("t.csv", 'task,gold\na,"d1, d2"\nb,\n', options)).toEqual([
    ["d1", "d2"],
    undefined,
  ]);
  await expect(read("t.csv", "task,gold\na,[d1\n", options)).rejects.toThrow(/line 2.*list of ids/);
});

test("a column of that name that means something else stays what it was", async () => {
  const rows = [["d1"], "yes", [{ id: "d1" }]].map((relevant) => ({ task: "a", relevant }));
  expect((await read("t.jsonl", jsonLines(...rows))).cases).toEqual([
    { id: "1", task: "a", relevant: ["d1"] },
    { id: "2", task: "a", metadata: { relevant: "yes" } },
    { id: "3", task: "a", metadata: { relevant: [{ id: "d1" }] } },
  ]);
  const twice = await read("t.jsonl", jsonLines({ task: "a", relevant: ["d1"], Relevant: ["d2"] }));
  expect(twice.cases).toMatchObject([{ relevant: ["d1"], metadata: { Relevant: ["d2"] } }]);
  const ofVars = await read("t.jsonl", jsonLines({ query: "a", relevant: ["d1"] }));
  expect(ofVars.cases).toMatchObject([{ relevant: ["d1"], vars: { relevant: ["d1"] } }]);
});

test("a key that first appears far down is read", async () => {
  const rows = [...Array(3000).fill({ task: "a" }), { task: "b", relevant: ["d1"] }];
  expect((await relevantIn("t.jsonl", jsonLines(...rows))).at(-1)).toEqual(["d1"]);
});

test.each(["csv", "jsonl"])("an export as %s loads back", async (format) => {
  const cases = [
    { id: "1", task: "=a", image: "python:3.12", relevant: { d: 2 } },
    { id: "2", task: "b" },
  ];
  const text = (await collect(exportCases(cases, format))).join("");
  expect((await read(`t.${format}`, text)).cases).toEqual(cases);
});

test("a CSV export from before the field is still known for an export", async () => {
  const header =
    "id,task,expected,alternatives,messages,vars,context,env,image,timeoutSec,graders,tags,metadata";
  const { cases } = await read("t.csv", `${header}\n1,'=a,,,,,,,,,,,\n`);
  expect(cases).toEqual([{ id: "1", task: "=a" }]);
});
