import pg from "pg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacks } from "../../../../tools/testing/needs.ts";
import {
  pgbouncer,
  postgresPrograms,
  startPrivatePostgres,
} from "../../../../tools/testing/private-postgres.ts";
import { findWorkspace } from "../access/workspaces.ts";
import { openDatabase } from "../open-database.ts";
import { notify } from "./notifications.ts";

describe.skipIf(lacks("Postgres's server programs", postgresPrograms))("on a server", () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPrivatePostgres({ tls: true });
    await sql("postgres", "create role app login", "create role other login");
  });
  afterAll(() => postgres.stop());

  const address = (database, role = "app", query = "") =>
    `postgres://${role}@${new URL(postgres.url).host}/${database}?${query}`;

  async function sql(database, ...statements) {
    const admin = new pg.Client(address(database, "postgres"));
    await admin.connect();
    for (const statement of statements) await admin.query(statement);
    await admin.end();
  }

  /** Opens it, and uses an entity, the queue and notifications. */
  async function use(connectionString) {
    const db = await openDatabase({ connectionString });
    try {
      expect(await findWorkspace(db, "default")).toMatchObject({ id: "default" });
      await db.query("select graphile_worker.add_job('test')");
      expect(await db.query("select from graphile_worker.jobs")).not.toEqual([]);
      const heard = new Promise((resolve) => db.notifications.on("test", resolve));
      await notify(db, "test", "hello");
      expect(await heard).toBe("hello");
    } finally {
      await db.close();
    }
  }

  /** It is refused for the reason, and works once the statements in the message have been run. */
  async function followRemedy(database, role, reason) {
    const { message } = await use(address(database, role)).catch((error) => error);
    expect(message).toMatch(reason);
    await sql(database, ...message.match(/(grant|alter role|create schema) [^;:]+;/g));
    await use(address(database, role));
  }

  test("missing CREATE, and then a role that does not own the tables", async () => {
    await sql("postgres", "create database plain");
    await followRemedy("plain", "app", /role app lacks CREATE/);
    await sql("postgres", "revoke create on database plain from app");
    await use(address("plain"));
    await followRemedy("plain", "other", /role other does not own/);
  });

  test("the tables live in the schema that search_path names, and are never made twice", async () => {
    await sql(
      "postgres",
      "create database pathed owner app",
      "alter role app in database pathed set search_path = scorecast",
    );
    await followRemedy("pathed", "app", /search_path names no schema/);
    await sql(
      "pathed",
      "select from scorecast.scorecards",
      "create schema first authorization app",
    );
    await use(address("pathed", "app", "options=-c search_path=first,scorecast"));
    await sql(
      "pathed",
      "drop schema first restrict",
      "alter role app in database pathed reset all",
    );
    await followRemedy("pathed", "app", /in the schema scorecast, which is not on the search_path/);
    await sql("postgres", "alter role app reset all");
  });

  test.each(["LATIN1", "SQL_ASCII"])("the encoding %s is refused", async (encoding) => {
    const name = encoding.toLowerCase();
    await sql(
      "postgres",
      `create database ${name} owner app encoding '${encoding}' template template0`,
    );
    await expect(use(address(name))).rejects.toThrow(`encoding is ${encoding}`);
  });

  test("a read-only database is refused", async () => {
    const readOnly = address("postgres", "postgres", "options=-c default_transaction_read_only=on");
    await expect(use(readOnly)).rejects.toThrow("read-only");
  });

  test("a private certificate is refused until its authority is named", async () => {
    const secure = (query) => address("postgres", "postgres", query);
    const authority = `sslrootcert=${postgres.certificate}`;
    await expect(use(secure("sslmode=require"))).rejects.toThrow(/sslrootcert=.*no-verify/);
    await use(secure("sslmode=no-verify"));
    await use(secure(`sslmode=require&${authority}`));
    const byName = secure(`sslmode=require&${authority}`).replace("127.0.0.1", "localhost");
    await expect(use(byName)).rejects.toThrow("uselibpqcompat=true&sslmode=verify-ca");
    await use(`${byName}&uselibpqcompat=true&sslmode=verify-ca`);
  });

  test.skipIf(lacks("pgbouncer", pgbouncer))("a pooler must be in session mode", async () => {
    const pooler = await postgres.startPooler();
    await use(pooler("session"));
    for (const mode of ["transaction", "statement"])
      await expect(use(pooler(mode))).rejects.toThrow("pooler in transaction mode");
  });
});
