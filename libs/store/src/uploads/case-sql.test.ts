import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

test("no query reads `cases` itself, where an edited dataset has only its changed rows", () => {
  const root = join(import.meta.dirname, "..");
  const readers = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .filter((file) => /\b(from|join) cases\b/.test(readFileSync(join(root, file), "utf8")));
  // The second looks for a duplicate among the rows that it has just written.
  expect(readers.sort()).toEqual(["uploads/case-sql.ts", "uploads/cases.ts"]);
});
