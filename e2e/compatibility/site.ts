import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openEmbedded } from "@scorecast/store";
import pg from "pg";
import { databaseTemplate } from "../../tools/build/database-template.ts";
import { type ModelCall, startModelServer, verdictFor } from "../../tools/model-server/index.ts";
import { type DatabaseKind, serverDatabase } from "../../tools/testing/databases.ts";
import { type Api, apiOf } from "../support/api.ts";
import { runCli } from "../support/cli.ts";
import { startServer } from "../support/start-server.ts";
import { tempFolder } from "../support/temp-folder.ts";

export const releasesFolder = join(import.meta.dirname, "fixtures");

// Released dumps were written under these, so they can never change.
export const storedKey = "not-a-real-admin-key";
const providerKey = "not-a-real-provider-key";
const secretKey = Buffer.alloc(32).toString("base64");

export type Site = Awaited<ReturnType<typeof startSite>>;

export async function setSecret(api: Api, name: string, value: string): Promise<void> {
  const { secretSet } = await api.query(
    `mutation ($name: String!, $value: String!) {
      secretSet(name: $name, value: $value) { ... on ScorecastProblem { message } }
    }`,
    { name, value },
  );
  if (secretSet.message) throw new Error(secretSet.message);
}

/** A harness always says 4, and a pairwise judge likes that. Other judges fail "3 + 4". */
function reply(call: ModelCall): string {
  const { prompt } = call;
  const first = /Answer A(.*)Answer B/s.exec(prompt)?.[1];
  if (first) return JSON.stringify({ reason: "So.", winner: first.includes("4") ? "A" : "B" });
  if (!prompt.includes("Reply with one JSON object")) return "4";
  return verdictFor(call, prompt.includes("3 + 4") ? 0.25 : 1);
}

/** A shared server, a scripted provider, and a working folder with a copy of `files`. */
export async function startSite(files: string, env: Record<string, string> = {}) {
  const provider = await startModelServer({
    apiKey: providerKey,
    reply,
  });
  const server = await startServer({
    SCORECAST_SECRET_KEY: secretKey,
    SCORECAST_ALLOW_HOSTS: "127.0.0.1",
    ...env,
  });
  await setSecret(server.api, "OPENAI_BASE_URL", provider.openaiBaseUrl);
  const folder = tempFolder();
  cpSync(files, folder.path, { recursive: true });

  const site = {
    api: server.api,
    folder: folder.path,
    cli: (...args: string[]) =>
      runCli(args, {
        cwd: folder.path,
        env: { SCORECAST_URL: server.url, SCORECAST_API_KEY: site.api.key },
      }),
    /** What an export leaves out: a key to act with, and the provider's. */
    async addKeys() {
      site.api = await server.newKey("ADMIN");
      await setSecret(site.api, "OPENAI_API_KEY", providerKey);
    },
    async close() {
      await Promise.all([server.close(), provider.close()]);
      folder.remove();
    },
  };
  return site;
}

export async function runSql(connection: pg.ClientConfig, sql: string): Promise<void> {
  const client = new pg.Client(connection);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** Puts a release's dump in place of all that the database holds. */
export function restore(release: string, connection: pg.ClientConfig): Promise<void> {
  const dump = readFileSync(join(release, "database.sql"), "utf8");
  return runSql(connection, `drop schema public, graphile_worker cascade; ${dump}`);
}

/** Today's code on a release's dump, which it migrates as it starts. */
export async function openDump(release: string, database: DatabaseKind): Promise<Site> {
  const dataDir = tempFolder();
  const postgres = database === serverDatabase ? await database.open() : undefined;
  if (postgres) await restore(release, postgres.connection);
  else {
    const embedded = await openEmbedded(dataDir.path, { template: await databaseTemplate() });
    await restore(release, embedded.connection).finally(embedded.close);
  }
  const site = await startSite(release, {
    SCORECAST_DATA_DIR: dataDir.path,
    SCORECAST_DATABASE_URL: postgres?.connection.connectionString ?? "",
  });
  const { close, api } = site;
  return Object.assign(site, {
    api: apiOf(api.url, storedKey),
    async close() {
      await close();
      await postgres?.drop();
      dataDir.remove();
    },
  });
}

/** Today's code on a new database, into which a release's export was imported. */
export async function openExport(release: string): Promise<Site> {
  const site = await startSite(release);
  await site.addKeys();
  const { code, stderr } = await site.cli("import", "workspace.gz");
  if (code === 0) return site;
  await site.close();
  throw new Error(stderr);
}
