import { hash } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { getIntrospectionQuery } from "graphql";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { apiOf } from "../../../../e2e/support/api.ts";
import { startServer } from "../../../../e2e/support/start-server.ts";
import { startScorecast } from "../start-scorecast.ts";

const web = {
  "index.html": "home",
  "scorecard.html": '<script src="/a.js"></script><script>go("é")</script>',
  "scorecard/tree.txt": "tree",
  "404.html": "lost",
  "_next/static/a.js": "code",
};
let server;
beforeAll(async () => {
  server = await startServer({}, web);
});
afterAll(() => server.close());

const call = (path, init) => fetch(server.url + path, init);
const post = (path, body, headers) =>
  call(path, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...headers },
  });
const list = { query: "{ scorecards { nodes { id } } }" };
const startBeside = (settings, port = 0) =>
  startScorecast(
    { ...server.settings, ...settings },
    { http: { host: "127.0.0.1", port }, notice() {} },
  );

async function signIn(proof) {
  const response = await post("/api/session", proof, { origin: server.url });
  return response.headers.get("set-cookie");
}

/** Resolves with the first message, or the code that the socket closed with. */
async function greet(headers, payload) {
  const socket = new WebSocket(
    `${server.url.replace("http", "ws")}/graphql`,
    "graphql-transport-ws",
    { headers },
  );
  await once(socket, "open");
  socket.on("error", () => {}).send(JSON.stringify({ type: "connection_init", payload }));
  const [first] = await Promise.race([once(socket, "message"), once(socket, "close")]);
  socket.terminate();
  return typeof first === "number" ? first : JSON.parse(first).type;
}

describe("keys", () => {
  test.each(["/healthz", "/readyz"])("%s needs none", async (path) => {
    expect(await (await call(path)).json()).toEqual({ status: "ok" });
  });

  test.each(["/graphql?query={_service{sdl}}", "/metrics", "/api/judges", "/mcp"])(
    "%s refuses a missing or wrong one, in JSON",
    async (path) => {
      for (const headers of [
        {},
        { authorization: "Bearer wrong" },
        { authorization: server.adminKey },
      ]) {
        const response = await call(path, { headers });
        expect([response.status, (await response.json()).error.kind]).toEqual([
          401,
          "Unauthenticated",
        ]);
      }
    },
  );

  test("a WebSocket needs one too", async () => {
    expect(await greet({}, { authorization: `Bearer ${server.adminKey}` })).toBe("connection_ack");
    expect(await greet({}, { authorization: "Bearer wrong" })).toBe(4403);
    expect(await greet({}, undefined)).toBe(4403);
    expect(await greet({}, { padding: "x".repeat(2 ** 20) })).toBe(1006);
  });

  test("a role that falls short is told so", async () => {
    const viewer = await server.newKey("VIEWER");
    const { errors } = await viewer.ask("mutation { bundleApply(bundle: {}) { __typename } }");
    expect(errors).toMatchObject([
      { message: expect.stringMatching(/role member/), extensions: { code: "Forbidden" } },
    ]);
  });

  test("metrics count requests and workers", async () => {
    await call("/healthz");
    const text = await (await server.api.fetch("/metrics")).text();
    expect(text).toMatch(/^scorecast_http_requests_total\{route="healthz",status="200"\} [1-9]/m);
    expect(text).toMatch(/^scorecast_worker_slots\{runtime="default"\} 4$/m);
  });

  test("an egress address that was never given out is not found", async () => {
    expect((await post("/api/egress/unknown", { output: "x" })).status).toBe(404);
  });
});

describe("the cookie", () => {
  test("comes for a key or a link's token, and goes on signing out", async () => {
    const { signInTokenCreate: token } = await server.api.query("mutation { signInTokenCreate }");
    expect(await signIn({ key: "wrong" })).toBeNull();
    for (const proof of [{ key: server.adminKey }, { token }]) {
      const set = await signIn(proof);
      expect(set).toMatch(/HttpOnly; SameSite=Strict/);
      expect(set).not.toContain(server.adminKey);
      const headers = { cookie: set.split(";")[0], origin: server.url };
      expect((await post("/graphql", list, headers)).status).toBe(200);
      await call("/api/session", { method: "DELETE", headers });
      expect((await post("/graphql", list, headers)).status).toBe(401);
    }
  });

  test("works only from the server's own pages", async () => {
    const [cookie] = (await signIn({ key: server.adminKey })).split(";");
    expect(await greet({ cookie, origin: server.url })).toBe("connection_ack");
    for (const origin of ["http://127.0.0.1:1", "null"]) {
      expect((await post("/graphql", list, { cookie, origin })).status).toBe(403);
      expect((await post("/api/session", { key: server.adminKey }, { origin })).status).toBe(403);
      expect(await greet({ cookie, origin })).toBe(4403);
    }
    expect(
      (await call("/metrics", { headers: { cookie, "sec-fetch-site": "same-site" } })).status,
    ).toBe(403);
  });

  test("has another name on another installation", async () => {
    const other = await startBeside({ secretKey: Buffer.alloc(32) });
    const body = JSON.stringify({ key: other.adminKey });
    const theirs = await fetch(`${other.url}/api/session`, { method: "POST", body });
    await other.close();
    const nameIn = (set) => set.split("=")[0];
    expect(nameIn(theirs.headers.get("set-cookie"))).not.toBe(
      nameIn(await signIn({ key: server.adminKey })),
    );
  });
});

