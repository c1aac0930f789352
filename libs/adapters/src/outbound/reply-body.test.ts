import { once } from "node:events";
import { createServer } from "node:http";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { createOutbound } from "./create-outbound.ts";
import { ReplyBody } from "./reply-body.ts";

const MiB = 2 ** 20;

test("large replies that are under way are not in memory", async () => {
  setFlagsFromString("--expose-gc");
  const before = process.memoryUsage().arrayBuffers;
  const replies = Array.from({ length: 8 }, () => new ReplyBody());
  onTestFinished(() => replies.forEach((reply) => void reply.close()));
  for (let n = 0; n < 12; n++) for (const reply of replies) reply.add(Buffer.alloc(MiB, n));

  await vi.waitFor(() => {
    runInNewContext("gc")();
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(16 * MiB);
  }, 10_000);
  const whole = replies[7].read();
  expect([whole.length, whole[0], whole.at(-1)]).toEqual([12 * MiB, 0, 11]);
});

test.each(["keep-alive", "close"])("they come back whole (%s)", async (connection) => {
  const text = `${"é".repeat(MiB)}end`;
  const server = createServer((_, response) => response.writeHead(200, { connection }).end(text));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const outbound = createOutbound({ guard: false, allowHosts: [] });
  onTestFinished(() => outbound.close().then(() => void server.close()));
  const request = { url: `http://127.0.0.1:${server.address().port}`, timeoutMs: 20_000 };

  expect((await outbound.request(request)).text === text).toBe(true);
  await expect(outbound.request({ ...request, maxBytes: 2 * MiB })).rejects.toThrow("more than");
  vi.stubEnv("TMPDIR", "/no/such/folder");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(outbound.request(request)).rejects.toThrow("/no/such/folder");
});
