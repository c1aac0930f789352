import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

// Next reads its telemetry switch from the environment alone, and npm scripts cannot set one portably.
const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
const { status } = spawnSync(process.execPath, [next, "build"], {
  cwd: import.meta.dirname,
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  stdio: "inherit",
});
process.exit(status ?? 1);
