import { readFileSync } from "node:fs";
import { protocols, RunMustPause } from "@scorecast/core";
import { afterAll, afterEach, beforeEach, describe, expect, it, type Mock, vi } from "vitest";
import { startModelServer } from "../../../../tools/model-server/index.ts";
import { createOutbound, type Outbound } from "../outbound/create-outbound.ts";
import { createModelTransport } from "./create-model-transport.ts";
import { modelPrice, pricingOf } from "./prices.ts";

const { openai } = protocols;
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
            max_tokens: 9,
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
    expect(server.calls).toBe(6);
    expect(control.admit.mock.calls.length).toBeGreaterThanOrEqual(6);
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
    const reply = ({ prompt }) => ({ hang: prompt === "Hello" });
    expect((await call(reply, { timeoutSec: 1 })).code).toBe("TIMEOUT");
    const real = server.requests.filter(({ prompt }) => prompt === "Hello");
    await expect.poll(() => real.map(({ aborted }) => aborted)).toEqual([true, true, true]);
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

  it("gives up on a request that alone breaks the server", async () => {
    const reply = ({ prompt }) => (prompt === "Hello" ? { status: 500, headers: atOnce } : "OK");
    expect((await call(reply)).code).toBe("PROVIDER_ERROR");
    expect([server.calls, control.spend.mock.calls.length]).toEqual([12, 1]);
  });
});

it("holds the calls that share a key for Retry-After, and no others", async () => {
  const query = { baseUrl: server.openaiBaseUrl, headers: { "x-team": { secret: "TEAM" } } };
  const team = (TEAM) => connect(query, { KEY: key, TEAM });
  const reasons = [];
  control.waiting = (reason) => reasons.push(reason);
  server.reset(({ number }) =>
    number > 1 ? "ok" : { status: 429, headers: { "retry-after": "99" } },
  );
  const held = [(await team("a"))(hello, control)];
  await expect.poll(() => reasons[0], { timeout: 30_000 }).toContain("asked for 99 s");
  held.push((await team("a"))(hello, control));
  expect((await (await team("b"))(hello, control)).text).toBe("ok");
  expect(server.calls).toBe(2);
  canceller.abort("cancelled");
  expect((await Promise.allSettled(held)).map(({ reason }) => reason)).toEqual([
    "cancelled",
    "cancelled",
  ]);
});

describe("replies that providers are known to send", () => {
  const file = new URL("./fixtures/provider-replies.json", import.meta.url);
  const replies = JSON.parse(readFileSync(file, "utf8"));
  const tokens = (outputTokens) => ({ usage: { outputTokens }, costUsd: outputTokens / 1000 });
  const pause = (words) => ({ message: expect.stringContaining(words) });
  const outcomes = {
    "thinking tokens only in the total": tokens(2020),
    "reasoning counted apart, and shorter than the answer": tokens(900),
    "a stated cost": { costUsd: 0.5 },
    "one input flagged, as a 403": { code: "REFUSED" },
    "an upstream fault inside a 200": { text: "second" },
    "a rate limit inside a 200": { text: "second" },
    "the provider gave up in mid-answer": { text: "second" },
    "a filter with a suffix and no message": { stop: "refused" },
    "a wrong key, as a 400 in a list": pause("not valid. Check the key in the secret KEY"),
    "a spent budget, as a 422": pause("then resume"),
    "a spend limit, as a 429": pause("then resume"),
  };

  it.each(replies)("$name ($seenAt)", async ({ name, protocol, status, body }) => {
    const price = name === "a stated cost" ? undefined : { input: 0, output: 1000 };
    const reply = ({ number }) => (number === 1 ? { status, body } : "second");
    const outcome = await call(reply, { provider: protocol, price });
    expect(outcome).toMatchObject(outcomes[name]);
    expect(outcome instanceof RunMustPause).toBe("message" in outcomes[name]);
    expect(server.calls).toBe("text" in outcomes[name] ? 2 : 1);
  });
});

it("sends the cap under the name that the server takes", async () => {
  const model = { provider: "openai", model: "m", maxTokens: 9 };
  for (const host of ["api.openai.com", "ours.openai.azure.com"])
    expect(openai.body(model, hello, new URL(`https://${host}`)).max_completion_tokens).toBe(9);

  const message =
    "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  server.reset(({ body }) => (body.max_tokens ? { status: 400, error: { message } } : "ok"));
  const transport = await connect(model);
  for (const _ of [1, 2]) expect((await transport(hello, control)).text).toBe("ok");
  expect(server.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 9, 9]);
});

it("sends Anthropic an image of up to 10 MB", async () => {
  const sized = (megabytes) => ({
    ...hello,
    images: [`data:image/png;base64,${"A".repeat(megabytes * 2 ** 20)}`],
  });
  expect((await call("ok", { provider: "anthropic" }, sized(6))).text).toBe("ok");
  expect((await call("ok", { provider: "anthropic" }, sized(11))).reason).toContain("10 MB");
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

it("a count of no tokens at all is no count, and so no cost of $0", () => {
  const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
  expect(openai.read({ choices: [{ message: { content: "Hi" } }], usage }).usage).toBeUndefined();
});
