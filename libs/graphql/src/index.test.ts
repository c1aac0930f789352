import { lexicographicSortSchema, printSchema } from "graphql";
import { expect, test } from "vitest";
import { plainSchema, subgraphSchema } from "./index.ts";

test("the plain schema lacks only what federation adds", () => {
  const plain = printSchema(lexicographicSortSchema(plainSchema()));
  const subgraph = printSchema(subgraphSchema());
  const federation =
    /^(scalar _Any|union _Entity .*|type _Service \{[^}]*\}| {2}_(entities|service)\b.*)$/gm;
  const lines = (text: string) => text.split("\n").filter(Boolean);
  expect(plain).not.toBe(subgraph);
  expect(lines(plain)).toEqual(lines(subgraph.replace(federation, "")));
});
