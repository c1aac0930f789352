import { existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readlink, realpath, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { mountableCache, sandboxReaches } from "./sandbox-user.ts";

/** What a sandbox sees as its system. */
export interface SandboxRoot {
  /** Arguments for bubblewrap. */
  mounts: string[];
  env: Record<string, string>;
  /** An image's own working folder. */
  cwd?: string | undefined;
}

export const systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

const system = ["usr", "bin", "sbin", "lib", "lib32", "lib64"];
/** Of /etc, only what programs need in order to start. */
const settings = ["alternatives", "ld.so.cache", "ssl/certs", "ssl/openssl.cnf", "pki/tls/certs"];

/** Mounts entries of `from` read-only. A link stays a link, and so resolves inside the sandbox. */
export async function mountEntries(from: string, names: string[]): Promise<string[]> {
  const mounts = names.map(async (name) => {
    const source = join(from, name);
    const stats = await lstat(source).catch(() => undefined);
    if (stats?.isSymbolicLink()) return ["--symlink", await readlink(source), `/${name}`];
    return stats ? ["--ro-bind", source, `/${name}`] : [];
  });
  return (await Promise.all(mounts)).flat();
}

/** This machine's programs, and the Node that we run on. */
export async function hostRoot(cacheDir: string, hiddenDirs: string[]): Promise<SandboxRoot> {
  const mounts = await mountEntries("/", system);
  for (const name of settings) mounts.push("--ro-bind-try", `/etc/${name}`, `/etc/${name}`);
  for (const dir of hiddenDirs) {
    const path = await realpath(dir).catch(() => "");
    // An install under /usr/src would otherwise bring its data folder along.
    const [, top = "", ...below] = path.split("/");
    const mounted = system.includes(top) && below.length > 0 && !/^\/usr\/s?bin$/.test(path);
    if (mounted && (await sandboxReaches(dirname(path))))
      mounts.push("--tmpfs", path, "--remount-ro", path);
  }
  mounts.push(...(await nodeMounts(cacheDir)));
  return { mounts, env: { PATH: `/opt/node/bin:${systemPath}` } };
}

/** A version manager keeps Node in the home folder, which is not mounted. */
async function nodeMounts(cacheDir: string): Promise<string[]> {
  const node = process.execPath;
  if (!(await sandboxReaches(node))) {
    const copy = join(await mountableCache(cacheDir), `node-${process.version}`);
    if (!existsSync(copy)) {
      const partial = `${copy}.${crypto.randomUUID()}`;
      await mkdir(dirname(copy), { recursive: true });
      await copyFile(node, partial);
      await rename(partial, copy);
    }
    return ["--ro-bind", copy, "/opt/node/bin/node"];
  }
  const mounts = ["--ro-bind", node, "/opt/node/bin/node"];
  const npm = join(node, "../../lib/node_modules/npm");
  if (!existsSync(npm)) return mounts;
  mounts.push("--ro-bind", npm, "/opt/node/npm");
  for (const name of ["npm", "npx"])
    mounts.push("--symlink", `../npm/bin/${name}-cli.js`, `/opt/node/bin/${name}`);
  return mounts;
}
