import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { afterAll, beforeAll } from "vitest";
import type { Api } from "../support/api.ts";
import { type CliOptions, type CliResult, checkout, runCli, startCli } from "../support/cli.ts";
import { createInstallation } from "../support/installation.ts";
import { tempFolder } from "../support/temp-folder.ts";

type Env = NonNullable<CliOptions["env"]>;

/** Adds what `--json` printed, which fails with the command's own words if it printed nothing. */
export function withJson(result: CliResult) {
  return Object.defineProperty(result, "json", {
    get() {
      if (!result.stdout) throw new Error(`Exit ${result.code}: ${result.stderr}`);
      return JSON.parse(result.stdout);
    },
  });
}

/** A user's folder, whose commands use the embedded database. */
export function embeddedProject(env: Env = {}) {
  const folder = tempFolder();
  afterAll(folder.remove);
  const cwd = folder.path;
  const read = (path: string) => readFile(resolve(cwd, path), "utf8");
  const using = (more: Partial<CliOptions>) => ({
    cli: async (...args: string[]) =>
      withJson(await runCli(args, { cwd, ...more, env: { ...env, ...more.env } })),
  });
  return {
    dir: cwd,
    write: folder.write,
    read,
    readLines: async (path: string) =>
      (await read(path))
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ...using({}),
    with: using,
    start: (...args: string[]) => startCli(args, { cwd, env }),
    /** For a library that starts the command itself. */
    command: (...args: string[]) => ({
      command: process.execPath,
      args: [join(checkout, "apps/cli/bin/scorecast.js"), ...args],
      cwd,
      env,
    }),
  };
}

/** The same, with one `scorecast serve` for the whole test file, so that commands start quickly. */
export function servedProject(serverEnv?: Env) {
  const env: Env = {};
  let api: Api;
  beforeAll(async () => {
    const installation = await createInstallation(undefined, serverEnv);
    ({ api } = await installation.serve());
    Object.assign(env, { SCORECAST_URL: api.url, SCORECAST_API_KEY: api.key });
    return installation.close;
  });
  return {
    ...embeddedProject(env),
    async registered(kind: string, ref: string): Promise<boolean> {
      const query = `query($ref: String!) { registryVersion(kind: ${kind}, ref: $ref) { id } }`;
      return (await api.query(query, { ref })).registryVersion !== null;
    },
  };
}
