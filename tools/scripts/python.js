// The tests' Python: one virtualenv, which holds what tools/testing/requirements.txt lists.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./steps.js";

const folder = join(root, "node_modules/.cache/python");
const requirements = join(root, "tools/testing/requirements.txt");
const stamp = join(folder, "installed.txt");
export const python = join(folder, "bin/python");

export function hasPython() {
  const check = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))";
  return spawnSync("python3", ["-c", check]).status === 0;
}

/** Makes the virtualenv, unless it came from these requirements. Says whether it is ready. */
export function installPython() {
  const wanted = readFileSync(requirements, "utf8");
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted)
    return true;
  console.error("Installing the tests' Python packages…");
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"];
  const installed =
    run("python3", ["-m", "venv", "--clear", folder]) &&
    run(python, [...pip, "--no-deps", "--requirement", requirements]);
  if (installed) writeFileSync(stamp, wanted);
  return installed;
}

/** Runs one of the virtualenv's tools on the Python package. */
export function runPython(tool, ...args) {
  return run(python, ["-m", tool, ...args], { cwd: join(root, "libs/python") });
}
