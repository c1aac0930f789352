// What the npm scripts share. It runs before anything is installed, so it imports only Node.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "../..");

// npm passes on how it was called itself, which would send a nested install elsewhere.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(global|prefix|location)/i.test(name),
);
const env = {
  ...Object.fromEntries(inherited),
  PATH: join(root, "node_modules/.bin") + delimiter + process.env.PATH,
  NX_DAEMON: "false",
  NX_NO_CLOUD: "true",
  NX_TUI: "false",
  // Nx would otherwise hand the variables of any .env file to the build.
  NX_LOAD_DOT_ENV_FILES: "false",
};

/** Runs a command in the checkout, and says whether it succeeded. Piped output shows only if not. */
export function run(command, args, options = {}) {
  const { status, error, output } = spawnSync(command, args, {
    cwd: root,
    env,
    stdio: "inherit",
    ...options,
  });
  if (error) console.error(`Cannot run ${command}: ${error.message}`);
  if (status !== 0) for (const text of output ?? []) process.stderr.write(text ?? "");
  return status === 0;
}

// Standard output is kept for the results of the command that follows.
const toStderr = { stdio: ["ignore", 2, 2] };

/** Installs, unless what is installed came from this lock file. */
export function install() {
  const stamp = join(root, "node_modules/.installed-from");
  const lock = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return true;
  console.error("Installing dependencies…");
  const verb = existsSync(join(root, "node_modules")) ? ["install", "--no-save"] : ["ci"];
  if (!run("npm", [...verb, "--include=dev", "--ignore-scripts"], toStderr)) return false;
  writeFileSync(stamp, lock);
  return true;
}

/** Nx shares its cache between clones, so CI does not trust it. */
export function nx(...args) {
  const flags = ["--output-style=static", ...(process.env.CI ? ["--skip-nx-cache"] : [])];
  return run("nx", [...new Set([...args, ...flags])], {
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: 2 ** 26,
  });
}

/** The target `dist` is the command, its web app and the client. `package` adds the licences. */
export function build(target = "package", ...flags) {
  console.error("Building what has changed…");
  return nx("run", `scorecast:${target}`, ...flags);
}
