import { execFile } from "node:child_process";
import { caps, inMiB } from "./caps.ts";
import type { Env, Stop } from "./run-process.ts";

/** No kernel limit covers a folder, so it is measured while the code runs. Returns how to end that. */
export function watchFolder(folder: string, env: Env, stop: Stop): () => void {
  const ended = new AbortController();
  let timer = setTimeout(measure, 1000);

  function measure(): void {
    const started = performance.now();
    // Files come and go under du, which then complains and still prints the total.
    const command = ["-c", 'exec du -sk -- "$1" 2>/dev/null', "sh", folder];
    execFile("sh", command, { env, signal: ended.signal }, (_, printed) => {
      if (ended.signal.aborted) return;
      if (Number.parseInt(printed, 10) * 1024 > caps.folderBytes)
        return stop({ cap: "disk", reason: `filled its folder past ${inMiB(caps.folderBytes)}` });
      // A folder of many files is measured less often, so that this takes a fifth of a core at most.
      timer = setTimeout(measure, Math.max(1000, 4 * (performance.now() - started)));
    });
  }

  return () => {
    ended.abort();
    clearTimeout(timer);
  };
}
