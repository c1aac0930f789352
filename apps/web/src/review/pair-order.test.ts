import { expect, test } from "vitest";
import { ownComesFirst } from "./pair-order.ts";

test("the order of a pair is even, and does not follow from that of the pair before", () => {
  const id = "e7f1c2ad-4ed7-45f1-b5c5-71aff90aacf5";
  const orders = Array.from({ length: 2000 }, (_, ordinal) => ownComesFirst(`${id}:${ordinal}`));
  const repeats = orders.filter((first, at) => first === orders[at - 1]);
  // Three standard deviations of a fair coin.
  expect(Math.abs(orders.filter(Boolean).length - 1000)).toBeLessThan(67);
  expect(Math.abs(repeats.length - 1000)).toBeLessThan(67);
});
