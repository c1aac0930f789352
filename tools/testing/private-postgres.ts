import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const debian = "/usr/lib/postgresql";
const debianFolders = existsSync(debian)
  ? readdirSync(debian).map((major) => join(debian, major, "bin"))
  : [];

/** The folder of Postgres's server programs, if they are installed. */
export const postgresPrograms = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...debianFolders,
].find((folder) => existsSync(join(folder, "pg_ctl")));

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A Postgres server of the caller's own, which it may crash. */
export async function startPrivatePostgres() {
  const folder = mkdtempSync(join(tmpdir(), "scorecast-postgres-"));
  // Postgres refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  const owner = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);

  const port = await freePort();
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(postgresPrograms ?? "", program), ["-D", "data", ...args], {
      cwd: folder,
      ...owner,
    });
  const settings = ["--log=log", "-o", `-h 127.0.0.1 -p ${port} -k ${folder} -c fsync=off`];
  await run(
    "initdb",
    "--username=postgres",
    "--auth=trust",
    "--encoding=UTF8",
    "--no-locale",
    "--no-sync",
  );
  await run("pg_ctl", "start", ...settings);

  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    /** With no clean shutdown, so it comes back through crash recovery. */
    restart: () => run("pg_ctl", "restart", "--mode=immediate", ...settings),
    async stop() {
      await run("pg_ctl", "stop", "--mode=immediate");
      rmSync(folder, { recursive: true });
    },
  };
}
