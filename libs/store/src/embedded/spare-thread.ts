import type { Worker } from "node:worker_threads";
import { startModule } from "./start-module.ts";

// The launcher is a bundle of its own, so the two share no module.
const shared = globalThis as { scorecastSpareThread?: Worker | undefined };

const start = () => startModule("database-thread", import.meta.url, {});

/** Loads Postgres while the command is still being read. It touches no file until it is given one. */
export function startSpareThread(): void {
  // After a failure a new thread is started, which reports it.
  shared.scorecastSpareThread = start().once("error", dropSpareThread);
  shared.scorecastSpareThread.unref();
}

export function takeThread(): Worker {
  const thread = shared.scorecastSpareThread ?? start();
  shared.scorecastSpareThread = undefined;
  thread.off("error", dropSpareThread).ref();
  return thread;
}

export function dropSpareThread(): void {
  void shared.scorecastSpareThread?.terminate();
  shared.scorecastSpareThread = undefined;
}
