import { resolve } from "node:path";
import { type CommandResult, describeEnd, NotMeasured } from "@scorecast/core";
import { giveFolder, newFolder, removeFolder } from "./folder.ts";
import { hostRoot, type SandboxRoot, systemPath } from "./host-root.ts";
import { imageRoot } from "./images.ts";
import { type Env, runProcess } from "./run-process.ts";
import { runSandboxed, sandboxFolder, sandboxScratch } from "./run-sandboxed.ts";
import { sandboxUid } from "./sandbox-user.ts";

export interface MachineOptions {
  mode: "personal" | "shared";
  /** In shared mode: where there is no sandbox, run users' code without one. */
  trustCode: boolean;
  /** In shared mode: a command harness that asks for the network gets it. */
  allowNetwork: boolean;
  env: Env;
  cacheDir: string;
  hiddenDirs: string[];
  notice(message: string): void;
}

export interface Launch {
  command: string[];
  /** Its working folder on this machine. Without one it starts in its image's. */
  folder?: string | undefined;
  scratch?: string | undefined;
  env?: Env | undefined;
  stdin?: string | undefined;
  timeoutSec: number;
  network?: boolean | undefined;
  signal: AbortSignal;
}

/** Where code runs: in a sandbox, or as the user. */
export interface Place {
  sandboxed: boolean;
  /** The scratch folder's path, as the code sees it. */
  scratchPath(scratch: string): string;
  run(launch: Launch): Promise<CommandResult>;
}

const ownKeys = /^SCORECAST_(API_KEY|ADMIN_KEY|SECRET_KEY|DATABASE_URL)$/;

/** Decides where code runs, by the mode and by what this machine has. */
export class Launcher {
  readonly asUser: Place;
  readonly #env: Env;
  readonly #images = new Map<string, Promise<SandboxRoot>>();
  #host: Promise<SandboxRoot | string> | undefined;

  constructor(readonly options: MachineOptions) {
    const { mode, env } = options;
    this.#env = Object.fromEntries(Object.entries(env).filter(([name]) => !ownKeys.test(name)));
    const base = mode === "personal" ? this.#env : { PATH: env.PATH, LANG: "C.UTF-8" };
    this.asUser = {
      sandboxed: false,
      scratchPath: (scratch) => scratch,
      run: ({ folder = ".", ...launch }) =>
        runProcess({
          ...launch,
          cwd: folder,
          env: { ...base, PWD: resolve(folder), ...launch.env },
        }),
    };
  }

  /** The sandbox where there is one. Else the user's own account, if the mode allows that. */
  async confined(image: string | undefined, dir: string | undefined): Promise<Place> {
    const { mode, trustCode } = this.options;
    this.#host ??= this.#probe();
    const host = await this.#host;
    if (typeof host !== "string")
      return this.#sandbox(image ? await this.#image(image, dir) : host);
    if (!image && (mode === "personal" || trustCode)) return this.asUser;
    const otherwise = image ? "" : ", or start it with --trust-code";
    throw new NotMeasured(
      "SANDBOX_UNAVAILABLE",
      `This needs the sandbox. Install bubblewrap 0.8 or later on the worker${otherwise}. (${host})`,
    );
  }

  #sandbox(root: SandboxRoot): Place {
    const toolPath = this.options.env.PATH ?? systemPath;
    return {
      sandboxed: true,
      scratchPath: () => sandboxScratch,
      async run({ env = {}, ...launch }) {
        for (const folder of [launch.folder, launch.scratch])
          if (folder && sandboxUid !== undefined) await giveFolder(folder, sandboxUid);
        const cwd = launch.folder ? sandboxFolder : (root.cwd ?? "/");
        return runSandboxed({ ...launch, env, root, cwd, toolPath });
      },
    };
  }

  #image(name: string, dir = "."): Promise<SandboxRoot> {
    const key = JSON.stringify([name, dir]);
    const root = this.#images.get(key) ?? imageRoot(name, dir, { ...this.options, env: this.#env });
    if (!this.#images.has(key)) {
      // Looked at again after a while: a pull may work by then, or a local image be rebuilt.
      const forget = () => void setTimeout(() => this.#images.delete(key), 10_000).unref();
      this.#images.set(key, root);
      root.then(forget, forget);
    }
    return root;
  }

  /** The host's root if a sandbox really starts here, else why not. */
  async #probe(): Promise<SandboxRoot | string> {
    const { mode, trustCode, cacheDir, hiddenDirs, env, notice } = this.options;
    const folder = await newFolder();
    try {
      const root = await hostRoot(resolve(cacheDir), [...hiddenDirs, env.HOME ?? "/"]);
      const { signal } = new AbortController();
      const result = await this.#sandbox(root).run({
        command: ["true"],
        folder,
        timeoutSec: 60,
        signal,
      });
      if (result.exitCode !== 0) throw new Error(describeEnd("bubblewrap", result));
      return root;
    } catch (error) {
      if (mode === "personal" || trustCode)
        notice(
          "There is no sandbox here, so code runs with your own rights. On Linux, install bubblewrap.",
        );
      return (error as Error).message;
    } finally {
      await removeFolder(folder);
    }
  }
}
