// npm runs this before it packs the package, which it also does to install from a git URL.
// It runs it after an install in the checkout too, where there is nothing to do.
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, install, root } from "./steps.js";

const {
  npm_command: command,
  npm_config_local_prefix: project,
  npm_config_ignore_scripts: ignore,
} = process.env;
const inCheckout = project !== undefined && realpathSync(project) === realpathSync(root);
const packing = command === "pack" || command === "publish" || !inCheckout;

// Some versions of npm run this when they pack, even with --ignore-scripts.
if (packing && ignore !== "true") {
  // A checkout's dist/, and so Nx's cache of it, keeps the chunks of earlier builds for a while.
  rmSync(join(root, "dist"), { recursive: true, force: true });
  process.exitCode = install() && build("package", "--skip-nx-cache") ? 0 : 1;
}
