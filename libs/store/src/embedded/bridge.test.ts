import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { embeddedDatabase } from "../../../../tools/testing/databases.ts";
import { startBridge } from "./bridge.ts";
import { upkeep } from "./upkeep.ts";
import { message, messageReader, opening } from "./wire.ts";

let database;
let pool;
beforeAll(async () => {
  database = await embeddedDatabase.open();
  pool = new pg.Pool({ ...database.connection, max: 8 });
});
afterAll(async () => {
  await pool.end();
  await database.drop();
});

async function connect() {
  const client = new pg.Client(database.connection).on("error", () => {});
  await client.connect();
  return client;
}
const one = async (text, values) => (await pool.query(text, values)).rows[0];

test("messages come out whole however the stream is cut", () => {
  const messages = [
    Buffer.from([0, 0, 0, 8, 0, 3, 0, 0]),
    message("Q", "select 1\0"),
    message("S"),
  ];
  const stream = Buffer.concat(messages);
  for (let size = 1; size <= stream.length; size++) {
    const seen = [];
    const read = messageReader((bytes) => seen.push(bytes));
    for (let at = 0; at < stream.length; at += size) read(stream.subarray(at, at + size));
    expect(seen).toEqual(messages);
  }
});

test("connections get their own answers, errors and transactions", async () => {
  await pool.query("create table kept (n int)");
  await Promise.all(
    Array.from({ length: 600 }, async (_, n) => {
      if (n % 4 === 0) return expect(await one("select $1::int as n", [n])).toEqual({ n });
      if (n % 4 === 1) return expect(one("select $1::int", [`x${n}`])).rejects.toThrow(`"x${n}"`);
      const client = await pool.connect();
      await client.query("begin");
      await client.query("insert into kept values ($1)", [n]);
      await client.query(n % 4 === 2 ? "commit" : "rollback");
      client.release();
    }),
  );
  const { rows } = await pool.query("select n % 4 as kind, count(*)::int from kept group by 1");
  expect(rows).toEqual([{ kind: 2, count: 150 }]);
});

test.each(["select 1", "select 1 / 0"])(
  "a connection lost after `%s` is rolled back",
  async (last) => {
    const client = await connect();
    await client.query("begin; create table lost (n int)");
    await client.query(last).catch(() => {});
    client.connection.stream.destroy();
    expect(await one("select to_regclass('lost') as name")).toEqual({ name: null });
  },
);

test("each listener hears what is committed, once, whoever else stops listening", async () => {
  const [first, second, leaver] = await Promise.all([connect(), connect(), connect()]);
  const heard = [first, second, leaver].map((client) => {
    const payloads = [];
    client.on("notification", ({ payload }) => payloads.push(payload));
    return payloads;
  });
  for (const client of [first, second, leaver]) await client.query("listen news");
  await leaver.query("UNLISTEN news");
  await pool.query("begin; notify news, 'undone'; rollback");
  await Promise.all([
    once(second, "notification"),
    pool.query("select pg_notify('news', $1)", ["a"]),
  ]);
  await first.query("notify news, 'b'");
  for (const client of [first, second, leaver])
    await client.query("select").then(() => client.end());
  expect(heard).toEqual([["a", "b"], ["a", "b"], []]);
});

test("a message of 32 MiB passes both ways", async () => {
  const text = "é0123456789abcd".repeat(2 ** 21);
  expect((await one("select $1::text as text", [text])).text === text).toBe(true);
});

test("upkeep vacuums dead rows and checkpoints a long log", async () => {
  await pool.query("create table churn (pad text); alter table churn alter pad set storage plain");
  await pool.query("insert into churn select repeat('x', 7000) from generate_series(1, 10000)");
  await pool.query("delete from churn");
  const state = () =>
    one(`select pg_relation_size('churn')::int as table, (pg_current_wal_insert_lsn() - redo_lsn)::int as log
         from pg_control_checkpoint()`);
  await upkeep(database.connection);
  const after = await state();
  expect(after.table).toBe(0);
  expect(after.log).toBeLessThan(2 ** 20);
});

test("a connection that sits in its transaction while others wait loses its turn", async () => {
  const host = mkdtempSync(join(tmpdir(), "scorecast-"));
  const requests = [];
  const session = (request) => {
    requests.push(opening(request));
    return message("Z", opening(request) === "begin\0" ? "T" : "I");
  };
  const stop = await startBridge(session, join(host, ".s.PGSQL.5432"), 50);
  const [stuck, other] = [1, 2].map(() =>
    new pg.Client({ ...database.connection, host }).on("error", () => {}),
  );
  await Promise.all([stuck.connect(), other.connect()]);
  await stuck.query("begin");
  await other.query("select");
  expect(requests).toEqual(
    ["begin", "rollback", "select"].map((text) => expect.stringContaining(text)),
  );
  stop();
  rmSync(host, { recursive: true });
});
