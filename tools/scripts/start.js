import { join } from "node:path";
import { build, install, root } from "./steps.js";

if (!(install() && build("dist"))) process.exit(1);

// In this process, so that Ctrl-C and the exit code are the command's own.
const command = join(root, "apps/cli/bin/scorecast.js");
process.argv.splice(1, 1, command, "run", "examples/quickstart/eval.yaml", "--serve");
await import("../../apps/cli/bin/scorecast.js");
