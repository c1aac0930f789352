import { expect, test } from "vitest";
import { fleissKappa } from "./kappa.ts";

const labelsOf = (counts: number[]) => counts.flatMap((count, at) => Array(count).fill(`${at}`));

test("Fleiss's kappa has the value of the textbook's fourteen raters", () => {
  const counts = [
    [0, 0, 0, 0, 14],
    [0, 2, 6, 4, 2],
    [0, 0, 3, 5, 6],
    [0, 3, 9, 2, 0],
    [2, 2, 8, 1, 1],
    [7, 7, 0, 0, 0],
    [3, 2, 6, 3, 0],
    [2, 5, 3, 2, 2],
    [6, 5, 2, 1, 0],
    [0, 2, 2, 3, 7],
  ];
  const { kappa, agreement, interval } = fleissKappa(counts.map(labelsOf));
  expect(kappa).toBeCloseTo(0.20993, 5);
  expect(agreement).toBeCloseTo(0.378, 3);
  // irrCAC gives a standard error of 0.09237.
  expect((interval.high - interval.low) / 2 / 1.959964).toBeCloseTo(0.09237, 4);
});

test("a single label says nothing of agreement, and full agreement still has an interval", () => {
  expect(fleissKappa([["pass"], ["fail"]])).toBeNull();
  expect(fleissKappa([["a", "a"], ["b"]])).toMatchObject({ outputs: 1, agreement: 1, kappa: null });
  const agreed = fleissKappa([labelsOf([2, 0]), labelsOf([0, 3])]);
  expect([agreed.kappa, agreed.interval.low < 0]).toEqual([1, true]);
});
