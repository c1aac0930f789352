import { build, install, run } from "./steps.js";

process.exitCode =
  install() && build() && run("tsx", ["tools/bench/main.ts", ...process.argv.slice(2)]) ? 0 : 1;
