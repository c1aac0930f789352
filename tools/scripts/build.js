import { build, install } from "./steps.js";

process.exitCode = install() && build() ? 0 : 1;
