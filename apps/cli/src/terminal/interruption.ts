import { exitCodes } from "../exit-codes.ts";

/** `npm start` passes on the terminal's Ctrl-C, so that one press can arrive twice. */
const echoMs = 1000;

/** Ctrl-C came before the command had anything of its own to end. */
export class Interrupted extends Error {}

const controller = new AbortController();
let handledByCommand = false;
let resourcesOpen = 0;

/** The first signal aborts, and a further one ends the process at once. */
function onInterrupt(aborted: AbortController, first = () => {}): () => void {
  let firstAt = 0;
  return () => {
    if (!aborted.signal.aborted) {
      firstAt = Date.now();
      aborted.abort(new Interrupted());
      first();
    } else if (Date.now() - firstAt > echoMs) process.exit(exitCodes.unfinished);
  };
}

/** From now on, Ctrl-C and SIGTERM end the command in order. */
export function listenForInterruption(endNow: (error: Interrupted) => void): void {
  const interrupt = onInterrupt(controller, () => {
    if (!handledByCommand && resourcesOpen === 0) endNow(controller.signal.reason);
  });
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

/** For code in the user's own process: Ctrl-C aborts the signal, and only while `use` runs. */
export async function whileInterruptible<T>(use: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const own = new AbortController();
  const interrupt = onInterrupt(own);
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  try {
    return await use(own.signal);
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
