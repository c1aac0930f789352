import { expect, test } from "vitest";
import { readNumber, withValue } from "./draft.ts";
import { readYaml } from "./read-yaml.ts";

test("a change keeps every other field", () => {
  const spec = { id: "a", params: { seed: 1 }, criteria: [{ id: "x", weight: 2 }, { id: "y" }] };
  expect(withValue(spec, ["criteria", 0, "id"], "z")).toEqual({
    ...spec,
    criteria: [{ id: "z", weight: 2 }, { id: "y" }],
  });
});

test("what is emptied goes, but a list keeps an item whose last field is cleared", () => {
  expect(withValue({ id: "a", price: { input: 1 } }, ["price", "input"], undefined)).toEqual({
    id: "a",
  });
  const spec = { id: "a", criteria: [{ id: "x" }] };
  expect(withValue(spec, ["criteria", 0], undefined)).toEqual({ id: "a" });
  expect(withValue(spec, ["criteria", 0, "id"], undefined)).toEqual({ id: "a", criteria: [{}] });
});

test("a decimal comma is not read as some other number", () => {
  expect(["0.8", " 2 ", "0,8", ""].map(readNumber)).toEqual([0.8, 2, "0,8", undefined]);
});

test("YAML keeps its spelling where text is wanted", () => {
  const text = "id: 007\nversion: 1.10\nkind: command\ncommand: [sleep, 1.50, true]\ntimeoutSec: 5";
  expect(readYaml("harness", text).spec).toEqual({
    id: "007",
    version: "1.10",
    kind: "command",
    command: ["sleep", "1.50", "true"],
    timeoutSec: 5,
  });
});

test.each(["id: [a", "- a list", "id: *missing", "a: &a [*a]"])(
  "%j gives a fault and no spec",
  (text) => {
    const { spec, faults } = readYaml("rubric", text);
    expect(spec).toBeUndefined();
    expect(faults).not.toHaveLength(0);
  },
);
