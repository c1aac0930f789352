import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasPython, installPython, runPython } from "./python.js";
import { build, install, nx, run } from "./steps.js";
import { tally } from "./tally.js";

if (!install()) {
  console.log(tally(undefined, 0).line);
  process.exit(1);
}

const checks = {
  build,
  // Without Python, the tests that need it say so themselves.
  python: () => !hasPython() || installPython(),
  ruff: () =>
    !hasPython() || (runPython("ruff", "check") && runPython("ruff", "format", "--check")),
  mypy: () => !hasPython() || runPython("mypy"),
  lint: () => run("biome", ["check", "--error-on-warnings", "."]),
  folders: () => run("node", ["tools/scripts/check-folders.js"]),
  types: () => nx("run-many", "--target=typecheck"),
  schema: () => run("tsx", ["tools/schema/check.ts"]),
};
const failedChecks = Object.keys(checks).filter((name) => !checks[name]());

const folder = mkdtempSync(join(tmpdir(), "scorecast-report-"));
const file = join(folder, "vitest.json");
const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
const success = run("vitest", ["run", ...reporters, ...process.argv.slice(2)]);
// The report's own `success` overlooks errors that were thrown outside any test.
const report = existsSync(file)
  ? { ...JSON.parse(readFileSync(file, "utf8")), success }
  : undefined;

// Arguments choose among vitest's files.
const junit = join(folder, "pytest.xml");
const pytest =
  hasPython() && process.argv.length === 2
    ? {
        success: runPython("pytest", "-q", `--junit-xml=${junit}`),
        xml: existsSync(junit) ? readFileSync(junit, "utf8") : "",
      }
    : undefined;
rmSync(folder, { recursive: true });
if (!hasPython()) console.warn("Skipped: the tests of libs/python need Python 3.11 or later.");

const { failed, line } = tally(report, failedChecks.length, pytest);
if (failedChecks.length > 0) console.log(`Failed checks: ${failedChecks.join(", ")}`);
console.log(line);
process.exitCode = failed === 0 ? 0 : 1;
