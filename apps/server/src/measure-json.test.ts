import { expect, test } from "vitest";
import { measureJson } from "./measure-json.ts";

const plain = "a".repeat(100);

test.each([
  ["ASCII", plain, 102],
  ["one wide character", `€${plain}`, 206],
  ["one that is escaped", `\\u20ac${plain}`, 206],
  ["Japanese", "質".repeat(100), 302],
  ["Japanese as Python sends it", "\\u8cea".repeat(100), 602],
  ["a path on Windows", `C:\\\\users${plain}`, 111],
  ["a colour code", `\\u001b${plain}`, 108],
])("the memory that a text takes: %s", (_name, text, bytes) => {
  expect(measureJson(Buffer.from(`"${text}"`))).toEqual({ bytes, values: 0 });
});

test("commas and brackets within a text are no values", () => {
  expect(measureJson(Buffer.from('[1, "a,[{\\",", 3]')).values).toBe(3);
});
