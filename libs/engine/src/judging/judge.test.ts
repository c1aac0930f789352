import { createOutbound } from "@scorecast/adapters";
import {
  criteriaSchema,
  draftJudge,
  NotMeasured,
  openScorer,
  pinScorer,
  prepareScorer,
  RunMustPause,
} from "@scorecast/core";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { startModelServer, verdictFor } from "../../../../tools/model-server/index.ts";
import { scorerTools } from "../steps/run-tools.ts";
import replies from "./fixtures/judge-replies.json";

const server = await startModelServer();
const outbound = createOutbound({ guard: false, allowHosts: [] });
const secrets = { read: async () => undefined, setting: async () => undefined };
const control = { signal: new AbortController().signal, admit() {}, spend() {} };
const item = { id: "1", task: "Capital of France?" };
const observed = (more = {}) => ({ output: "Paris", trace: [], snapshot: {}, ...more });
const criteria = criteriaSchema.parse([
  { id: "right", description: "Correct" },
  { id: "depth", description: "Deep", scale: { min: 1, max: 5 } },
  {
    id: "tier",
    description: "Tier",
    labels: [
      { label: "gold", value: 1 },
      { label: "tin", value: 0 },
    ],
  },
]);

beforeEach(() => server.reset());
afterAll(() => Promise.all([outbound.close(), server.close()]));

function pinned(judging = {}, model = {}, found = {}) {
  const price = { input: 10, output: 50 };
  const content = {
    provider: "openai",
    model: "m",
    baseUrl: server.openaiBaseUrl,
    price,
    ...model,
  };
  const spec = { kind: "model", model: "m", harness: "h", rubric: "Be right.", ...judging };
  const contents = { model: content, ...found };
  const find = ({ kind }) => contents[kind] && { kind, content: contents[kind] };
  return pinScorer(draftJudge("q", spec), { find });
}

async function run(judge, observation = observed(), { cache, connect, ...deps } = {}) {
  const tools = scorerTools({ secrets, outbound, ...deps }, cache);
  const ready = await prepareScorer(judge, connect ? { ...tools, connect } : tools);
  return ready.run({ case: item, observation }, control);
}

function askKind(what, judge, observation) {
  const { kind, scorer } = openScorer(judge);
  return kind[what](scorer, { case: item, observation });
}

function memoryCache() {
  const kept = new Map();
  return { get: async (key) => kept.get(key), put: (key, reply) => kept.set(key, reply) };
}

describe.each(["openai", "anthropic"])("over %s", (provider) => {
  it.each(replies.cases)("reads: $name", async (given) => {
    const { criteria: byId = {}, ...overall } = given.expect;
    server.reset(() => ({
      text: given.reply,
      refusal: given.refusal,
      cutOff: given.finishReason === "length",
    }));
    const judging = {
      criteria: criteriaSchema.optional().parse(given.criteria),
      passThreshold: given.passThreshold,
    };
    const { scores, detail } = await run(
      pinned(judging, { provider }),
      observed({ output: given.output ?? "Paris" }),
    );

    expect(scores).toHaveLength(1 + (given.criteria?.length ?? 0));
    expect(scores[0]).toMatchObject(overall);
    for (const [id, score] of Object.entries(byId))
      expect(scores.find(({ metric }) => metric === `judge:q:${id}`)).toMatchObject(score);
    expect(detail.raw).toBe(given.reply ?? given.refusal ?? "");
    expect(server.calls).toBe(overall.code === "VERDICT_INVALID" ? 2 : 1);
  });

  it("scores all criteria in one call, with the prompt that a preview shows", async () => {
    server.reset((call) => verdictFor(call, { depth: 0.5, tier: 0 }));
    const judge = pinned({ criteria }, { provider });
    const screenshot = "data:image/png;base64,AAAA";
    const observation = observed({ output: "```\n{expected}", snapshot: { screenshot } });
    const { scores, detail } = await run(judge, observation);

    expect(scores.map(({ value }) => value)).toEqual([0.5, 1, 0.5, 0]);
    const { text } = askKind("preview", judge, observation);
    expect(text).toContain("````\n```\n{expected}\n````");
    expect(server.requests).toMatchObject([{ prompt: text, images: [screenshot] }]);
    expect(detail).toMatchObject({
      prompt: text,
      model: "m",
      calls: 1,
      inputTokens: 100,
      costUsd: 0.002,
      cached: false,
    });
  });
});

it("asks once more with the problem named, and accounts for both calls", async () => {
  server.reset(({ number }) => (number === 1 ? '{"score": 7}' : '{"score": 0.7}'));
  const { scores, detail } = await run(pinned());
  const [first, second] = server.requests.map(({ prompt }) => prompt);
  expect(second.startsWith(first)).toBe(true);
  expect(second.slice(first.length)).toContain("is 7, but must be a number from 0 to 1");
  expect(scores[0].value).toBe(0.7);
  expect(detail).toMatchObject({ calls: 2, inputTokens: 200, outputTokens: 40, costUsd: 0.004 });
});

