import { createHash } from "node:crypto";
import { readFile, stat, symlink } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { type CommandResult, folderPathParts, NotMeasured, type Script } from "@scorecast/core";
import { caps } from "./caps.ts";
import type { CaseWorkbench } from "./case-workbench.ts";
import {
  type Files,
  fileInside,
  newFolder,
  readRegularFile,
  removeFolder,
  writeFiles,
} from "./folder.ts";
import type { Place } from "./launcher.ts";
import { nodeSource, typeStrippingHook } from "./node-source.ts";

/** Last on the path, so that a harness's files cannot stand in for the standard library. */
const importFromFolder = "import os, sys\nsys.path.append(os.getcwd())\n";

const sandboxHint =
  "\nThe sandbox sees none of your own packages and files. To use them, set sandbox: false.";

export async function runScript(
  workbench: CaseWorkbench,
  script: Script,
  context: string,
): Promise<CommandResult> {
  const { launcher, dir, options } = workbench;
  const personal = launcher.options.mode === "personal";
  const unconfined = workbench.unconfined(script.sandbox);
  const place = unconfined ? launcher.asUser : await workbench.confined(script.image);
  const home = place.sandboxed ? undefined : dir;
  const scratch = await newFolder();
  try {
    const seen = place.scratchPath(scratch);
    const { args, files } = await programOf(workbench, script, place, seen);
    await writeFiles(scratch, { ...files, "context.json": context });
    if (home) await symlink(join(home, "node_modules"), join(scratch, "node_modules"));
    const extendsPath = script.language === "python" && place.sandboxed && !script.image;
    if (extendsPath) await writeFiles(scratch, { "sitecustomize.py": importFromFolder });
    const ownPath = [launcher.options.env.PYTHONPATH, home].filter(Boolean).join(":");
    const pythonPath = extendsPath ? seen : home && ownPath;

    const launch = {
      command: [interpreterOf(script, place, home), ...args, `${seen}/context.json`],
      env: {
        PYTHONUTF8: "1",
        PYTHONDONTWRITEBYTECODE: "1",
        ...(pythonPath && { PYTHONPATH: pythonPath }),
      },
      stdin: context,
      scratch,
      timeoutSec: script.timeoutSec ?? caps.graderSec,
      signal: options.signal,
    };
    if (script.image) return await place.run(launch);
    if (unconfined && home && !workbench.hasRepo)
      return await place.run({ ...launch, folder: home });
    const hint = personal && place.sandboxed ? sandboxHint : "";
    const result = await workbench.runInFolder(place, launch).catch((error: unknown) => {
      const ownInterpreter = error instanceof NotMeasured && script.interpreter !== undefined;
      throw ownInterpreter ? new NotMeasured(error.code, error.reason + hint) : error;
    });
    const lacksModule = /ModuleNotFoundError|MODULE_NOT_FOUND/.test(result.stderr);
    return lacksModule ? { ...result, stderr: result.stderr + hint } : result;
  } finally {
    await removeFolder(scratch);
  }
}

function interpreterOf({ language, interpreter }: Script, place: Place, home?: string): string {
  if (interpreter)
    return home && interpreter.includes("/") ? resolve(home, interpreter) : interpreter;
  if (language === "python") return "python3";
  return place.sandboxed ? "node" : process.execPath;
}

/** The interpreter's arguments, and the files that they need in the scratch folder. */
async function programOf(
  workbench: CaseWorkbench,
  { language, code = "", entrypoint, interpreter, image }: Script,
  place: Place,
  scratch: string,
): Promise<{ args: string[]; files: Files }> {
  const copied = async (name: string, source: string) => {
    const node = language === "node" ? await nodeSource(source) : undefined;
    const file = node ? `${name}.${node.isModule ? "mjs" : "cjs"}` : `${name}.py`;
    return { args: [`${scratch}/${file}`], files: { [file]: node?.code ?? source } };
  };
  if (entrypoint === undefined) return copied("grader", code);

  const own = image ? undefined : await besideEvalFile(workbench, entrypoint);
  if (own && place.sandboxed)
    return copied(basename(own.path).replace(/\.\w+$/, ""), own.bytes.toString());
  const path = own?.path ?? (entrypoint.startsWith("-") ? `./${entrypoint}` : entrypoint);
  if (image || interpreter || !/\.[cm]?ts$/.test(entrypoint)) return { args: [path], files: {} };

  const inFolder =
    !own && folderPathParts(entrypoint) && (await fileInside(await workbench.folder(), entrypoint));
  const source = inFolder ? await readRegularFile(inFolder.path) : own?.bytes;
  if (!source) return { args: [path], files: {} };
  const files = await typeStrippingHook(source.toString());
  return { args: ["--import", `${scratch}/register.mjs`, path], files };
}

/** One scorecard is never scored by two versions of a script. */
async function besideEvalFile({ dir, options }: CaseWorkbench, entrypoint: string) {
  if (dir === undefined) return undefined;
  const file = await readGraderFile(dir, entrypoint);
  const pinned = Object.entries(options.fileHashes ?? {}).find(([name]) => name === entrypoint);
  if (!pinned || pinned[1] === file?.hash) return file;
  throw new NotMeasured(
    "SCRIPT_FAILED",
    `${entrypoint} has changed since this run started. Put it back, or re-score with the new one.`,
  );
}

/** A script beside the eval file, or undefined if there is no such file. */
async function readGraderFile(dir: string, file: string) {
  const path = resolve(dir, file);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const bytes = await readFile(path);
  return { path, bytes, hash: createHash("sha256").update(bytes).digest("hex") };
}

export async function hashGraderFile(dir: string, file: string): Promise<string | undefined> {
  return (await readGraderFile(dir, file))?.hash;
}
