import { expect, test } from "vitest";
import { collect, read } from "../fixtures/read.ts";
import { exportCases } from "./index.ts";

test.each(["csv", "jsonl"])("conversations that are exported as %s load back", async (format) => {
  const cases = [
    { id: "a", task: "2+2?", turns: [{ content: "2+2?", expected: "4" }, "=Twice that?"] },
    { id: "b", task: "Hi", turns: ["Hi", "Bye"], expected: "Bye", alternatives: ["Ciao"] },
    { id: "c", task: "Plain", expectedTools: [{ name: "refund", arguments: { order: 17 } }] },
  ];
  const text = (await collect(exportCases(cases, format))).join("");
  expect((await read(`export.${format}`, text)).cases).toEqual(cases);
});

test.each([
  [{ task: "Q", expected: "A" }, 3],
  [{ task: "Q", expected: "A" }, ["left", "right"]],
  [{ question: "Q", answer: "A" }, ["left", "right"]],
])("beside %j, a column of turns %j is not a conversation", async (row, turns) => {
  const { cases } = await read("old.jsonl", JSON.stringify({ ...row, turns }));
  expect(cases).toEqual([{ id: "1", task: "Q", expected: "A", metadata: { turns } }]);
});
