import { execFile, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { lacks } from "../../tools/testing/needs.ts";
import { embeddedProject, withJson } from "./project.ts";

const project = embeddedProject();
const stack = /\n\s+at |"stack"/;

test("commands wait for a suspended owner and say so, and go on when it is killed", async () => {
  const owner = project.start("serve", "--port", "0");
  await owner.waitFor(/http:/);
  owner.signal("SIGSTOP");
  const dataDir = join(project.dir, ".scorecast");
  // As if it had been suspended long ago.
  for (const name of readdirSync(dataDir))
    if (name.startsWith("lock.")) utimesSync(join(dataDir, name), 1, 1);

  const waiting = project.start("list", "--json");
  await waiting.waitFor(new RegExp(`process ${owner.pid}.*suspended`));
  owner.signal("SIGKILL");
  expect(withJson(await waiting.exited)).toMatchObject({ code: 0 });
});

test("commands that had just joined an owner that is killed all succeed", async () => {
  const tmp = join(project.dir, "t");
  mkdirSync(tmp);
  const owner = project.start("serve", "--port", "0");
  await owner.waitFor(/http:/);
  const commands = [1, 2, 3].map(() =>
    project.with({ env: { TMPDIR: tmp } }).cli("list", "--json"),
  );
  // A guest links to the owner's socket when it is let in, and then starts to use it.
  const joined = () =>
    readdirSync(tmp).some((name) => readdirSync(join(tmp, name)).includes(".s.PGSQL.5432"));
  await vi.waitUntil(joined, { timeout: 60_000, interval: 5 });
  owner.signal("SIGKILL");
  for (const { code, stderr } of await Promise.all(commands)) {
    expect(stderr).not.toMatch(stack);
    expect(code).toBe(0);
  }
});

test.skipIf(lacks("bubblewrap", spawnSync("bwrap", ["--version"]).status === 0))(
  "a full disk is named, and what was stored opens once there is room",
  async () => {
    const row = () => ({
      task: randomBytes(60_000).toString("base64"),
      expected: "a",
      output: "a",
    });
    const rows = (length) => Array.from({ length }, () => JSON.stringify(row())).join("\n");
    project.write({ "small.jsonl": rows(2), "large.jsonl": rows(200), "disk/.keep": "" });
    const { command, args } = project.command();
    const script = `
      scorecast() { "$NODE" "$BIN" "$@" 2>&1; echo "exit $?"; }
      scorecast run small.jsonl --name first > /dev/null
      cat /dev/zero > disk/filler 2> /dev/null
      scorecast list; echo ---
      truncate -s -4M disk/filler
      scorecast run large.jsonl; echo ---
      rm disk/filler
      scorecast list`;
    const smallDisk = ["--size", "200000000", "--tmpfs", join(project.dir, "disk")];
    const { stdout } = await promisify(execFile)(
      "bwrap",
      [
        "--die-with-parent",
        "--unshare-pid",
        "--dev-bind",
        "/",
        "/",
        ...smallDisk,
        "sh",
        "-c",
        script,
      ],
      {
        cwd: project.dir,
        env: {
          PATH: process.env.PATH,
          NODE: command,
          BIN: args[0],
          SCORECAST_DATA_DIR: "disk/data",
        },
      },
    );
    const [atStart, midway, afterwards] = stdout.split("---");
    expect(stdout).not.toMatch(stack);
    expect(atStart).toMatch(/disk is full.*exit 2/s);
    expect(midway).toMatch(/(disk is full|No space left).*exit 3/s);
    expect(afterwards).toMatch(/first.*exit 0/s);
  },
  // Four commands, one after another.
  300_000,
);
