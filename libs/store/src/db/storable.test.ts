import { expect, test } from "vitest";
import { containing, storable, storableText } from "./storable.ts";

test.each([
  ["a\0b", "a\ufffdb"],
  ["lone \ud83d", "lone \ufffd"],
  ["pair \ud83d\ude00", "pair \ud83d\ude00"],
  ["the text \\u0000", "the text \\u0000"],
  ["\\\0", "\\\ufffd"],
  ["\u0001", "\u0001"],
])("%j is stored as %j, as text and in JSON", (given, stored) => {
  expect(storableText(given)).toBe(stored);
  expect(storable({ [given]: given })).toEqual({ [stored]: stored });
});

test("a search finds wildcards as text", () => {
  expect(containing("100%_\\")).toBe("%100\\%\\_\\\\%");
});
