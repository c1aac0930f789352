import { CommanderError } from "commander";
import { exitCodes } from "./exit-codes.ts";
import { createProgram } from "./program.ts";
import { Interrupted, listenForInterruption } from "./terminal/interruption.ts";

async function fail(error: unknown): Promise<void> {
  if (error instanceof CommanderError)
    process.exitCode = error.exitCode === 0 ? exitCodes.ok : exitCodes.badInput;
  else process.exitCode = (await import("./explain-failure.ts")).explainFailure(error);
  // What was under way, such as an upload, would keep the process alive.
  if (error instanceof Interrupted) process.exit();
}

// `scorecast list | head` closes the pipe early, which is no failure.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });

// Node's own code for a crash is 1, which would read as a failed gate.
process.on("uncaughtException", (error) => void fail(error).finally(() => process.exit()));

listenForInterruption((error) => void fail(error));

void createProgram().parseAsync().catch(fail);
