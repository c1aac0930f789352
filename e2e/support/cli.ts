import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";

export const checkout = join(import.meta.dirname, "../..");

export interface CliOptions {
  cwd: string;
  /** Added to an environment that has no Scorecast setting and no provider's key. */
  env?: Record<string, string | undefined> | undefined;
  input?: string;
  /** In place of the checkout's own command. */
  bin?: string;
}

export interface CliResult {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface CliProcess {
  pid: number;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  /** Resolves when standard error matches, and rejects if the process ends first. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray>;
  signal(signal: NodeJS.Signals): void;
  exited: Promise<CliResult>;
  stop(signal?: NodeJS.Signals): Promise<CliResult>;
}

const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(SCORECAST_|OPENAI_|ANTHROPIC_|GITHUB_|FORCE_COLOR$|NODE_ENV$)/.test(name),
);

/** Starts the built command: `npm run build`, or `node tools/build/bundle.js` without the web app. */
export function startCli(args: string[], options: CliOptions): CliProcess {
  const { cwd, env, input = "", bin = join(checkout, "apps/cli/bin/scorecast.js") } = options;
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  const output = { stdout: "", stderr: "" };
  const news = new EventEmitter();
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      news.emit("news");
    });
  }
  child.stdin.on("error", () => {}).end(input);

  const kill = () => child.kill("SIGKILL");
  process.setMaxListeners(0).once("exit", kill);
  let ended = false;
  const exited = once(child, "close").then(([code]) => {
    process.off("exit", kill);
    ended = true;
    news.emit("news");
    return { code, ...output };
  });

  return {
    pid: child.pid ?? 0,
    output,
    exited,
    signal: (signal) => void child.kill(signal),
    async waitFor(pattern) {
      for (;;) {
        const match = pattern.exec(output.stderr);
        if (match) return match;
        if (ended)
          throw new Error(
            `scorecast ${args[0]} ended without printing ${pattern}:\n${output.stderr}`,
          );
        await once(news, "news");
      }
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      // A frozen process handles no signal until it runs again.
      child.kill("SIGCONT");
      return exited;
    },
  };
}

/** Runs the built command to its end. */
export function runCli(args: string[], options: CliOptions): Promise<CliResult> {
  return startCli(args, options).exited;
}
