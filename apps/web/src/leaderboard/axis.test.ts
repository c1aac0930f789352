import { expect, test } from "vitest";
import { costAxis, linearAxis } from "./axis.ts";

test("an axis has round ticks around its values", () => {
  const { ticks, place } = linearAxis([12, 47, 83]);
  expect(ticks).toEqual([0, 20, 40, 60, 80, 100]);
  expect(place(47)).toBeCloseTo(0.47);
});

test.each([0, 5, -3])("one value, %d, still lies on its axis", (value) => {
  const place = linearAxis([value]).place(value);
  expect(place >= 0 && place <= 1).toBe(true);
});

test("costs that lie far apart go by powers of ten, unless one is free", () => {
  const { logarithmic, ticks, place } = costAxis([0.002, 0.5]);
  expect([logarithmic, ticks.length]).toEqual([true, 4]);
  expect(place(0.01)).toBeCloseTo(1 / 3);
  expect(costAxis([0, 0.5]).place(0)).toBe(0);
});
