import { inspect } from "node:util";
import { ClientError } from "@scorecast/client";
import { Problem } from "@scorecast/core";
import { type ExitCode, exitCodes, UsageError } from "./exit-codes.ts";
import { Interrupted } from "./terminal/interruption.ts";
import { note } from "./terminal/output.ts";

const remedies: Record<string, string> = {
  Unauthenticated: "Set SCORECAST_API_KEY to a key of that server.",
  Unreachable: "Check SCORECAST_URL, and that the server is running.",
};

const serverFaults = new Set(["Unreachable", "RequestFailed", "Internal", "InternalServerError"]);

/** Says what went wrong, and answers with the exit code. */
export function explainFailure(error: unknown): ExitCode {
  if (error instanceof Interrupted) {
    note("Interrupted.");
    return exitCodes.unfinished;
  }
  if (error instanceof ClientError) {
    const remedy = process.env.SCORECAST_URL && remedies[error.kind];
    note(`Error: ${error.message}${remedy ? `\n${remedy}` : ""}`);
    return serverFaults.has(error.kind) ? exitCodes.unfinished : exitCodes.badInput;
  }
  if (error instanceof UsageError || error instanceof Problem) {
    note(`Error: ${error.message}`);
    return exitCodes.badInput;
  }
  note(`Scorecast failed unexpectedly: ${inspect(error)}`);
  return exitCodes.unfinished;
}
