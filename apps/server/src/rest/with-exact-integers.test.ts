import { exactJson } from "@scorecast/core";
import { expect, test } from "vitest";
import { parseJson } from "./respond.ts";

test("a request's data keeps every digit, and its settings stay numbers", () => {
  const cases = '[{"vars":{"order":9007199254740993}}]';
  const text = `{"cases":${cases},"schema":{"maximum":9223372036854775807}}`;
  const request = parseJson(Buffer.from(text), "");
  expect(exactJson(request.cases)).toBe(cases);
  expect(request.schema.maximum).toBe(2 ** 63);
});
