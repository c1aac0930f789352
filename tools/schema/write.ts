import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generatedFiles, schemaFolder } from "./generated-files.ts";

for (const [name, text] of Object.entries(await generatedFiles())) {
  writeFileSync(join(schemaFolder, name), text);
  console.log(`Wrote schema/${name}`);
}