it("takes no verdict from a cut-off reply, however complete it looks", async () => {
  server.reset(() => ({ cutOff: true }));
  const { scores, detail } = await run(pinned({ criteria }, { price: undefined }));
  expect(scores.map(({ code }) => code)).toEqual(Array(4).fill("TRUNCATED"));
  expect(detail.costUsd).toBeNull();
});

it("says in the score that evidence was shortened", async () => {
  const { scores, detail } = await run(pinned(), observed({ output: "x".repeat(70_000) }));
  expect(scores[0].reason).toContain("shortened");
  expect(detail.evidenceShortened).toBe(true);
});

it("lets a pause through", async () => {
  server.reset(() => ({ status: 401 }));
  await expect(run(pinned())).rejects.toBeInstanceOf(RunMustPause);
});

const unreadable = {
  ...secrets,
  read: () => Promise.reject(new NotMeasured("SECRET_UNREADABLE", "No")),
};

it.each([
  ["JUDGE_NOT_FOUND", { unavailable: { code: "JUDGE_NOT_FOUND", reason: "Gone" } }],
  ["RUBRIC_NOT_FOUND", pinned({ criteria, rubric: { id: "gone" } })],
  ["MODEL_NOT_CONFIGURED", pinned({ criteria }, {}, { model: undefined })],
  ["SECRET_MISSING", pinned({ criteria }, { secret: "KEY" })],
  ["SECRET_UNREADABLE", pinned({ criteria }, { secret: "KEY" }), { secrets: unreadable }],
  ...["expected", "context", "trace", "dom", "screenshot"].map((kind) => [
    "NOT_APPLICABLE",
    pinned({ criteria, rubric: { id: "r" } }, {}, { rubric: { requires: [kind] } }),
  ]),
])("skips every metric with %s", async (code, change, deps = {}) => {
  const { scores } = await run({ ...pinned({ criteria }), ...change }, observed(), deps);
  expect(scores).toMatchObject(Array(4).fill({ status: "SKIPPED", code }));
  expect(server.calls).toBe(0);
});

describe("the cache", () => {
  it("answers an identical call for nothing, by the current judge's rules", async () => {
    const cache = memoryCache();
    server.reset(() => '{"score": 0.6}');
    expect((await run(pinned(), observed(), { cache })).scores[0].pass).toBe(true);
    const hit = await run(pinned({ passThreshold: 0.9 }), observed(), { cache });
    expect(hit.scores[0]).toMatchObject({ value: 0.6, pass: false });
    expect(hit.detail).toMatchObject({ cached: true, calls: 0, costUsd: 0, raw: '{"score": 0.6}' });
    expect(server.calls).toBe(1);
  });

  it("misses when the rubric, model, parameters, address or image differs", async () => {
    const cache = memoryCache();
    const models = [{}, { model: "n" }, { params: { seed: 1 } }, { query: { v: "2" } }];
    for (const model of models) await run(pinned({}, model), observed(), { cache });
    await run(pinned({ rubric: "Be brief." }), observed(), { cache });
    await run(pinned(), observed({ snapshot: { screenshot: "data:image/png;base64,AAAA" } }), {
      cache,
    });
    expect(server.calls).toBe(6);
  });

  it("keeps only valid verdicts, under the first prompt", async () => {
    const cache = memoryCache();
    server.reset(({ number }) => (number < 4 ? "Fine." : undefined));
    const calls = [];
    for (let round = 0; round < 3; round++)
      calls.push((await run(pinned(), observed(), { cache })).detail.calls);
    expect(calls).toEqual([2, 2, 0]);
  });

  it("never answers for a harness judge", async () => {
    let calls = 0;
    const transport = async () => ({
      text: `{"score": ${++calls / 10}}`,
      stop: "end",
      costUsd: null,
    });
    const deps = { cache: memoryCache(), connect: async () => ({ transport, identity: null }) };
    const judge = pinned({ kind: "harness" }, {}, { harness: { kind: "command", command: ["j"] } });
    await run(judge, observed(), deps);
    expect((await run(judge, observed(), deps)).scores[0].value).toBe(0.2);
  });
});

it("estimates a call from the prompt's length", () => {
  const [short] = askKind("estimate", pinned(), observed());
  const [long] = askKind("estimate", pinned(), observed({ output: `Paris${"x".repeat(4000)}` }));
  expect(long.inputTokens - short.inputTokens).toBe(1000);
  expect(long.model.content.price).toEqual({ input: 10, output: 50 });
});
