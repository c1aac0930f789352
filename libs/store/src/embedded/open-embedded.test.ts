import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import pg from "pg";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { databaseTemplate } from "../../../../tools/build/database-template.ts";
import { postgresMajor } from "./data-folder.ts";
import { openEmbedded } from "./open-embedded.ts";

const root = mkdtempSync(join(tmpdir(), "scorecast-test-"));
let template;
beforeAll(async () => {
  template = await databaseTemplate();
});
afterAll(() => rmSync(root, { recursive: true }));

async function query({ connection }, text) {
  const client = new pg.Client(connection).on("error", () => {});
  await client.connect();
  return client
    .query(text)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

test("of commands that start at once, one owns the database and stays until the rest have left", async () => {
  const dataDir = join(root, "a folder whose path is far too long for a socket ".repeat(3));
  const onWaiting = vi.fn();
  const whileAlone = vi.fn((connection) => query({ connection }, "create table seen (n int)"));
  const all = await Promise.all(
    [1, 2, 3, 4].map(() => openEmbedded(dataDir, { template, onWaiting, whileAlone })),
  );
  const guests = all.filter(({ owner }) => !owner);
  expect(guests).toHaveLength(3);
  expect(whileAlone).toHaveBeenCalledOnce();
  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
  expect(statSync(all[0].connection.host).mode & 0o777).toBe(0o700);
  expect(readFileSync(join(dataDir, ".gitignore"), "utf8")).toBe("*\n");

  const closed = vi.fn();
  const closing = all
    .find(({ owner }) => owner)
    .close()
    .then(closed);
  for (const guest of guests) {
    await query(guest, "insert into seen values (1)");
    expect(closed).not.toHaveBeenCalled();
    await guest.close();
  }
  expect(onWaiting).toHaveBeenCalledWith(3);
  // This one arrives while the owner is shutting down.
  const next = await openEmbedded(dataDir);
  expect(await query(next, "select count(*)::int from seen")).toEqual([{ count: 3 }]);
  await next.close();
  await closing;
  expect(all.filter(({ connection }) => existsSync(connection.host))).toEqual([]);
});

test("after kill -9 of the owner a guest takes over, with every commit and nothing uncommitted", async () => {
  const dataDir = join(root, "killed");
  const script = `
    import pg from "pg";
    import { openEmbedded } from ${JSON.stringify(join(import.meta.dirname, "open-embedded.ts"))};
    const { connection } = await openEmbedded(process.argv[1], { template: process.argv[2] });
    const pool = new pg.Pool(connection);
    await pool.query("create table pairs (n int)");
    console.log(connection.host);
    const client = await pool.connect();
    for (let n = 1; ; n++) {
      for (const text of ["begin", "insert into pairs values (" + n + ")", "insert into pairs values (" + n + ")", "commit"])
        await client.query(text);
      console.log(n);
    }`;
  const child = spawn(
    process.execPath,
    ["--import=tsx", "--input-type=module", "-e", script, dataDir, template],
    {
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const lines = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  let guest;
  try {
    await vi.waitUntil(() => lines.length > 100, 60_000);
    guest = await openEmbedded(dataDir);
    expect(guest.owner).toBe(false);
  } finally {
    child.kill("SIGKILL");
  }
  await once(child, "close");
  const counts = await vi.waitFor(
    () => query(guest, "select count(*)::int from pairs group by n"),
    60_000,
  );
  expect(guest.owner).toBe(true);
  expect(counts.length).toBeGreaterThanOrEqual(Number(lines.at(-1)));
  expect(counts.filter(({ count }) => count !== 2)).toEqual([]);
  await guest.close();
  rmSync(lines[0], { recursive: true });
});

test("a database that cannot write its log stops and says so, and opens again with its commits", async () => {
  const dataDir = join(root, "panic");
  const onLost = vi.fn();
  const embedded = await openEmbedded(dataDir, { template, onLost });
  await query(embedded, "create table kept as select 1 as n");
  const log = join(dataDir, "postgres/pg_wal");
  renameSync(log, `${log}.away`);
  const pastOneSegment = "select pg_logical_emit_message(true, '', repeat('x', 20000000))";
  await expect(query(embedded, pastOneSegment)).rejects.toThrow();
  await vi.waitUntil(() => onLost.mock.calls.length > 0, 30_000);
  expect(onLost.mock.calls[0][0].message).toMatch(/stopped \(could not .*disk has room/);
  await embedded.close();

  renameSync(`${log}.away`, log);
  const again = await openEmbedded(dataDir);
  expect(await query(again, "select n from kept")).toEqual([{ n: 1 }]);
  await again.close();
});

test("a first start that was interrupted begins again, and a copy of a folder is its own database", async () => {
  const dataDir = join(root, "interrupted");
  mkdirSync(join(dataDir, "postgres"), { recursive: true });
  writeFileSync(join(dataDir, "postgres/PG_VERSION"), `${postgresMajor}\n`);
  writeFileSync(join(dataDir, "postgres.unfinished"), "");
  const embedded = await openEmbedded(dataDir, { template });
  const [{ version }] = await query(embedded, "select version()");
  expect(version).toMatch(`PostgreSQL ${postgresMajor}`);
  expect(existsSync(join(dataDir, "postgres.unfinished"))).toBe(false);

  cpSync(dataDir, join(root, "copy"), { recursive: true });
  const copy = await openEmbedded(join(root, "copy"));
  expect(copy.owner).toBe(true);
  await Promise.all([copy.close(), embedded.close()]);
});

test("an owner whose socket is out of sight, as in another container, is not taken for dead", async () => {
  const dataDir = join(root, "shared volume");
  const first = await openEmbedded(dataDir, { template });
  const claim = readFileSync(join(dataDir, "lock.1"));
  rmSync(join(first.connection.host, "lock"));
  await expect(openEmbedded(dataDir)).rejects.toThrow(/in use by a process that cannot be reached/);
  await first.close();

  // As after a reboot: the claim was never withdrawn, and nothing renews it.
  writeFileSync(join(dataDir, "lock.1"), claim);
  utimesSync(join(dataDir, "lock.1"), 0, 0);
  const second = await openEmbedded(dataDir);
  expect(second.owner).toBe(true);
  await second.close();
});

test.each([
  ["17", /Postgres 17.*scorecast export/],
  [postgresMajor, /did not start.*restore the folder/],
])(
  "a folder that says %s and cannot be opened is explained and left alone",
  async (major, message) => {
    const version = join(root, major, "postgres/PG_VERSION");
    mkdirSync(join(version, ".."), { recursive: true });
    writeFileSync(version, `${major}\n`);
    await expect(openEmbedded(join(root, major), { template })).rejects.toThrow(message);
    expect(readFileSync(version, "utf8")).toBe(`${major}\n`);
  },
);

test("a file in the place of the data folder is explained", async () => {
  writeFileSync(join(root, "file"), "");
  await expect(openEmbedded(join(root, "file"))).rejects.toThrow(/SCORECAST_DATA_DIR/);
});
