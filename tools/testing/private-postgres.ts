import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./free-port.ts";

const debian = "/usr/lib/postgresql";
const debianFolders = existsSync(debian)
  ? readdirSync(debian).map((major) => join(debian, major, "bin"))
  : [];

/** The folder of Postgres's server programs, if they are installed. */
export const postgresPrograms = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...debianFolders,
].find((folder) => existsSync(join(folder, "pg_ctl")));

export const pgbouncer = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "pgbouncer"))
  .find(existsSync);

/** A Postgres server of the caller's own, which it may crash. `tls`: with a self-signed certificate. */
export async function startPrivatePostgres({ tls = false } = {}) {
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
  const settings = [
    "--log=log",
    "-o",
    `-h 127.0.0.1 -p ${port} -k ${folder} -c fsync=off -c ssl=${tls}`,
  ];
  await run(
    "initdb",
    "--username=postgres",
    "--auth=trust",
    "--encoding=UTF8",
    "--no-locale",
    "--no-sync",
  );
  if (tls) {
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout data/server.key -out data/server.crt";
    await promisify(execFile)("openssl", request.split(" "), { cwd: folder, ...owner });
  }
  await run("pg_ctl", "start", ...settings);
  let pooler: ChildProcess | undefined;

  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    /** With no clean shutdown, so it comes back through crash recovery. */
    restart: () => run("pg_ctl", "restart", "--mode=immediate", ...settings),
    certificate: join(folder, "data/server.crt"),
    /** Puts PgBouncer in front of it. Answers with a function from a pool mode to an address. */
    async startPooler() {
      const poolerPort = await freePort();
      const pools = ["session", "transaction", "statement"].map(
        (mode) =>
          `${mode} = host=127.0.0.1 port=${port} dbname=postgres user=postgres pool_mode=${mode}`,
      );
      const listening = `listen_addr = 127.0.0.1\nlisten_port = ${poolerPort}\nunix_socket_dir =`;
      const ini = ["[databases]", ...pools, "[pgbouncer]", listening, "auth_type = any", ""];
      writeFileSync(join(folder, "pooler.ini"), ini.join("\n"));
      const child = spawn(pgbouncer ?? "", ["pooler.ini"], { cwd: folder, ...owner });
      pooler = child;
      await new Promise((resolve, reject) => {
        child.stderr.on("data", (text) => `${text}`.includes("process up") && resolve(null));
        child.once("exit", (code) => reject(new Error(`PgBouncer ended with code ${code}.`)));
      });
      return (mode: string) => `postgres://postgres@127.0.0.1:${poolerPort}/${mode}`;
    },
    async stop() {
      pooler?.kill("SIGKILL");
      await run("pg_ctl", "stop", "--mode=immediate");
      rmSync(folder, { recursive: true });
    },
  };
}
