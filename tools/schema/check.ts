import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { generatedFiles, schemaFolder } from "./generated-files.ts";
import { breakingChanges, compositionFaults } from "./schema-faults.ts";

const read = (name: string) => readFile(join(schemaFolder, name), "utf8");
const files = await generatedFiles();
const sdl = files["scorecast.graphql"];

const faults = [...compositionFaults(sdl), ...breakingChanges(await read("released.graphql"), sdl)];
for (const [name, text] of Object.entries(files)) {
  const stored = await read(name).catch(() => undefined);
  if (stored !== text) faults.push(`schema/${name} is out of date. Run: npm run schema`);
}
console.log(faults.join("\n") || "The schema is current, composes, and breaks nothing released.");
process.exitCode = faults.length === 0 ? 0 : 1;
