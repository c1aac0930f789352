export interface CommandResult {
  /** Null when a signal or a cap ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Set when a cap ended it. `reason` continues a sentence: "ran for more than 5 s". */
  stopped?: { cap: "time" | "output" | "memory" | "disk"; reason: string } | undefined;
}

export interface CommandJob {
  command: string[];
  stdin?: string | undefined;
  /** Written into the case's folder first, over whatever is there. */
  files?: Record<string, string> | undefined;
  timeoutSec?: number | undefined;
  sandbox?: boolean | undefined;
}

export interface Script {
  language: "python" | "node";
  code?: string | undefined;
  entrypoint?: string | undefined;
  interpreter?: string | undefined;
  image?: string | undefined;
  timeoutSec?: number | undefined;
  sandbox?: boolean | undefined;
}

/** Runs graders' code for one case. Throws `NotMeasured` when the code cannot be started. */
export interface Workbench {
  run(job: CommandJob): Promise<CommandResult>;
  /** `context` is JSON text: the script gets it as a file and on standard input. */
  runScript(script: Script, context: string): Promise<CommandResult>;
}

/** The end of a program's output, which is where it says what went wrong. */
export function outputTail(text: string, length = 1000): string {
  const trimmed = text.trim();
  return trimmed.length > length ? `…${trimmed.slice(-length).toWellFormed()}` : trimmed;
}

/** How a command ended, with its last words. */
export function describeEnd(subject: string, result: CommandResult): string {
  const { exitCode, stopped, stdout, stderr } = result;
  const exit = exitCode === null ? "was killed by a signal" : `exited with code ${exitCode}`;
  const lastWords = outputTail(stderr) || outputTail(stdout);
  const end = stopped ? `${stopped.reason}, and was stopped` : exit;
  return `${subject} ${end}.${lastWords && `\n${lastWords}`}`;
}
