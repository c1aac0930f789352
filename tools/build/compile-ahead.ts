import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { tempFolder } from "../../e2e/support/temp-folder.ts";
import { writeWorkload } from "../bench/workload.ts";
import { startModelServer } from "../model-server/index.ts";

/**
 * Runs one judged case with the bundle in `dist`, and keeps what V8 compiled on the way for the
 * launcher. V8 compiles a function at its first call, so only a real run finds those that matter.
 */
export async function compileAhead(dist: string): Promise<void> {
  const main = join(dist, "main.js");
  const keep = `
    import { renameSync, writeFileSync } from "node:fs";
    import { compiledFile, script } from ${JSON.stringify(pathToFileURL(main))};
    process.on("exit", () => {
      writeFileSync(compiledFile + process.pid, script.createCachedData());
      renameSync(compiledFile + process.pid, compiledFile);
    });`;
  const folder = tempFolder({ "keep.mjs": keep });
  const models = await startModelServer({ record: false });
  try {
    await writeWorkload(folder, models.openaiBaseUrl, [0]);
    await promisify(execFile)(process.execPath, ["keep.mjs", "run", "eval.yaml"], {
      cwd: folder.path,
      env: { PATH: process.env.PATH },
    });
  } finally {
    await models.close();
    folder.remove();
  }
}
