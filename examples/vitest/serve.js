import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Uses the server at SCORECAST_URL, or else starts one on the embedded database for the tests. */
export default async function serve({ provide }) {
  const { SCORECAST_URL: url, SCORECAST_API_KEY: apiKey = randomUUID() } = process.env;
  if (url) return provide("scorecast", { url, apiKey });

  const server = spawn("scorecast", ["serve", "--port", "0"], {
    env: { ...process.env, SCORECAST_ADMIN_KEY: apiKey, SCORECAST_LOG_LEVEL: "error" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  const [line] = await once(createInterface(server.stderr), "line");
  const [address] = /http:\/\/[\d.:]+/.exec(line) ?? [];
  if (!address) throw new Error(`Scorecast did not start: ${line}`);
  provide("scorecast", { url: address, apiKey });
  return async () => {
    server.kill();
    await exited;
  };
}
