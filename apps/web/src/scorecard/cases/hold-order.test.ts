import { expect, test } from "vitest";
import { holdOrder } from "./hold-order.ts";

const window = (skip, ids, seen = 1) => ({
  skip,
  count: 100,
  rows: [...ids].map((id) => ({ id, seen })),
});
const ids = ({ rows }) => rows.map(({ id }) => id).join("");

test("rows that only follow the shown ones are taken as they come", () => {
  const fresh = window(0, "abcde");
  expect(holdOrder(window(0, "abc"), fresh)).toBe(fresh);
});

test("a row that belongs between shown rows goes after them, and they are still updated", () => {
  const held = holdOrder(window(0, "acd"), window(0, "abcde", 2));
  expect(ids(held)).toBe("acdbe");
  expect(held.rows.map(({ seen }) => seen)).toEqual([2, 2, 2, 2, 2]);
});

test("shown rows stay when new ones push them out of the window", () => {
  expect(ids(holdOrder(window(0, "abc"), window(0, "xyz")))).toBe("abc");
});

test("scrolling either way keeps the overlap in place and repeats no row", () => {
  expect(ids(holdOrder(window(0, "abde"), window(2, "cdef")))).toBe("decf");
  expect(ids(holdOrder(window(2, "defg"), window(0, "abcd")))).toBe("abde");
});

test("a jump to rows far away takes them as they come", () => {
  const fresh = window(50, "xyz");
  expect(holdOrder(window(0, "abc"), fresh)).toBe(fresh);
  expect(holdOrder(window(90, "abc"), fresh)).toBe(fresh);
});
