import { expect, test } from "vitest";
import { rankEntrants } from "./rank-entrants.ts";

test.each([
  [
    "one lost case costs a rate only that case",
    "RATIO",
    false,
    [
      [0.9, 100],
      [0.95, 99],
      [1, 10],
    ],
    [0.95, 0.9, 1],
  ],
  [
    "a rate that should be low",
    "RATIO",
    true,
    [
      [0, 10],
      [0.2, 100],
    ],
    [0.2, 0],
  ],
  [
    "a time goes by coverage first",
    "SECONDS",
    true,
    [
      [null, 0],
      [1, 10],
      [3, 100],
      [2, 100],
    ],
    [2, 3, 1, null],
  ],
])("%s", (_, unit, lowerIsBetter, runs, order) => {
  const entrants = runs.map(([value, measured]) => ({
    value,
    measured,
    total: 100,
    unit,
    lowerIsBetter,
  }));
  expect(rankEntrants(entrants).map(({ value }) => value)).toEqual(order);
});
