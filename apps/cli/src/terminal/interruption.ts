import { exitCodes } from "../exit-codes.ts";

/** `npm start` passes on the terminal's Ctrl-C, so that one press can arrive twice. */
const echoMs = 1000;

/**
 * From now on, Ctrl-C and SIGTERM abort this signal, so that the command can end in order.
 * A further one ends the process at once.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const interrupt = () => {
    if (!controller.signal.aborted) {
      firstAt = Date.now();
      controller.abort();
    } else if (Date.now() - firstAt > echoMs) process.exit(exitCodes.unfinished);
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return controller.signal;
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener("abort", () => resolve());
  });
}
