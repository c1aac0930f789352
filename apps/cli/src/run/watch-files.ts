import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";

const pollMs = 150;

const named = /file:\/\/([^\s"',:\]}]+)|(?<![\w./-])([\w./-]{1,300}\.(?:[cm]?[jt]s|py|sh|rb))\b/g;

/** The scripts and the `file://` prompts that a file names. */
export async function filesNamedIn(path: string): Promise<string[]> {
  if (!/\.(ya?ml|json)$/i.test(path)) return [];
  const text = await readFile(path, "utf8").catch(() => "");
  const names = new Set([...text.matchAll(named)].map(([, url, script]) => url ?? script ?? ""));
  return [...names].slice(0, 200).map((name) => resolve(dirname(path), name));
}

/** Differs once the file is written, replaced or removed. Polling sees all three, on any disk. */
async function stateOf(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  return found ? `${found.mtimeMs} ${found.size}` : "";
}

/** Tells when any of some files has changed since it was added. */
export class FileWatch {
  readonly #states = new Map<string, string>();

  async add(paths: readonly string[]): Promise<void> {
    for (const path of paths)
      if (!this.#states.has(path)) this.#states.set(path, await stateOf(path));
  }

  /** Those that have changed since the last look. */
  async look(): Promise<string[]> {
    const changed: string[] = [];
    for (const [path, before] of this.#states) {
      const state = await stateOf(path);
      this.#states.set(path, state);
      if (state !== before) changed.push(path);
    }
    return changed;
  }

  /** Waits until the writing is over, too. Ends quietly when `signal` aborts. */
  async changed(signal: AbortSignal): Promise<void> {
    for (let seen = false; !signal.aborted; await setTimeout(pollMs)) {
      const now = (await this.look()).length > 0;
      if (seen && !now) return;
      seen = now;
    }
  }
}
