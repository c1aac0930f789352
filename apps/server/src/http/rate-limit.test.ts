import { expect, test } from "vitest";
import { rateLimit } from "../rate-limit.ts";

test("a key gets ten seconds' worth at once, then its rate, whatever other keys do", () => {
  let now = 0;
  const wait = rateLimit(0.5, () => now);
  const burst = () => Array.from({ length: 6 }, () => wait("a"));
  expect(burst()).toEqual([0, 0, 0, 0, 0, 2]);
  expect(wait("b")).toBe(0);
  now += 2000;
  expect([wait("a"), wait("a")]).toEqual([0, 2]);
  now += 3_600_000;
  expect(burst()).toEqual([0, 0, 0, 0, 0, 2]);
});
