import { build, install, run } from "./steps.js";

const vitest = ["run", "--config", "e2e/models/vitest.config.ts", ...process.argv.slice(2)];
process.exitCode = install() && build("dist") && run("vitest", vitest) ? 0 : 1;
