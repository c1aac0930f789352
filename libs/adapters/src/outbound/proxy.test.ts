import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterAll, beforeEach, describe, expect, it, vi } from "vitest";
import { ConnectionBroken, createOutbound } from "./create-outbound.ts";
import { proxyFor } from "./proxy-for.ts";

// No name is looked up for real, and the proxy below sends everything to the test's own server.
vi.mock("node:dns", async (original) => ({
  ...(await original()),
  promises: {
    async lookup(name) {
      const address = { "llm.test": "10.1.2.3", "inside.test": "10.9.9.9" }[name];
      if (address) return [{ address, family: 4 }];
      throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: "ENOTFOUND" });
    },
  },
}));

describe("choosing a proxy", () => {
  const via = (url, env) => proxyFor(new URL(url), env)?.host;

  it("goes by the scheme, in either letter case, with or without http://", () => {
    const env = { HTTPS_PROXY: "http://secure:1", http_proxy: "plain:2" };
    expect([via("https://a.test", env), via("http://a.test", env)]).toEqual([
      "secure:1",
      "plain:2",
    ]);
    expect(via("http://a.test", { HTTPS_PROXY: "http://secure:1" })).toBeUndefined();
  });

  it.each([
    ["https://api.a.test", "x.test, a.test", undefined],
    ["https://api.a.test", ".A.test", undefined],
    ["https://a.test", "*.a.test", undefined],
    ["https://a.test", "*", undefined],
    ["https://a.test", "a.test:443", undefined],
    ["https://10.1.2.3", "10.0.0.0/8", undefined],
    ["https://localhost:11434", "", undefined],
    ["https://[::1]", "", undefined],
    ["https://nota.test", "a.test,", "p:1"],
    ["https://a.test", "a.test:8443", "p:1"],
    ["https://a.test", "10.0.0.0/8", "p:1"],
  ])("sends %s with NO_PROXY=%s through %s", (url, NO_PROXY, proxy) => {
    expect(via(url, { HTTPS_PROXY: "p:1", NO_PROXY })).toBe(proxy);
  });

  it("names a variable that it cannot use, but not its value", () => {
    expect(() => via("https://a.test", { HTTPS_PROXY: "ftp://me:pw@p" })).toThrow(
      /^HTTPS_PROXY must be an address such as http:\/\/proxy.example.com:3128.$/,
    );
  });
});

describe("through a proxy", async () => {
  const asked = [];
  const service = createServer(({ headers }, response) => response.end(`for ${headers.host}`));
  const proxy = createServer(({ url, headers }, response) => {
    asked.push(url);
    response.end(headers["proxy-authorization"]);
  }).on("connect", ({ url }, socket) => {
    asked.push(`CONNECT ${url}`);
    if (url.endsWith(":443")) return socket.end("HTTP/1.1 407 Who are you\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const onward = connect(service.address().port, "127.0.0.1");
    socket.on("error", () => onward.destroy()).pipe(onward);
    onward.on("error", () => socket.destroy()).pipe(socket);
  });
  for (const server of [service, proxy]) await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://me:p%40ss@127.0.0.1:${proxy.address().port}`;
  beforeEach(() => void asked.splice(0));
  afterAll(() => void [service.close(), proxy.close()]);

  function get(url, allowHosts) {
    const env = { HTTP_PROXY: address, HTTPS_PROXY: address };
    const outbound = createOutbound({ guard: Boolean(allowHosts), allowHosts, env });
    return outbound
      .request({ url, timeoutMs: 60_000 })
      .catch((error) => error)
      .finally(() => outbound.close());
  }

  it("signs in to it", async () => {
    expect((await get("http://llm.test/v1")).text).toBe(`Basic ${btoa("me:p@ss")}`);
    expect(asked).toEqual(["http://llm.test/v1"]);
  });

  it("tunnels TLS, and names the proxy that refuses", async () => {
    const error = await get("https://llm.test/v1");
    expect(asked).toEqual(["CONNECT llm.test:443"]);
    expect(error).toBeInstanceOf(ConnectionBroken);
    expect(error.reason).toMatch(/through the proxy 127.0.0.1:\d+ failed: .*407/);
    expect(error.reason).not.toContain("p%40ss");
  });

  it("asks for the very address that the guard checked", async () => {
    expect((await get("http://llm.test", ["10.1.0.0/16"])).text).toBe("for llm.test");
    expect(asked).toEqual(["CONNECT 10.1.2.3:80"]);
  });

  it("leaves only a name that the operator allows to the proxy", async () => {
    expect((await get("http://unknown.test", ["unknown.test"])).text).toBe("for unknown.test");
    asked.length = 0;
    for (const host of ["inside.test", "unknown.test"])
      expect((await get(`http://${host}`, [])).reason).toContain("SCORECAST_ALLOW_HOSTS");
    expect(asked).toEqual([]);
  });
});
