import { RunMustPause } from "@scorecast/core";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { callUntilAnswered } from "./call-until-answered.ts";
import { ModelQueue } from "./model-queue.ts";

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
const seconds = () => performance.now() / 1000;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

beforeEach(() => {
  seed = 12_345;
  vi.useFakeTimers();
  vi.spyOn(Math, "random").mockImplementation(random);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Runs cases on a fake clock. `provider` gives a setback for a case (null: the trivial request). */
async function run(provider, { cases = 300, concurrency = 64, latencyMs = 200, ...options } = {}) {
  const queue = new ModelQueue("m");
  const seen = { answered: 0, failures: 0, trivial: 0, errors: [], reasons: new Set(), sent: [] };
  const control = {
    signal: new AbortController().signal,
    admit: options.admit ?? (() => {}),
    waiting: (reason) => seen.reasons.add(reason),
  };
  async function send(item) {
    seen.sent.push(seconds());
    const setback = provider(item);
    await sleep(setback ? (setback.afterMs ?? 5) : latencyMs * (0.5 + random()));
    if (!setback) return { answer: item };
    seen.failures += 1;
    return { setback: { reason: "It failed.", ...setback }, error: new Error(`case ${item}`) };
  }
  let next = 0;
  async function work() {
    while (next < cases && !seen.paused) {
      const item = next++;
      await callUntilAnswered(queue, {
        control,
        requestsPerMinute: options.requestsPerMinute,
        send: () => send(item),
        sendTrivial: () => ++seen.trivial && send(null),
      }).then(
        () => seen.answered++,
        (error) => {
          if (error instanceof RunMustPause) seen.paused = error.message;
          else seen.errors.push(error.message);
        },
      );
    }
    seen.took = seconds();
  }
  const done = Promise.all(Array.from({ length: concurrency }, work));
  while ((await Promise.race([done, "not yet"])) === "not yet")
    await vi.advanceTimersByTimeAsync(5000);
  return seen;
}

const downFor = (from, to, setback) => () => seconds() >= from && seconds() < to && setback;

describe("an outage", () => {
  it.each([
    { concurrency: 64, latencyMs: 200, setback: { kind: "busy" } },
    { concurrency: 64, latencyMs: 8000, setback: { kind: "broken" } },
    { concurrency: 64, latencyMs: 200, setback: { kind: "limited" } },
    { concurrency: 64, latencyMs: 200, setback: { kind: "late", afterMs: 30_000 } },
    { concurrency: 1, latencyMs: 200, setback: { kind: "broken" } },
    { concurrency: 1, latencyMs: 200, setback: { kind: "late", afterMs: 30_000 } },
  ])("of two minutes loses nothing and gets few calls: %j", async ({ setback, ...options }) => {
    const from = options.latencyMs / 500;
    const cases = 10 * options.concurrency;
    const seen = await run(downFor(from, from + 120, setback), { ...options, cases });
    expect(seen.answered).toBe(cases);
    expect(seen.failures).toBeLessThan(110);
    expect(seen.took).toBeLessThan(150 + (options.latencyMs * 15) / 1000);
    expect([...seen.reasons]).toContain(
      "Waiting for m to answer again, trying one call at a time. It failed.",
    );
  });

  it("pauses the run after ten minutes", async () => {
    const seen = await run(downFor(0.5, 9999, { kind: "broken" }));
    expect(seen).toMatchObject({ errors: [], paused: expect.stringContaining("for 10 minutes") });
    expect(seen.took).toBeGreaterThan(600);
    expect(seen.took).toBeLessThan(615);
  });

  it.each([1, 64])("pauses soon if no call ever succeeded, %i at a time", async (concurrency) => {
    const seen = await run(() => ({ kind: "broken" }), { concurrency });
    expect(seen).toMatchObject({ errors: [], paused: expect.stringContaining("No call to m") });
    expect(seen.took).toBeLessThan(30);
  });

  it("lets go of the calls of a run that is paused meanwhile", async () => {
    const admit = () => {
      if (seconds() > 30) throw new RunMustPause("By hand.");
    };
    const seen = await run(downFor(0.5, 9999, { kind: "busy" }), { admit });
    expect(seen.paused).toBe("By hand.");
    expect(seen.took).toBeLessThan(31);
  });
});

describe.each(["broken", "busy", "limited", "late"])("a case that alone is %s", (kind) => {
  it.each([
    { bad: [0], cases: 1, concurrency: 1 },
    { bad: [0, 9], cases: 10, concurrency: 1 },
    { bad: [3, 92, 93, 94, 95, 96, 97, 98, 99], cases: 100, concurrency: 16 },
  ])("is an error, and the run goes on: %j", async ({ bad, ...options }) => {
    const seen = await run((item) => bad.includes(item) && { kind }, options);
    expect(seen.errors.sort()).toEqual(bad.map((item) => `case ${item}`));
    expect(seen.answered).toBe(options.cases - bad.length);
    expect(seen.took).toBeLessThan(120);
  });
});

it.each([
  ["broken", 0.3],
  ["busy", 0.6],
  ["limited", 0.2],
])("loses nothing when calls are %s at random, at %d", async (kind, share) => {
  const seen = await run(() => random() < share && { kind }, { cases: 2000, latencyMs: 1000 });
  expect(seen.answered).toBe(2000);
  // With no failures it takes 32 s.
  expect(seen.took).toBeLessThan(share > 0.5 ? 240 : 80);
});

describe("a rate limit", () => {
  function bucket(perSecond, burst, waitMs) {
    let [tokens, at] = [burst, 0];
    return () => {
      tokens = Math.min(burst, tokens + (seconds() - at) * perSecond);
      at = seconds();
      if (tokens < 1) return { kind: "limited", waitMs };
      tokens -= 1;
    };
  }
  function windows(most, length, saysWhen) {
    const counts = new Map();
    return () => {
      const window = Math.floor(seconds() / length);
      counts.set(window, (counts.get(window) ?? 0) + 1);
      const waitMs = saysWhen ? 1000 * Math.ceil((window + 1) * length - seconds()) : undefined;
      return counts.get(window) > most && { kind: "limited", waitMs };
    };
  }

  describe.each([8, 128])("with %i calls at once", (concurrency) => {
    it.each([
      ["a bucket", () => bucket(5, 5)],
      ["a bucket with Retry-After", () => bucket(5, 5, 1000)],
      ["a bucket with no burst", () => bucket(5, 1)],
      ["a bucket that holds a minute", () => bucket(5, 300)],
      ["windows of a second", () => windows(5, 1, false)],
      ["windows of a second with Retry-After", () => windows(5, 1, true)],
      ["windows of a minute", () => windows(300, 60, false)],
      ["windows of a minute with Retry-After", () => windows(300, 60, true)],
    ])("of 5 a second is learnt from %s", async (_, provider) => {
      const seen = await run(provider(), { cases: 600, concurrency });
      expect(seen.answered).toBe(600);
      expect(seen.failures).toBeLessThan(300);
      expect(seen.took).toBeLessThan(190);
    });
  });

  it("is forgotten when it is lifted", async () => {
    const limit = bucket(5, 5);
    const seen = await run(() => seconds() < 10 && limit(), { cases: 3000 });
    expect(seen.took).toBeLessThan(45);
  });

  it("that the model states draws no refusal", async () => {
    const seen = await run(windows(5, 1, true), { cases: 100, requestsPerMinute: 300 });
    expect(seen.failures).toBe(0);
    expect(seen.took).toBeLessThan(21);
    expect([...seen.reasons]).toEqual(["Waiting for m's limit of 300 requests a minute."]);
  });

  it("holds all calls for as long as one reply asks", async () => {
    const once = [{ kind: "limited", waitMs: 30_000 }];
    const seen = await run((item) => item === 100 && once.pop());
    expect(seen.sent.filter((at) => at > 0.5 && at < 30)).toEqual([]);
    expect(seen.took).toBeLessThan(32);
    expect([...seen.reasons]).toEqual([
      "Waiting for m, whose provider asked for 30 s without calls.",
    ]);
  });
});
