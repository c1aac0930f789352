// This becomes dist/main.js. Compiling the command would be a third of a short run's work, so it
// starts from the code that the build compiled, which suits only the same version of Node.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { startSpareThread } from "../../libs/store/src/embedded/spare-thread.ts";
import { tuneV8 } from "../../libs/store/src/embedded/tune-v8.ts";

tuneV8();
const filename = join(import.meta.dirname, COMMAND_FILE);
export const compiledFile = `${filename}.${cachedDataVersionTag()}.v8`;
export let script;

if (process.argv.some((word) => /^(-h|--help|-V|--version)$/.test(word))) {
  // The same command in small modules, of which this needs very few.
  await import(new URL("./command.js", import.meta.url));
} else {
  if (!process.env.SCORECAST_URL && !process.env.SCORECAST_DATABASE_URL) startSpareThread();
  script = new Script(new TextDecoder().decode(readFileSync(filename)), {
    filename,
    cachedData: existsSync(compiledFile) ? readFileSync(compiledFile) : undefined,
  });
  script.runInThisContext()(createRequire(filename), import.meta.url, import.meta.dirname);
}
