import { once } from "node:events";
import { Worker } from "node:worker_threads";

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
  const thread = import.meta.url.endsWith(".ts")
    ? fromSource(workerData)
    : new Worker(new URL("./database-thread.js", import.meta.url), { workerData });
  const exited = new Promise((resolve) => thread.once("exit", resolve));
  await once(thread, "message");
  thread.on("error", onCrash).on("message", (panic: string) => onCrash(new Error(panic)));
  return async () => {
    thread.postMessage("stop");
    await exited;
  };
}

/** A thread inherits no TypeScript loader from vitest or tsx. */
function fromSource(workerData: ThreadOptions): Worker {
  const loader = JSON.stringify(
    new URL("../../../../node_modules/tsx/dist/esm/api/index.mjs", import.meta.url),
  );
  const entry = JSON.stringify(new URL("./database-thread.ts", import.meta.url));
  const code = `import(${loader}).then((tsx) => { tsx.register(); return import(${entry}); });`;
  return new Worker(code, { eval: true, execArgv: [], workerData });
}
