import { type ChildProcess, execFile } from "node:child_process";
import { setPriority } from "node:os";
import type { Duplex } from "node:stream";
import { type CommandResult, NotMeasured, outputTail } from "@scorecast/core";
import { caps, inMiB } from "./caps.ts";
import { type SandboxRoot, systemPath } from "./host-root.ts";
import { treeMemory } from "./process-tree.ts";
import { CannotStart, type Env, type ProcessJob, runProcess, type Stop } from "./run-process.ts";
import { sandboxUid } from "./sandbox-user.ts";

export interface SandboxJob extends ProcessJob {
  root: SandboxRoot;
  /** The one folder that it can write, seen as /case. */
  folder?: string | undefined;
  /** A script with its context, seen read-only as /scorecast. */
  scratch?: string | undefined;
  network?: boolean | undefined;
  /** The PATH on which bubblewrap and prlimit are. */
  toolPath?: string | undefined;
}

export const sandboxFolder = "/case";
export const sandboxScratch = "/scorecast";

const [argsFd, statusFd, blockFd, hostsFd] = [3, 4, 5, 6];
const networkFiles = ["/etc/resolv.conf", "/etc/hosts"];

function bubblewrapArgs({ root, folder, scratch, network, cwd, env }: SandboxJob): string[] {
  const variables = { HOME: "/tmp", USER: "sandbox", LANG: "C.UTF-8", ...root.env, ...env };
  const tmpfs = (path: string) => ["--size", String(caps.tmpBytes), "--tmpfs", path];
  const resolver = networkFiles.flatMap((file) => ["--ro-bind-try", file, file]);
  return [
    ["--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"],
    ["--hostname", "sandbox", "--clearenv"],
    Object.entries(variables).flatMap(([name, value]) => ["--setenv", name, value ?? ""]),
    root.mounts,
    network ? ["--share-net", ...resolver] : ["--ro-bind-data", String(hostsFd), "/etc/hosts"],
    ["--proc", "/proc", "--dev", "/dev", ...tmpfs("/dev/shm"), ...tmpfs("/tmp")],
    folder ? ["--bind", folder, sandboxFolder] : [],
    scratch ? ["--ro-bind", scratch, sandboxScratch] : [],
    ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", cwd],
    ["--json-status-fd", String(statusFd), "--block-fd", String(blockFd)],
  ].flat();
}

export async function runSandboxed(job: SandboxJob): Promise<CommandResult> {
  const program = job.command[0] ?? "";
  const args = bubblewrapArgs(job);
  if (args.some((arg) => arg.includes("\0")))
    throw new CannotStart(program, "its environment holds a NUL character.");
  const env = { PATH: `${job.toolPath ?? systemPath}` };
  const limits = [`--data=${caps.memoryBytes}`, `--fsize=${caps.fileBytes}`, "--core=0"];
  const command = ["prlimit", ...limits, "bwrap", "--args", String(argsFd), "--", ...job.command];
  let status = "";
  let uncapped: Error | undefined;
  let watch: NodeJS.Timeout | undefined;
  let unwatchFolder: (() => void) | undefined;

  const onSpawn = (child: ChildProcess, stop: Stop) => {
    const pipe = (fd: number) => child.stdio.at(fd) as Duplex;
    // Through a pipe, because every user of the machine can read a command line, secrets and all.
    pipe(argsFd).end(`${args.join("\0")}\0`);
    // A test suite may start a server of its own, on the sandbox's private loopback.
    pipe(hostsFd).end("127.0.0.1 localhost sandbox\n");
    for (const fd of [argsFd, blockFd, hostsFd]) pipe(fd).resume();
    let pid: string | undefined;
    pipe(statusFd).on("data", (chunk: Buffer) => {
      status += chunk;
      if (pid) return;
      pid = /"child-pid": (\d+)\D/.exec(status)?.[1];
      if (!pid) return;
      // Set on the waiting sandbox, the cap counts only its own processes, and works in any image.
      const cap = ["--pid", pid, `--nproc=${caps.processes}`];
      execFile("prlimit", cap, { env, uid: sandboxUid, gid: sandboxUid }, (error) => {
        uncapped = error ?? undefined;
        if (error) return child.kill("SIGKILL");
        yieldProcessor(Number(pid));
        pipe(blockFd).end("go");
      });
    });
    // The kernel's cap is on each process, and leaves out shared mappings.
    watch = setInterval(() => {
      if (treeMemory(child.pid as number, caps.memoryBytes) <= caps.memoryBytes) return;
      stop({ cap: "memory", reason: `used more than ${inMiB(caps.memoryBytes)} of memory` });
    }, 200);
    if (job.folder) unwatchFolder = watchFolder(job.folder, env, stop);
  };

  const result = await runProcess(
    { ...job, command, cwd: "/", env },
    { uid: sandboxUid, extraPipes: 4, onSpawn },
  )
    .catch((error: unknown) => {
      if (!(error instanceof CannotStart)) throw error;
      if (/no such program/.test(error.reason))
        throw new NotMeasured("SANDBOX_UNAVAILABLE", "There is no prlimit: install util-linux.");
      throw new CannotStart(program, error.reason.replace(/^.*?: /, ""));
    })
    .finally(() => {
      clearInterval(watch);
      unwatchFolder?.();
    });

  // bubblewrap reports an exit code only for a program that it started.
  const killed = result.exitCode === null && !uncapped;
  if (result.stopped || killed || status.includes('"exit-code"')) return result;
  const missing = /^bwrap: execvp .*: (.+)$/m.exec(result.stderr)?.[1];
  if (missing)
    throw new CannotStart(
      program,
      `${missing}. The sandbox has only the system's programs, or the image's. In personal mode, a grader with sandbox: false has yours.`,
    );
  const why = outputTail(result.stderr) || uncapped?.message;
  throw new NotMeasured("SANDBOX_UNAVAILABLE", `The sandbox did not start: ${why}`);
}

/** A busy script must not starve the worker that has to stop it. */
function yieldProcessor(pid: number): void {
  try {
    setPriority(pid, 10);
  } catch {
    // It is gone, or its priority is lower already.
  }
}

/** No kernel limit covers a folder, so it is measured while the code runs. Returns how to end that. */
function watchFolder(folder: string, env: Env, stop: Stop): () => void {
  const ended = new AbortController();
  let timer = setTimeout(measure, 1000);

  function measure(): void {
    const started = performance.now();
    // Files come and go under du, which then complains and still prints the total.
    const command = ["-c", 'exec du -sk -- "$1" 2>/dev/null', "sh", folder];
    execFile("sh", command, { env, signal: ended.signal }, (_, printed) => {
      if (ended.signal.aborted) return;
      if (Number.parseInt(printed, 10) * 1024 > caps.folderBytes)
        return stop({ cap: "disk", reason: `filled its folder past ${inMiB(caps.folderBytes)}` });
      // A folder of many files is measured less often, so that this takes a fifth of a core at most.
      timer = setTimeout(measure, Math.max(1000, 4 * (performance.now() - started)));
    });
  }

  return () => {
    ended.abort();
    clearTimeout(timer);
  };
}
