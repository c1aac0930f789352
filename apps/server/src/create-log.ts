import { inspect } from "node:util";
import type { Logger } from "@scorecast/engine";
import pino from "pino";
import type { Settings } from "./settings.ts";

/** JSON lines on standard error. */
export function createLog({ logLevel, mode }: Settings): Logger {
  return pino(
    {
      // In personal mode standard error is somebody's terminal.
      level: logLevel ?? (mode === "shared" ? "info" : "error"),
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    process.stderr,
  );
}

/** Leaves out an error's other properties, in which libraries put rows, headers and URLs. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: inspect(error, { depth: 0 }) };
  const { name, message, stack, code, cause } = error as NodeJS.ErrnoException;
  return { name, message, code, stack, cause: cause ? describeError(cause) : undefined };
}
