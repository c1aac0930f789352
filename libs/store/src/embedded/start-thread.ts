import { once } from "node:events";
import { startModule } from "./start-module.ts";

export interface ThreadOptions {
  /** Postgres's own files. */
  folder: string;
  socket: string;
  /** An archive to fill a new folder from, which is much quicker than initialising one. */
  template: string | undefined;
}

/** Starts PGlite beside the main thread. Answers with the function that stops it. */
export async function startThread(
  workerData: ThreadOptions,
  onCrash: (cause: Error) => void,
): Promise<() => Promise<void>> {
  const thread = startModule("database-thread", import.meta.url, { workerData });
  const exited = new Promise((resolve) => thread.once("exit", resolve));
  await once(thread, "message");
  thread.on("error", onCrash).on("message", (panic: string) => onCrash(new Error(panic)));
  return async () => {
    thread.postMessage("stop");
    await exited;
  };
}
