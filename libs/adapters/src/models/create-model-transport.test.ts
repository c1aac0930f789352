import { RunMustPause } from "@scorecast/core";
import { afterAll, afterEach, beforeEach, describe, expect, it, type Mock, vi } from "vitest";
import { startModelServer } from "../../../../tools/model-server/index.ts";
import { createOutbound, type Outbound } from "../outbound/create-outbound.ts";
import { createModelTransport } from "./create-model-transport.ts";
import { openai } from "./openai.ts";
import { modelPrice, pricingOf } from "./prices.ts";

const key = "the-test-key-123";
const server = await startModelServer({ apiKey: key });
const hello = { messages: [{ role: "user", content: "Hello" }] };
const atOnce = { "retry-after-ms": "0" };
let outbound: Outbound;
let control: { signal: AbortSignal; admit: Mock; spend: Mock };
let canceller: AbortController;

beforeEach(() => {
  server.reset();
  outbound = createOutbound({ guard: false, allowHosts: [] });
  canceller = new AbortController();
  control = { signal: canceller.signal, admit: vi.fn(), spend: vi.fn() };
});
afterEach(() => outbound.close());
afterAll(() => server.close());

function connect(model = {}, stored = { KEY: key }) {
  const secrets = {
    read: async (name, origin) => (origin === server.url ? stored[name] : undefined),
    setting: async (name) => stored[name],
  };
  const baseUrl = model.provider === "anthropic" ? server.url : server.openaiBaseUrl;
  return createModelTransport(
    { provider: "openai", model: "m", baseUrl, secret: "KEY", ...model },
    { secrets, outbound },
  );
}

async function call(reply, model = {}, request = hello) {
  server.reset(typeof reply === "function" ? reply : () => reply);
  return (await connect(model))(request, control).catch((error) => error);
}

