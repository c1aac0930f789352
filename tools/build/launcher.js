// This becomes dist/main.js. Compiling the command would be a third of a short run's work, so it
// starts from the code that the build compiled, which suits only the same version of Node.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { tuneV8 } from "../../libs/store/src/embedded/tune-v8.ts";

tuneV8();
const filename = join(import.meta.dirname, COMMAND_FILE);
export const compiledFile = `${filename}.${cachedDataVersionTag()}.v8`;
export const script = new Script(new TextDecoder().decode(readFileSync(filename)), {
  filename,
  cachedData: existsSync(compiledFile) ? readFileSync(compiledFile) : undefined,
});
script.runInThisContext()(createRequire(filename), import.meta.url, import.meta.dirname);
