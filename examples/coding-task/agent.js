// Stands in for a coding agent. It starts in the case's folder, and knows two repairs.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const repairs = [
  ["i <= items.length", "i < items.length"],
  [".sort()", ".sort((a, b) => a - b)"],
];

for (const file of readdirSync(".").filter((name) => name.endsWith(".mjs"))) {
  const before = readFileSync(file, "utf8");
  const after = repairs.reduce((code, [wrong, right]) => code.replace(wrong, right), before);
  writeFileSync(file, after);
  console.log(after === before ? `Found nothing to repair in ${file}.` : `Repaired ${file}.`);
}
