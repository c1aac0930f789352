import { type ChildProcess, spawn } from "node:child_process";
import { setMaxListeners } from "node:events";
import type { Readable } from "node:stream";
import { type CommandResult, NotMeasured } from "@scorecast/core";
import { caps, inMiB } from "./caps.ts";
import { killGroup, killTree } from "./process-tree.ts";

export type Env = Record<string, string | undefined>;
export type Stop = (stopped: NonNullable<CommandResult["stopped"]>) => void;

export interface ProcessJob {
  command: string[];
  cwd: string;
  env: Env;
  stdin?: string | undefined;
  timeoutSec: number;
  signal: AbortSignal;
}

export interface SpawnOptions {
  /** The user and group to run as. */
  uid?: number | undefined;
  /** Pipes from descriptor 3 on. */
  extraPipes?: number;
  onSpawn?(child: ChildProcess, stop: Stop): void;
}

export class CannotStart extends NotMeasured {
  constructor(program: string, why: string) {
    super("SCRIPT_FAILED", `Cannot start "${program}": ${why}`);
  }
}

const startProblems: Record<string, string> = {
  ENOENT: "there is no such program. Check its name, and give each argument as its own item.",
  EACCES: "it is not executable. Run chmod +x on it, or name its interpreter first.",
  E2BIG: "its arguments are too long. Read long input from standard input.",
  ERR_INVALID_ARG_VALUE: "an argument holds a NUL character. Read it from standard input.",
};

const running = new Set<number>();
const killRunning = () => running.forEach(killTree);

/** Runs an argument list, with no shell. Nothing that it started outlives it. Throws on abort. */
export async function runProcess(
  { command: [program = "", ...args], cwd, env, stdin, timeoutSec, signal }: ProcessJob,
  { uid, extraPipes = 0, onSpawn }: SpawnOptions = {},
): Promise<CommandResult> {
  signal.throwIfAborted();
  let child: ChildProcess;
  try {
    // Its own session: one signal ends it all, and Ctrl-C in our terminal is no crash of its own.
    const stdio = Array<"pipe">(3 + extraPipes).fill("pipe");
    child = spawn(program, args, { cwd, env, uid, gid: uid, stdio, detached: true });
    if (child.pid === undefined) await new Promise((_, reject) => child.once("error", reject));
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new CannotStart(program, startProblems[code] ?? message);
  }

  const pid = child.pid as number;
  let stopped: CommandResult["stopped"];
  const kill = () => running.has(pid) && killTree(pid);
  const stop: Stop = (why) => {
    if (stopped) return;
    stopped = why;
    kill();
  };
  if (running.size === 0) process.once("exit", killRunning);
  running.add(pid);
  setMaxListeners(0, signal);
  signal.addEventListener("abort", kill);
  const late = () => stop({ cap: "time", reason: `ran for more than ${timeoutSec} s` });
  let timer = setTimeout(late, timeoutSec * 1000);

  const stdout = collect(child.stdout, caps.stdoutBytes, caps.stdoutBytes, stop);
  const stderr = collect(child.stderr, caps.stderrBytes, 1024 * 1024, stop);
  // A program need not read its input.
  for (const pipe of child.stdio) pipe?.on("error", () => {});
  child.stdin?.end(stdin);
  onSpawn?.(child, stop);

  child.once("exit", () => {
    running.delete(pid);
    if (running.size === 0) process.off("exit", killRunning);
    killGroup(pid);
    clearTimeout(timer);
    // A daemon that got away may hold the pipes open for ever. What is in them is read first.
    const hangUp = () => child.stdio.map((pipe) => pipe?.destroy());
    timer = setTimeout(() => setImmediate(hangUp), 2000);
  });
  const exitCode = await new Promise<number | null>((resolve) => child.once("close", resolve));
  clearTimeout(timer);
  signal.removeEventListener("abort", kill);
  signal.throwIfAborted();
  return { exitCode: stopped ? null : exitCode, stdout: stdout(), stderr: stderr(), stopped };
}

/** Keeps about the last `keep` bytes of a stream. */
function collect(stream: Readable | null, cap: number, keep: number, stop: Stop): () => string {
  const chunks: Buffer[] = [];
  let [total, kept] = [0, 0];
  stream?.on("data", (chunk: Buffer) => {
    total += chunk.length;
    if (total > cap) return stop({ cap: "output", reason: `printed more than ${inMiB(cap)}` });
    chunks.push(chunk);
    kept += chunk.length;
    while (kept > keep) kept -= chunks.shift()?.length ?? kept;
  });
  return () => new TextDecoder().decode(Buffer.concat(chunks));
}
