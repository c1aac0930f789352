import {
  type Case,
  type CommandJob,
  type CommandResult,
  describeEnd,
  NotMeasured,
  type Script,
  type Snapshot,
  type Workbench,
} from "@scorecast/core";
import { caps } from "./caps.ts";
import { giveFolder, newFolder, removeFolder, writeFiles } from "./folder.ts";
import { type Launch, Launcher, type MachineOptions, type Place } from "./launcher.ts";
import { runScript } from "./run-script.ts";
import { sandboxUid } from "./sandbox-user.ts";

export interface WorkbenchOptions {
  case: Case;
  /** The eval file's folder. Honoured in personal mode only. */
  dir?: string | undefined;
  fileHashes?: Record<string, string> | undefined;
  /** What a harness changed in an earlier run. */
  restore?: Snapshot | undefined;
  signal: AbortSignal;
}

/** One case's folder, made when it is first needed, and the code that runs in it. */
export class CaseWorkbench implements Workbench {
  readonly dir: string | undefined;
  #restore: Snapshot | undefined;
  #folder: Promise<string> | undefined;

  constructor(
    readonly launcher: Launcher,
    readonly options: WorkbenchOptions,
  ) {
    this.dir = launcher.options.mode === "personal" ? options.dir : undefined;
    this.#restore = options.restore;
  }

  get hasRepo(): boolean {
    return this.options.case.env?.kind === "repo";
  }

  run({ command, stdin, files = {}, timeoutSec, sandbox }: CommandJob): Promise<CommandResult> {
    return explained(async () => {
      const place = this.unconfined(sandbox) ? this.launcher.asUser : await this.confined();
      await writeFiles(await this.folder(), files);
      return this.runInFolder(place, { command, stdin, timeoutSec: timeoutSec ?? caps.graderSec });
    });
  }

  runScript(script: Script, context: string): Promise<CommandResult> {
    return explained(() => runScript(this, script, context));
  }

  /** Only personal mode honours a grader's `sandbox: false`. */
  unconfined(sandbox: boolean | undefined): boolean {
    return sandbox === false && this.launcher.options.mode === "personal";
  }

  /** The sandbox, with the case's image unless another is given. */
  confined(image = this.options.case.image): Promise<Place> {
    const { signal } = this.options;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      signal.addEventListener("abort", abort);
      this.launcher
        .confined(image, this.dir)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", abort));
    });
  }

  async runInFolder(place: Place, launch: Omit<Launch, "signal"> & Partial<Launch>) {
    const folder = await this.folder();
    // git refuses a folder that belongs to someone else.
    if (!place.sandboxed && sandboxUid !== undefined) await giveFolder(folder, 0);
    return place.run({ signal: this.options.signal, ...launch, folder });
  }

  /** The case's files, then its setup, then the changes to restore. */
  folder(): Promise<string> {
    this.#folder ??= explained(async () => {
      const folder = await newFolder();
      try {
        const { env } = this.options.case;
        if (env?.kind === "repo") await writeFiles(folder, env.files);
        if (env?.kind === "repo" && env.setup) await this.#setUp(folder, env.setup);
        await writeFiles(folder, this.#restore?.files ?? {}, this.#restore?.executable);
        return folder;
      } catch (error) {
        await removeFolder(folder);
        throw error;
      }
    });
    return this.#folder;
  }

  /** Drops the folder. The next use builds it again, with these changes. */
  async reset(restore?: Snapshot): Promise<void> {
    const made = this.#folder;
    this.#folder = undefined;
    this.#restore = restore;
    await made?.then(removeFolder, () => {});
  }

  dispose(): Promise<void> {
    return this.reset();
  }

  async #setUp(folder: string, command: string[]): Promise<void> {
    const { signal } = this.options;
    const network = this.launcher.options.mode === "personal";
    const place = await this.confined();
    const result = await place.run({ command, folder, network, timeoutSec: caps.setupSec, signal });
    if (result.exitCode !== 0)
      throw new NotMeasured("SCRIPT_FAILED", describeEnd("The case's setup", result));
  }
}

/** Users' code can leave a folder unusable, which must cost one score and not the run. */
export async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const reason = `The case's folder could not be used: ${error.message.slice(0, 300)}`;
    throw new NotMeasured("SCRIPT_FAILED", reason);
  }
}

/** Where a worker runs users' code. */
export interface Machine {
  /** Does no I/O until it is used. */
  workbench(options: WorkbenchOptions): CaseWorkbench;
}

export function createMachine(options: MachineOptions): Machine {
  const launcher = new Launcher(options);
  return { workbench: (forCase) => new CaseWorkbench(launcher, forCase) };
}