async function many(count, concurrency) {
  let left = count;
  const worker = async () => {
    const transport = await connect();
    while (left-- > 0) await transport(hello, control);
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
}

describe.each(["openai", "anthropic"])("%s", (provider) => {
  it("reads the text after the thinking, and prices the call", async () => {
    const reply = await call(
      { thinking: "Hmm", text: "Hi" },
      { provider, price: { input: 10, output: 50 } },
    );
    expect(reply).toEqual({
      text: "Hi",
      stop: "end",
      usage: { inputTokens: 100, outputTokens: 20 },
      costUsd: 0.002,
    });
    expect(control.spend.mock.calls.map(([usd]) => usd)).toEqual([0.002]);
    expect(server.requests[0].body).not.toHaveProperty("temperature");
  });

  it("sends a system message, an image, a schema, params, headers and a query", async () => {
    const images = ["data:image/png;base64,AAAA"];
    const replySchema = { type: "object", properties: {}, additionalProperties: false };
    const messages = [
      { role: "system", content: "Be brief" },
      { role: "user", content: "Half \ud83d" },
    ];
    const model = {
      provider,
      maxTokens: 9,
      params: { temperature: 0 },
      query: { v: "1" },
      headers: { "X-Gate": { secret: "KEY" } },
    };
    expect((await call("ok", model, { messages, images, replySchema })).text).toBe("ok");
    const [request] = server.requests;
    expect(request).toMatchObject({
      prompt: "Be brief\n\nHalf \ufffd",
      images,
      headers: { "x-gate": key },
    });
    expect(request.path).toMatch(/\?v=1$/);
    expect(request.body).toMatchObject(
      provider === "openai"
        ? {
            temperature: 0,
            max_completion_tokens: 9,
            response_format: { json_schema: { schema: replySchema } },
          }
        : { temperature: 0, max_tokens: 9, output_config: { format: { schema: replySchema } } },
    );
  });

  it.each([
    [{ refusal: "No" }, { stop: "refused", text: "No" }],
    [{ text: "Cut", cutOff: true }, { stop: "truncated" }],
    [
      { text: null, usage: null },
      { text: "", stop: "end", costUsd: null },
    ],
    [{ html: "<html>Sign in</html>" }, { code: "PROVIDER_ERROR", raw: "<html>Sign in</html>" }],
    [
      { error: { message: "Upstream" } },
      { code: "PROVIDER_ERROR", reason: expect.stringContaining("Upstream") },
    ],
    [
      { status: 400, body: { error: { message: "Bad", input: "insufficient_quota" } } },
      { code: "PROVIDER_ERROR" },
    ],
    [{ status: 404 }, { code: "PROVIDER_ERROR" }],
  ])("takes %j in one call", async (reply, outcome) => {
    expect(await call(reply, { provider })).toMatchObject(outcome);
    expect(server.calls).toBe(1);
  });

  it("sends a case's messages under the roles that the provider knows", async () => {
    const roles = ["System", "human", "AI", "tool"];
    await call("ok", { provider }, { messages: roles.map((role) => ({ role, content: role })) });
    const sent = server.requests[0].body.messages.map(({ role }) => role);
    expect(sent).toEqual([
      ...(provider === "openai" ? ["system"] : []),
      "user",
      "assistant",
      "user",
    ]);
  });

  it("is rejected for what the provider forbids, and names the setting", async () => {
    const error = await call("ok", { provider }, { ...hello, replySchema: { type: "object" } });
    expect(error.reason).toContain('"outputMode"');
    await call("ok", { provider, params: { made_up: 1 } });
    expect(server.rejected).toMatchObject([{ status: 400 }]);
    const plain = await call("ok", { provider, outputMode: "text" }, { ...hello, replySchema: {} });
    expect(plain.text).toBe("ok");
  });

  it("retries a dropped connection and passing faults, with leave for each attempt", async () => {
    const faults = [
      { drop: true },
      ...[408, 409, 429, 500].map((status) => ({ status, headers: atOnce })),
    ];
    expect((await call(({ number }) => faults[number - 1] ?? "ok", { provider })).text).toBe("ok");
    expect(control.admit).toHaveBeenCalledTimes(6);
    expect(control.spend).toHaveBeenCalledTimes(1);
  });

  it.each([
    { status: 401 },
    { status: 403 },
    { status: 429, error: { code: "insufficient_quota" } },
    { status: 400, error: { message: "Your credit balance is too low" } },
    { status: 429, headers: { "retry-after": "3600" } },
  ])("pauses at once on %j", async (reply) => {
    expect(await call(reply, { provider })).toBeInstanceOf(RunMustPause);
    expect(server.calls).toBe(1);
  });
});

describe("keys", () => {
  it("go to the default address as OPENAI_BASE_URL moves it", async () => {
    const model = { baseUrl: undefined, secret: undefined };
    const stored = { OPENAI_BASE_URL: `${server.openaiBaseUrl}/` };
    await expect(connect(model, stored)).rejects.toMatchObject({ code: "SECRET_MISSING" });
    await (await connect(model, { ...stored, OPENAI_API_KEY: `${key}\n` }))(hello, control);
    expect(server.calls).toBe(1);
  });

  it("do not go to a model's own address unless it names one", async () => {
    const transport = await connect({ secret: undefined }, { OPENAI_API_KEY: key });
    await expect(transport(hello, control)).rejects.toThrow(/provided: none.*names its "secret"/);
  });

  it.each([{ status: 401 }, { status: 400 }, { text: `Got ${key}`, error: undefined }])(
    "are hidden when %j echoes one",
    async (reply) => {
      const outcome = await call({ error: { message: `Got ${key}` }, ...reply });
      const shown = `${outcome.message} ${JSON.stringify(outcome)}`;
      expect(shown).toContain("Got [redacted]");
      expect(shown).not.toContain(key);
    },
  );
});

it("takes a base address with part of the path on it", async () => {
  expect((await call("ok", { provider: "anthropic", baseUrl: server.openaiBaseUrl })).text).toBe(
    "ok",
  );
  expect((await call("ok", { baseUrl: `${server.openaiBaseUrl}/chat/completions` })).text).toBe(
    "ok",
  );
});

describe("stopping", () => {
  it("aborts the request at the time-out", async () => {
    expect((await call({ hang: true }, { timeoutSec: 1 })).code).toBe("TIMEOUT");
    await expect.poll(() => server.requests.map(({ aborted }) => aborted)).toEqual([true]);
  });

  it.each([{ hang: true }, { status: 503, headers: { "retry-after": "200" } }])(
    "ends %j on cancel",
    async (reply) => {
      const outcome = call(reply);
      await expect.poll(() => server.calls, { timeout: 30_000 }).toBe(1);
      canceller.abort("cancelled");
      expect(await outcome).toBe("cancelled");
      await expect.poll(() => server.inFlight).toBe(0);
    },
  );

  it("makes no attempt that the run does not admit", async () => {
    control.admit
      .mockImplementationOnce(() => {})
      .mockImplementation(() => {
        throw new Error("paused");
      });
    expect((await call({ status: 503 })).message).toBe("paused");
    expect(server.calls).toBe(1);
  });

  it("gives up on a server that stays broken", async () => {
    expect((await call({ status: 500, headers: atOnce })).code).toBe("PROVIDER_ERROR");
    expect(server.calls).toBe(6);
  });
});

describe("rate limits", () => {
  it("gets every call answered when one in five is refused", async () => {
    server.reset(({ number }) => (number % 5 ? "ok" : { status: number % 10 ? 429 : 503 }));
    await many(200, 16);
    expect(control.spend).toHaveBeenCalledTimes(200);
  });

  it("flies fewer calls across transports, and climbs back", async () => {
    server.reset(() => (server.inFlight > 4 ? { status: 429, headers: atOnce } : { delayMs: 10 }));
    await many(200, 16);
    expect(server.calls).toBeLessThan(280);
    server.reset(() => ({ delayMs: 20 }));
    await many(200, 16);
    expect(server.inFlightPeak).toBeGreaterThan(8);
  });
});

it("prices listed models, cached tokens at their own rate, and unknown ones as null", async () => {
  expect(await modelPrice({ provider: "openai", model: "gpt-4o" })).toEqual({
    input: 2.5,
    output: 10,
  });
  expect(await modelPrice({ provider: "openai", model: "home-made" })).toBeNull();
  const usage = { inputTokens: 1000, outputTokens: 100, cachedTokens: 400 };
  expect((await call({ usage }, { model: "gpt-4o" })).costUsd).toBeCloseTo(
    (600 * 2.5 + 400 * 1.25 + 100 * 10) / 1e6,
    12,
  );
  const claude = { provider: "anthropic", model: "claude-sonnet-4-5" };
  expect((await call({ usage }, claude)).costUsd).toBeCloseTo(
    (600 * 3 + 400 * 0.3 + 100 * 15) / 1e6,
    12,
  );
});

it("takes a model's own price before the price list's", async () => {
  const model = { model: "gpt-4o", price: { input: 10, output: 50 } };
  expect((await call("Hi", model)).costUsd).toBe(0.002);
});

it.each([
  ["schema_enforcement_failed", { text: "", stop: "end" }],
  ["pause_turn", { stop: "truncated" }],
  ["model_context_window_exceeded", { stop: "truncated" }],
])("takes no whole reply from Anthropic's %s", async (stop_reason, reply) => {
  const body = { content: [{ type: "text", text: '{"score": 1}' }], stop_reason };
  expect(await call({ body }, { provider: "anthropic" })).toMatchObject(reply);
});

it("prices the cache writes that an OpenAI-compatible server reports", async () => {
  const prompt_tokens_details = { cached_tokens: 400, cache_write_tokens: 500 };
  const usage = { prompt_tokens: 1000, completion_tokens: 0, prompt_tokens_details };
  const pricing = await pricingOf({ provider: "anthropic", model: "claude-sonnet-4-5" });
  const reply = openai.read({ choices: [{ message: { content: "Hi" } }], usage });
  expect(pricing.cost(reply.usage)).toBeCloseTo((100 * 3 + 400 * 0.3 + 500 * 3.75) / 1e6, 12);
});
