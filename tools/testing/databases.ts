import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { openEmbedded } from "../../libs/store/src/embedded/open-embedded.ts";
import { openDatabase } from "../../libs/store/src/open-database.ts";
import { databaseTemplate, schemaHash } from "../build/database-template.ts";
import { lacks } from "./needs.ts";

export interface TestDatabase {
  connection: pg.PoolConfig;
  drop(): Promise<void>;
}

export interface DatabaseKind {
  name: "embedded" | "server";
  skip: boolean;
  /** A fresh database, already migrated. */
  open(): Promise<TestDatabase>;
}

const serverUrl = process.env.SCORECAST_TEST_DATABASE_URL ?? "";

export const embeddedDatabase: DatabaseKind = {
  name: "embedded",
  skip: false,
  async open() {
    const dataDir = await mkdtemp(join(tmpdir(), "scorecast-test-"));
    const { connection, close } = await openEmbedded(dataDir, {
      template: await databaseTemplate(),
    });
    return { connection, drop: () => close().then(() => rm(dataDir, { recursive: true })) };
  },
};

/** Its `connection` is `{ connectionString }`, which also serves as SCORECAST_DATABASE_URL. */
export const serverDatabase: DatabaseKind = {
  name: "server",
  get skip() {
    return lacks("a Postgres server (SCORECAST_TEST_DATABASE_URL)", serverUrl);
  },
  async open() {
    const name = `scorecast_test_${randomBytes(8).toString("hex")}`;
    await onServer(async (admin) => {
      await admin.query(`create database ${name} template ${await serverTemplate(admin)}`);
    });
    return {
      connection: connectionTo(name),
      drop: () => onServer((admin) => admin.query(`drop database ${name} with (force)`)),
    };
  },
};

/** `describe.each(databases)("on $name", ({ skip, open }) => { describe.skipIf(skip)(…) })` */
export const databases = [embeddedDatabase, serverDatabase];

function connectionTo(database: string): pg.PoolConfig {
  const url = new URL(serverUrl);
  url.pathname = database;
  return { connectionString: url.href };
}

async function onServer(work: (admin: pg.Client) => Promise<unknown>): Promise<void> {
  const admin = new pg.Client(serverUrl);
  await admin.connect();
  await work(admin).finally(() => admin.end());
}

async function serverTemplate(admin: pg.Client): Promise<string> {
  const name = `scorecast_template_${await schemaHash()}`;
  // Held until `admin` disconnects, so that test files take turns.
  await admin.query("select pg_advisory_lock(hashtext($1))", [name]);
  const found = await admin.query("select from pg_database where datname = $1", [name]);
  if (found.rowCount) return name;
  const draft = `${name}_draft`;
  await admin.query(`drop database if exists ${draft} with (force)`);
  await admin.query(`create database ${draft}`);
  await (await openDatabase(connectionTo(draft))).close();
  await admin.query(`alter database ${draft} rename to ${name}`);
  return name;
}
