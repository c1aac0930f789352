import { expect, test } from "vitest";
import { fieldChanges } from "./field-changes.ts";

const [a, b, c] = ["a", "b", "c"].map((id) => ({ id, description: `About ${id}` }));
const changes = (from, to) => fieldChanges({ list: from }, { list: to }).map(Object.values);

test("items of a list are paired by their names", () => {
  expect(changes([a, b, c], [b, { ...c, weight: 2 }])).toEqual([
    ["list[0]", a, null],
    ["list[1].weight", null, 2],
  ]);
  expect(changes([b, c], [a, b, c])).toEqual([["list[0]", null, a]]);
  expect(changes([a, b], [b, a])).toEqual([["list", ["a", "b"], ["b", "a"]]]);
});

test("items without names are paired by content, and then by where they stand", () => {
  expect(changes(["sh", "-e", "x", "x"], ["sh", "x", "x"])).toEqual([["list[1]", "-e", null]]);
  expect(changes(["sh", "old", "x"], ["sh", "new", "x"])).toEqual([["list[1]", "old", "new"]]);
});
