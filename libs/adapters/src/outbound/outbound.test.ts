import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { retryAfterMs } from "./back-off.ts";
import { ConnectionBroken, createOutbound } from "./create-outbound.ts";
import { mayDial } from "./may-dial.ts";

describe("the guard's rule", () => {
  const may = (address, allowHosts = []) =>
    mayDial({ hostname: "llm.corp", port: 80, address }, allowHosts);

  it.each([
    ...[
      "127.0.0.1",
      "0.0.0.0",
      "10.1.2.3",
      "172.16.0.1",
      "192.168.1.1",
      "169.254.1.1",
      "100.64.0.1",
    ],
    ...[
      "224.0.0.1",
      "::",
      "::1",
      "fe80::1",
      "fd00::1",
      "::ffff:10.0.0.1",
      "::a00:1",
      "64:ff9b::a00:1",
    ],
    ...["2002:a00:1::", "no address"],
  ])("refuses %s", (address) => expect(may(address)).toBe(false));

  it.each(["8.8.8.8", "172.32.0.1", "2606:4700::1"])("allows %s", (address) =>
    expect(may(address)).toBe(true),
  );

  it("allows what the operator lists, and nothing near it", () => {
    for (const entry of [" LLM.corp", "llm.corp:80", "10.1.2.3", "10.1.2.3:80", "10.1.0.0/16"])
      expect(may("10.1.2.3", [entry]), entry).toBe(true);
    for (const entry of ["corp", "llm.corp:81", "10.1.2.4", "10.2.0.0/16", "fd00::/8", ""])
      expect(may("10.1.2.3", [entry]), entry).toBe(false);
    expect([may("::1", ["::1"]), may("::1", ["[::1]:80"])]).toEqual([true, true]);
  });
});

it("reads the wait that a response asks for", () => {
  const now = Date.parse("2030-01-01T00:00:00Z");
  expect(retryAfterMs({ "retry-after-ms": "20", "retry-after": "1" })).toBe(20);
  expect(retryAfterMs({ "retry-after": "2" })).toBe(2000);
  expect(retryAfterMs({ "retry-after": "Tue, 01 Jan 2030 00:00:03 GMT" }, now)).toBe(3000);
  expect([retryAfterMs({}), retryAfterMs({ "retry-after": "soon" })]).toEqual([
    undefined,
    undefined,
  ]);
});

describe("against a server on loopback", () => {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    if (request.url === "/moved") response.writeHead(302, { location: "/target" });
    response.end("hello");
  });
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => server.close());

  async function get(host, allowHosts, path = "/", maxBytes = undefined) {
    const outbound = createOutbound({ guard: true, allowHosts });
    const url = `http://${host}:${server.address().port}${path}`;
    return outbound.request({ url, timeoutMs: 60_000, maxBytes }).finally(() => outbound.close());
  }

  it.each(["127.0.0.1", "localhost"])("calls %s only when it is allowed", async (host) => {
    seen.length = 0;
    const error = await get(host, []).catch((thrown) => thrown);
    expect(error.code).toBe("PROVIDER_ERROR");
    expect(error.reason).toContain("SCORECAST_ALLOW_HOSTS");
    expect(error).not.toBeInstanceOf(ConnectionBroken);
    expect(seen).toEqual([]);
    expect((await get(host, ["127.0.0.1"])).text).toBe("hello");
  });

  it("follows no redirect", async () => {
    expect((await get("127.0.0.1", ["127.0.0.1"], "/moved")).status).toBe(302);
    expect(seen).not.toContain("/target");
  });

  it("stops at the size limit", async () => {
    await expect(get("127.0.0.1", ["127.0.0.1"], "/", 4)).rejects.toThrow("more than 4 bytes");
  });
});
