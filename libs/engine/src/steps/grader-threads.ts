import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { NotMeasured, Turns } from "@scorecast/core";
import { startModule } from "@scorecast/store";
import type { GraderJob, GraderReply } from "./grader-thread.ts";

const idleMs = 30_000;
const remedy =
  "Simplify its config, such as a schema that refers to itself, or use a script grader.";

// By workspace. As a run takes one thread at a time, a run of slow cases leaves room for others.
const threadTurns = new Turns(4, 2);
const idle = new Map<Worker, NodeJS.Timeout>();

/** Throws `NotMeasured` if the job takes too long or too much. `until` also ends its turn. */
export async function inGraderThread(
  workspaceId: string,
  job: GraderJob,
  timeoutMs: number,
  until: AbortController,
): Promise<unknown> {
  await threadTurns.take(workspaceId, 1, until.signal);
  const thread = await takeThread();
  const late = `The grader ran for more than ${timeoutMs / 1000} s, and was stopped. ${remedy}`;
  const timer = whenOverdue(timeoutMs, () => until.abort(new NotMeasured("TIMEOUT", late)));
  let reply: GraderReply;
  try {
    thread.postMessage(job);
    [reply] = await once(thread, "message", { signal: until.signal });
  } catch (error) {
    void thread.terminate();
    until.signal.throwIfAborted();
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw new NotMeasured("SCRIPT_FAILED", `The grader ran out of memory. ${remedy}`);
  } finally {
    clearInterval(timer);
  }
  park(thread);
  if ("bug" in reply) throw reply.bug;
  return reply.outcome;
}

/** A busy machine is no fault of the grader's, so the process must have computed for that long too. */
function whenOverdue(timeoutMs: number, stop: () => void): NodeJS.Timeout {
  const before = process.cpuUsage();
  let rounds = 0;
  return setInterval(() => {
    const { user, system } = process.cpuUsage(before);
    if (++rounds >= 6 || (user + system) / 1000 >= 0.9 * timeoutMs) stop();
  }, timeoutMs);
}

async function takeThread(): Promise<Worker> {
  for (const [thread, timer] of idle) {
    idle.delete(thread);
    clearTimeout(timer);
    thread.ref();
    return thread;
  }
  const resourceLimits = { maxOldGenerationSizeMb: 256 };
  const thread = startModule("grader-thread", import.meta.url, { resourceLimits });
  // One that fails as it is being stopped has nobody left to tell.
  thread.on("error", () => {});
  await once(thread, "message");
  return thread;
}

function park(thread: Worker): void {
  const end = () => idle.delete(thread) && thread.terminate();
  thread.unref();
  idle.set(thread, setTimeout(end, idleMs).unref());
}
