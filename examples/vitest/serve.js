import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";

/** Uses the server at SCORECAST_URL, or else starts one on the embedded database for the tests. */
export default async function serve({ provide }) {
  const { SCORECAST_URL: url, SCORECAST_API_KEY: apiKey = randomUUID() } = process.env;
  if (url) return provide("scorecast", { url, apiKey });

  const server = spawn("scorecast", ["serve", "--port", "0"], {
    env: { ...process.env, SCORECAST_ADMIN_KEY: apiKey, SCORECAST_LOG_LEVEL: "error" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = once(server, "close");
  const address = await new Promise((resolve, reject) => {
    let said = "";
    server.stderr.on("data", (text) => {
      said += text;
      const serving = /^Serving (\S+) /m.exec(said);
      if (serving) resolve(serving[1]);
    });
    closed.then(() => reject(new Error(`Scorecast did not start: ${said}`)), reject);
  });
  provide("scorecast", { url: address, apiKey });
  return async () => {
    server.kill();
    await closed;
  };
}
