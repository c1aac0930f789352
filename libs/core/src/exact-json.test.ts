import fc from "fast-check";
import { expect, test } from "vitest";
import { exactJson, parseExactJson } from "./exact-json.ts";

test("any whole number and any text come back as they were written, also through plain JSON", () => {
  const tricky = fc.constantFrom('{"$int":"9007199254740993"}', "9007199254740993", '\\"');
  const property = fc.property(
    fc.bigInt(-(2n ** 70n), 2n ** 70n),
    fc.oneof(tricky, fc.string()),
    (whole, text) => {
      const json = `{"a":[${whole},${JSON.stringify(text)},0.1234567890123456],"b":${whole}}`;
      expect(exactJson(JSON.parse(JSON.stringify(parseExactJson(json))))).toBe(json);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a number that JavaScript holds stays one, and what is not JSON is not read", () => {
  expect(parseExactJson("[9007199254740991, 1e30]")).toEqual([9007199254740991, 1e30]);
  expect(parseExactJson("[09007199254740993]")).toBeUndefined();
});
