import { checkNameLengths } from "@scorecast/core";
import { getNamedType } from "graphql";
import { expect, test } from "vitest";
import { subgraphSchema } from "../index.ts";

test("no text in an argument that takes users' JSON is taken for a name", () => {
  const fields = Object.values(subgraphSchema().getTypeMap()).flatMap((type) =>
    "getFields" in type ? Object.values(type.getFields()) : [],
  );
  const names = fields
    .flatMap((field) => field.args ?? [field])
    .filter(({ type }) => getNamedType(type).name === "JSON")
    .map(({ name }) => name);
  const refused = [...new Set(names)].filter((name) => {
    try {
      checkNameLengths({ [name]: { anyKey: "x".repeat(10_000) } });
      return false;
    } catch {
      return true;
    }
  });
  // A gate holds only figures and names.
  expect(refused).toEqual(["gate"]);
});
