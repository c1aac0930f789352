import { expect, test } from "vitest";
import { jsonLines, read } from "../fixtures/read.ts";

const table = (scores, fields) =>
  read("t.jsonl", jsonLines({ task: "a", output: "b", scores }), { as: "both", fields });

test("a list of scores is found by its name, also in a cell", async () => {
  const scores = [{ metric: "short", pass: true }];
  const { cases, outputs } = await table(scores);
  expect([cases, outputs[0].scores]).toEqual([[{ id: "1", task: "a" }], scores]);
  const csv = 'id,output,Scores\n1,b,"[{""metric"": ""size"", ""value"": 3.50}]"\n2,c,\n';
  expect((await read("t.csv", csv, { as: "outputs" })).outputs.map((o) => o.scores)).toEqual([
    [{ metric: "size", value: 3.5 }],
    undefined,
  ]);
});

test.each([
  [{ accuracy: false }],
  [[0.2, 0.9]],
  [[]],
  [[{ metric: "answer-match", status: "MEASURED", value: 1, pass: true }]],
])("%j under that name stays metadata", async (scores) => {
  const { cases, outputs } = await table(scores);
  expect([cases[0].metadata, outputs[0].scores]).toEqual([{ scores }, undefined]);
});

test("a column that `fields` names may hold an object by metric, and must hold scores", async () => {
  const fields = { scores: "scores" };
  const given = { short: false, size: 3, tone: { skip: "Empty." }, absent: null };
  expect((await table(given, fields)).outputs[0].scores).toEqual([
    { metric: "short", pass: false },
    { metric: "size", value: 3 },
    { metric: "tone", skip: "Empty." },
  ]);
  for (const wrong of [{ short: "yes" }, { judge: 1 }, 0.5])
    await expect(table(wrong, fields)).rejects.toThrow(/line 1.*must be scores/);
});
