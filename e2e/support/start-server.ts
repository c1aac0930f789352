import { randomBytes } from "node:crypto";
import { readSettings, startScorecast } from "@scorecast/server";
import { databaseTemplate } from "../../tools/build/database-template.ts";
import { type DatabaseKind, embeddedDatabase } from "../../tools/testing/databases.ts";
import { apiOf } from "./api.ts";
import { tempFolder } from "./temp-folder.ts";

/** A shared server with a worker, from source and in this process, on a new database. */
export async function startServer(
  env: Record<string, string> = {},
  web: Record<string, string> = {},
  database: DatabaseKind = embeddedDatabase,
) {
  const postgres = database.name === "server" ? await database.open() : undefined;
  const onPostgres = postgres && {
    SCORECAST_DATABASE_URL: postgres.connection.connectionString,
    SCORECAST_SECRET_KEY: randomBytes(32).toString("base64"),
  };
  const folder = tempFolder();
  const webDir = tempFolder(web);
  const settings = {
    ...readSettings(
      { SCORECAST_DATA_DIR: folder.path, SCORECAST_LOG_LEVEL: "error", ...onPostgres, ...env },
      { shared: true },
    ),
    databaseTemplate: await databaseTemplate(),
    webDir: webDir.path,
  };
  const http = { host: "127.0.0.1", port: 0, serving: true };
  const scorecast = await startScorecast(settings, { http, worker: { slots: 4 }, notice() {} });
  const api = apiOf(scorecast.url, scorecast.adminKey);
  return {
    ...scorecast,
    settings,
    api,
    /** An API on a new key. */
    async newKey(role = "MEMBER", workspace?: string) {
      const { keyCreate } = await api.query(
        `mutation ($role: WorkspaceRole!, $workspace: String) {
           keyCreate(name: "test", role: $role, workspace: $workspace) { ... on KeyCreated { secret key { id } } }
         }`,
        { role, workspace },
      );
      const revoke = () =>
        api.query("mutation ($id: ID!) { keyRevoke(id: $id) { __typename } }", keyCreate.key);
      return { ...apiOf(scorecast.url, keyCreate.secret), revoke };
    },
    async close() {
      await scorecast.close();
      await postgres?.drop();
      folder.remove();
      webDir.remove();
    },
  };
}
