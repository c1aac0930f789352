import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { checkout } from "../../e2e/support/cli.ts";

export interface Figure {
  work: string;
  /** What was measured, and what it is set against. */
  measured: string;
  value: number;
  unit: "×" | "MiB" | "ms" | "%" | "scores" | "calls" | "a second";
  atMost?: number;
  atLeast?: number;
}

export interface Measurement {
  seconds: number;
  peakMiB: number;
  stdout: string;
}

export const scorecast = join(checkout, "apps/cli/bin/scorecast.js");

// Prints the process's peak memory as it exits. Worker threads share that figure.
const reportPeak = `data:text/javascript,process.on("exit",()=>process.stderr.write("peak "+process.resourceUsage().maxRSS))`;

/** Times a whole process. Exit codes other than 0 stop the benchmark. */
export async function timeProcess(command: string, args: string[], cwd: string, env = {}) {
  const started = performance.now();
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} ended with ${code}:\n${stderr}`);
  return { seconds: (performance.now() - started) / 1000, stdout, stderr };
}

export async function timeNode(args: string[], cwd: string): Promise<Measurement> {
  const all = ["--import", reportPeak, ...args];
  const { stderr, ...timed } = await timeProcess(process.execPath, all, cwd);
  return { ...timed, peakMiB: Number(/peak (\d+)$/.exec(stderr)?.[1]) / 1024 };
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

export async function median(times: number, measure: () => Promise<number>): Promise<number> {
  const values = [];
  for (let round = 0; round < times; round++) values.push(await measure());
  return percentile(values, 0.5);
}

export function ratio(
  work: string,
  value: number,
  baseline: number,
  unit: "s" | "ms" | "MiB",
  atMost: number,
): Figure {
  const show = (figure: number) => `${figure.toFixed(unit === "s" ? 2 : 0)} ${unit}`;
  return {
    work,
    measured: `${show(value)} against ${show(baseline)}`,
    value: value / baseline,
    unit: "×",
    atMost,
  };
}
