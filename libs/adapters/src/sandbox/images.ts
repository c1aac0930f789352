import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { describeEnd, NotMeasured } from "@scorecast/core";
import { removeFolder, writeFiles } from "./folder.ts";
import { mountEntries, type SandboxRoot, systemPath } from "./host-root.ts";
import { CannotStart, type Env, runProcess } from "./run-process.ts";
import { mountableCache } from "./sandbox-user.ts";

const localImage = /^(oci|oci-archive|docker-archive|docker-daemon|containers-storage|dir):/;
const registryImage = /^[a-z\d][\w.-]*(:\d+)?(\/[\w.-]+)*(:\w[\w.-]*)?(@sha256:[a-f\d]{64})?$/i;
const defaultRegistries = "docker.io,ghcr.io,quay.io";
/** The sandbox provides these itself. */
const provided = new Set(["proc", "dev", "sys", "tmp", "case", "scorecast"]);

export interface ImageOptions {
  mode: "personal" | "shared";
  cacheDir: string;
  env: Env;
}

/**
 * An image's name as skopeo wants it. skopeo reads files and dials by itself, past our guard, so a
 * shared server takes only names in the registries that its operator lists.
 */
export function imageSource(name: string, { mode, env }: Omit<ImageOptions, "cacheDir">): string {
  const refuse = (why: string) => new NotMeasured("SCRIPT_FAILED", `The image "${name}" ${why}`);
  if (localImage.test(name)) {
    if (mode === "personal") return name;
    throw refuse("is a local one, which a shared server does not read. Push it to a registry.");
  }
  const ref = name.replace(/^docker:\/\//, "");
  if (!registryImage.test(ref)) throw refuse('is not a valid name, such as "python:3.12-slim".');
  const [first = "", ...path] = ref.split("/");
  const host = path.length > 0 && /[.:A-Z]|^localhost$/.test(first) ? first : "docker.io";
  const allowed = (env.SCORECAST_IMAGE_REGISTRIES ?? defaultRegistries).split(/\s*,\s*/);
  if (mode === "shared" && !allowed.includes(host))
    throw refuse(`is on ${host}. Ask the operator to add that to SCORECAST_IMAGE_REGISTRIES.`);
  return `docker://${ref}`;
}

/** Unpacks an image into the cache, unless it is there. Relative paths start from `cwd`. */
export async function imageRoot(
  name: string,
  cwd: string,
  options: ImageOptions,
): Promise<SandboxRoot> {
  const source = imageSource(name, options);
  const tool = async (...command: string[]) => {
    // Many cases wait for one image, so no single one of them may abort it.
    const { signal } = new AbortController();
    const job = { command, cwd, env: options.env, timeoutSec: 1800, signal };
    const result = await runProcess(job).catch((error: unknown) => {
      if (!(error instanceof CannotStart)) throw error;
      throw new NotMeasured("SANDBOX_UNAVAILABLE", "Images need skopeo and umoci. Install both.");
    });
    if (result.exitCode === 0) return result.stdout;
    const reason = `The image "${name}" could not be loaded. ${describeEnd(command[0] ?? "", result)}`;
    throw new NotMeasured("SCRIPT_FAILED", reason);
  };

  // A local image is rebuilt under the same name, so it is known by its manifest.
  const identity = localImage.test(source)
    ? await tool("skopeo", "inspect", "--raw", source)
    : source;
  const images = join(await mountableCache(options.cacheDir), "images");
  const bundle = join(images, createHash("sha256").update(identity).digest("hex"));
  if (!existsSync(bundle)) {
    await mkdir(images, { recursive: true });
    const work = await mkdtemp(join(images, "partial-"));
    try {
      const [layout, unpacked] = [`${work}/layout:image`, `${work}/bundle`];
      const anonymous = options.mode === "shared" ? ["--src-no-creds"] : [];
      await tool("skopeo", "copy", "--quiet", ...anonymous, source, `oci:${layout}`);
      await tool("umoci", "unpack", "--rootless", "--image", layout, unpacked);
      // The image is read-only, so the files that the sandbox mounts over must be there.
      await writeFiles(`${unpacked}/rootfs`, { "etc/hosts": "", "etc/resolv.conf": "" });
      await tool("chmod", "-R", "a+rX,go-w,ug-s", unpacked);
      await rename(unpacked, bundle).catch((error: unknown) => {
        // Another worker got there first.
        if (!existsSync(bundle)) throw error;
      });
    } finally {
      await removeFolder(work);
    }
  }
  return rootOf(bundle);
}

async function rootOf(bundle: string): Promise<SandboxRoot> {
  const config = JSON.parse(await readFile(join(bundle, "config.json"), "utf8")) as {
    process: { env?: string[]; cwd?: string };
  };
  const env: Record<string, string> = { PATH: systemPath };
  for (const entry of config.process.env ?? []) {
    const [name = "", ...value] = entry.split("=");
    if (name && name !== "HOME") env[name] = value.join("=");
  }
  const rootfs = join(bundle, "rootfs");
  const names = (await readdir(rootfs)).filter((name) => !provided.has(name));
  return { mounts: await mountEntries(rootfs, names), env, cwd: config.process.cwd };
}
