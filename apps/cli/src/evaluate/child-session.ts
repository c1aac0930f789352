import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { connect, remoteSession, type Session } from "../session.ts";

export type Reached = Pick<Session, "client" | "linkBase" | "local"> & { close(): Promise<void> };

/**
 * The server at SCORECAST_URL, or one in a child process. In the user's own process it would be
 * held up by a task that blocks, and would meet a test's fake timers and mocks.
 */
export async function reachServer(slots: number): Promise<Reached> {
  const url = process.env.SCORECAST_URL?.trim();
  if (url) return { ...remoteSession(url), close: async () => {} };

  const main = join(import.meta.dirname, "main.js");
  // Detached, it does not get the terminal's Ctrl-C, after which there are still outputs to store.
  const child = spawn(process.execPath, [main, "session", "--slots", `${slots}`], {
    detached: true,
  });
  let said = "";
  const keep = (text: string) => {
    said += text;
  };
  child.on("error", ({ message }) => keep(message));
  child.stdin.on("error", () => {});
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    keep(text);
    process.stderr.write(text);
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const first = await lines.next();
  if (first.done) {
    await closed;
    throw new Error(`Scorecast did not start. ${said.trim()}`);
  }
  const address = JSON.parse(first.value);
  return {
    client: connect(address.url, address.apiKey),
    linkBase: address.linkBase,
    local: true,
    async close() {
      child.stdin.end();
      await lines.next();
      for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref();
    },
  };
}
