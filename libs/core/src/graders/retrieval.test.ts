import { expect, test } from "vitest";
import { buildObservation } from "../harness/build-observation.ts";
import { retrieval } from "./kinds/retrieval.ts";

async function graded(relevant, delivered, config = {}) {
  const { run } = await retrieval.prepare({ metric: "r", config });
  const { scores } = await run({ case: { relevant }, observation: buildObservation(delivered) });
  return Object.fromEntries(scores.map(({ metric, value, code }) => [metric, code ?? value]));
}

test("passages give their ids, and a document counts once", async () => {
  const context = [1, 1, 2, 3].map((id) => ({ id, text: "…" }));
  expect(await graded(["2", "9"], { output: "", context })).toEqual({
    r: expect.closeTo(0.38685, 5),
    "r:precision": 1 / 3,
    "r:recall": 0.5,
    "r:mrr": 0.5,
    "r:map": 0.25,
    "r:ndcg": expect.closeTo(0.38685, 5),
  });
});

test("k cuts every figure, and precision is a share of k", async () => {
  const retrieved = ["x", "a"];
  expect(new Set(Object.values(await graded(["a"], { retrieved }, { k: 1 })))).toEqual(
    new Set([0]),
  );
  expect(await graded(["a"], { retrieved }, { k: 4, metric: "recall" })).toMatchObject({
    r: 1,
    "r:precision": 0.25,
  });
});

test.each([
  [["a"], { retrieved: [] }, 0],
  [["a"], { output: "", context: [] }, 0],
  [["a"], { output: "" }, "NOT_APPLICABLE"],
  [["a"], { output: "", context: ["a", { id: "a", text: "" }] }, "NOT_APPLICABLE"],
  [undefined, { retrieved: ["a"] }, "NOT_APPLICABLE"],
  [{ a: 0, b: -1 }, { retrieved: ["a"] }, "NOT_APPLICABLE"],
])("%j against %j gives %s", async (relevant, delivered, outcome) => {
  expect(Object.values(await graded(relevant, delivered))).toEqual(Array(6).fill(outcome));
});
