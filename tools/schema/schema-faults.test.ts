import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles } from "./generated-files.ts";
import { breakingChanges, compositionFaults } from "./schema-faults.ts";

const read = (name) => readFileSync(new URL(`../../schema/${name}`, import.meta.url), "utf8");
const sdl = (await generatedFiles())["scorecast.graphql"];

test("a released field that goes missing is a breaking change", () => {
  const faults = breakingChanges(read("released.graphql"), sdl.replace("passAllK:", "passEveryK:"));
  expect(faults).toContainEqual(expect.stringContaining("TrialSummary.passAllK was removed"));
});

test("a PageInfo that cannot be shared does not compose", () => {
  const faults = compositionFaults(sdl.replace(/(type PageInfo)\s+@shareable/, "$1"));
  expect(faults).toContainEqual(expect.stringMatching(/Non-shareable field "PageInfo/));
});
