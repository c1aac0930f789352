import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { type DatabaseKind, embeddedDatabase } from "../../tools/testing/databases.ts";
import { apiOf } from "./api.ts";
import { type CliOptions, type CliProcess, startCli } from "./cli.ts";
import { tempFolder } from "./temp-folder.ts";

type Env = CliOptions["env"];

/**
 * A working folder and a fresh database, on which to start commands, servers and workers as
 * processes. On a Postgres server the mode is shared. `close` stops them all and removes both.
 */
export async function createInstallation(
  database: DatabaseKind = embeddedDatabase,
  settings: Env = {},
) {
  const folder = tempFolder();
  const server = database.name === "server" ? await database.open() : undefined;
  const adminKey = randomBytes(24).toString("base64url");
  const env = {
    SCORECAST_DATA_DIR: join(folder.path, ".scorecast"),
    SCORECAST_DATABASE_URL: server?.connection.connectionString,
    SCORECAST_ADMIN_KEY: adminKey,
    SCORECAST_SECRET_KEY: randomBytes(32).toString("base64"),
    SCORECAST_ALLOW_HOSTS: "127.0.0.1",
    ...settings,
  };
  const started: CliProcess[] = [];

  function start(args: string[], more?: Env): CliProcess {
    const command = startCli(args, { cwd: folder.path, env: { ...env, ...more } });
    started.push(command);
    return command;
  }

  return {
    folder,
    env,
    adminKey,
    start,
    run: (args: string[], more?: Env) => start(args, more).exited,
    /** `scorecast serve`, on a free port unless `args` name one, with an API on the admin key. */
    async serve(args: string[] = [], more?: Env) {
      const command = start(["serve", "--port", "0", ...args], more);
      // Lines of the log, which are JSON, come before it is ready.
      const [, url = ""] = await command.waitFor(/^(?!\{).*?(http:\/\/[\w.]+:\d+)\D/m);
      return { ...command, url, api: apiOf(url, env.SCORECAST_ADMIN_KEY) };
    },
    async worker(args: string[] = [], more?: Env) {
      const command = start(["worker", ...args], { SCORECAST_LOG_LEVEL: "info", ...more });
      await command.waitFor(/Worker started/);
      return command;
    },
    async close() {
      await Promise.all(started.map((command) => command.stop()));
      await server?.drop();
      folder.remove();
    },
  };
}
