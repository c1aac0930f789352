import { expect, test } from "vitest";
import { addToGrid, histogramOf } from "./histogram.ts";

const countsOf = (values, unit) =>
  histogramOf(values.reduce(addToGrid, null), unit).map(({ low, count }) => [low, count]);

test("each small count has a bar of its own, the greatest too", () => {
  expect(countsOf([0, 1, 1], "COUNT")).toEqual([
    [0, 1],
    [1, 2],
  ]);
  expect(countsOf([2, 3, 4, 4], "COUNT")).toEqual([
    [2, 1],
    [3, 1],
    [4, 2],
  ]);
});

test("a perfect ratio stays in the last of ten bins", () => {
  expect(countsOf([0, 0.95, 1], "RATIO").slice(9)).toEqual([[0.9, 2]]);
});
