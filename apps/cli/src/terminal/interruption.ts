import { exitCodes } from "../exit-codes.ts";

/** `npm start` passes on the terminal's Ctrl-C, so that one press can arrive twice. */
const echoMs = 1000;

/** Ctrl-C came before the command had anything of its own to end. */
export class Interrupted extends Error {}

const controller = new AbortController();
let handledByCommand = false;
let resourcesOpen = 0;

/** From now on, Ctrl-C and SIGTERM end the command in order. A further one ends it at once. */
export function listenForInterruption(endNow: (error: Interrupted) => void): void {
  let firstAt = 0;
  const interrupt = () => {
    if (!controller.signal.aborted) {
      firstAt = Date.now();
      controller.abort(new Interrupted());
      if (!handledByCommand && resourcesOpen === 0) endNow(controller.signal.reason);
    } else if (Date.now() - firstAt > echoMs) process.exit(exitCodes.unfinished);
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
}

/** For a command that ends by itself when this signal aborts. Throws if it already has. */
export function interruption(): AbortSignal {
  controller.signal.throwIfAborted();
  handledByCommand = true;
  return controller.signal;
}

/** Closes the resource after `use`, and also at a Ctrl-C that the command does not handle. */
export async function closing<R extends { close(): Promise<void> }, T>(
  open: () => Promise<R>,
  use: (resource: R) => Promise<T>,
): Promise<T> {
  const { signal } = controller;
  let resource: R | undefined;
  resourcesOpen += 1;
  try {
    resource = await open();
    if (!handledByCommand) signal.throwIfAborted();
    const used = use(resource);
    const interrupted = untilAborted(signal).then(() =>
      handledByCommand ? used : Promise.reject(signal.reason),
    );
    return await Promise.race([used, interrupted]);
  } finally {
    await resource?.close();
    resourcesOpen -= 1;
  }
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener("abort", () => resolve());
  });
}