describe("limits", () => {
  const results = (size) =>
    `query ($n: Int = ${size}) { scorecards(first: $n) { nodes { results(first: $n) { nodes { id task output } } } } }`;
  const doubling = Array.from(
    { length: 40 },
    (_, n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`,
  );
  const nested = JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`);

  test.each([
    ["tokens", `{ ${"__typename ".repeat(6000)} }`, {}, /5000 tokens/],
    [
      "depth",
      `{ scorecard(id: "x") { ${"parent { ".repeat(20)} id ${"}".repeat(20)} } }`,
      {},
      /nests 22 deep/,
    ],
    ["cost, in variables", results(1), { n: 500 }, /smaller pages/],
    ["cost, in defaults", results(500), {}, /smaller pages/],
    [
      "cost, in fragments",
      `{ ...f0 } ${doubling.join(" ")} fragment f40 on Query { __typename }`,
      {},
      /fewer fields/,
    ],
    [
      "JSON depth",
      "mutation ($b: JSON!) { bundleApply(bundle: $b) { __typename } }",
      { b: nested },
      /100 deep/,
    ],
  ])(
    "a query past its %s is refused, over HTTP and WebSocket",
    async (_, query, variables, message) => {
      expect((await server.api.ask(query, variables)).errors[0].message).toMatch(message);
      const socket = server.api.socket();
      const errors = await socket
        .iterate({ query, variables })
        .next()
        .then(
          ({ value }) => value.errors,
          (errors) => errors,
        );
      expect(errors[0].message).toMatch(message);
      await socket.dispose();
    },
  );

  test.each(["/graphql", "/api/models", "/mcp"])(
    "a body for %s that is not JSON is not quoted back",
    async (path) => {
      const headers = { "content-type": "application/json" };
      const response = await server.api.fetch(path, {
        method: "POST",
        headers,
        body: '{"value": hunter2}',
      });
      expect(response.status).toBe(400);
      expect(await response.text()).not.toContain("hunter2");
    },
  );

  test("introspection and ordinary pages are within them", async () => {
    expect((await server.api.query(getIntrospectionQuery())).__schema.queryType.name).toBe("Query");
    expect(await server.api.query(results(100))).toEqual({ scorecards: { nodes: [] } });
  });

  test.each(["/graphql", "/api/session", "/api/egress/unknown"])(
    "a huge body for %s is refused unread",
    async (path) => {
      const headers = {
        authorization: `Bearer ${server.adminKey}`,
        "content-type": "application/json",
        "content-length": 2 ** 30,
      };
      const sending = request(server.url + path, { method: "POST", headers }).on("error", () => {});
      sending.write("{");
      const [response] = await once(sending, "response");
      expect(response.statusCode).toBe(413);
      expect(JSON.stringify(await json(response))).toMatch(/MiB|KiB|bytes/);
      sending.destroy();
    },
  );

  test("a key past its rate is told when to come back", async () => {
    const slow = await startBeside({ requestsPerSecond: 0.01 });
    const ask = (key) =>
      fetch(`${slow.url}/graphql?query={__typename}`, {
        headers: { authorization: `Bearer ${key}` },
      });
    const answers = [
      await ask(slow.adminKey),
      await ask(slow.adminKey),
      await ask((await server.newKey()).key),
    ];
    await slow.close();
    expect(answers.map(({ status }) => status)).toEqual([200, 429, 200]);
    expect(Number(answers[1].headers.get("retry-after"))).toBeGreaterThan(0);
  });

  test("operations on a WebSocket count against the same rate", async () => {
    const slow = await startBeside({ requestsPerSecond: 0.01 });
    onTestFinished(slow.close);
    const api = apiOf(slow.url, slow.adminKey);
    await api.query("{ __typename }");
    await expect(api.socket().iterate({ query: "{ __typename }" }).next()).rejects.toMatchObject([
      { message: expect.stringContaining("SCORECAST_REQUESTS_PER_SECOND") },
    ]);
  });
});

describe("the web app", () => {
  test("a page may run its own inline scripts and no others", async () => {
    const response = await call("/scorecard?id=1");
    expect(await response.text()).toBe(web["scorecard.html"]);
    expect(response.headers.get("content-security-policy")).toContain(
      `script-src 'self' 'sha256-${hash("sha256", 'go("é")', "base64")}';`,
    );
  });

  test.each([
    ["/", 200, "home"],
    ["/scorecard/tree.txt", 200, "tree"],
    ["/_next/static/a.js", 200, "code"],
    ["/nowhere", 404, "lost"],
    ["/%E0%A4%A", 404, "lost"],
    ["/a%00.js", 404, "lost"],
  ])("%s is %d", async (path, status, text) => {
    const response = await call(path);
    expect([response.status, await response.text()]).toEqual([status, text]);
  });

  test("no file outside it is served", async () => {
    const dataFolder = server.settings.dataDir.split("/").at(-1);
    expect((await call(`/..%2f${dataFolder}%2fadmin-key`)).status).toBe(404);
  });
});

test("a client that offers HTTP/2 by upgrade gets a plain answer", async () => {
  const headers = {
    connection: "Upgrade",
    upgrade: "h2c",
    authorization: `Bearer ${server.adminKey}`,
    "content-type": "application/json",
  };
  const sending = request(`${server.url}/graphql`, { method: "POST", headers }).end(
    JSON.stringify(list),
  );
  const [response] = await once(sending, "response");
  expect(await json(response)).toEqual({ data: { scorecards: { nodes: [] } } });
});

test("another command on the data folder links to the server that stays, and cannot take its port", async () => {
  const other = await startBeside({});
  await other.close();
  expect(other.url).not.toBe(server.url);
  expect(other.linkBase).toBe(server.url);
  await expect(startBeside({}, Number(new URL(server.url).port))).rejects.toThrow(/in use.*--port/);
});
