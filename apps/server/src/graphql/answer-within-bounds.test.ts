import { setMaxListeners } from "node:events";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { limits } from "@scorecast/core";
import { buildSchema, parse } from "graphql";
import { expect, test, vi } from "vitest";
import { memoryTurns } from "../memory-turns.ts";
import { answerOnce } from "./answer-within-bounds.ts";
import { Subscriptions } from "./subscriptions.ts";

const text = "x".repeat(2 ** 20);

test("keys that do not read their answers stop only their own", async () => {
  const unread = new AbortController();
  setMaxListeners(0, unread.signal);
  let built = 0;
  const ask = (key) =>
    answerOnce({ key, until: unread.signal }, async (budget) => {
      await budget.reserve(text.length);
      built += 1;
      return { data: { text } };
    });
  const stalled = [];
  for (const key of ["a", "b", "c"]) {
    await memoryTurns.sending.take(key, 2 * limits.answerBytes, unread.signal);
    for (let n = 0; n < 100; n++) stalled.push(ask(key));
  }

  expect(await Promise.race([ask("reader"), setTimeout(2000)])).toEqual({ data: { text } });
  expect(built).toBeLessThan(100);
  unread.abort();
  expect(await Promise.all(stalled)).toHaveLength(300);
});

test("nor do they stop a subscriber of another key who would share their answer", async () => {
  const schema = buildSchema("type Query { a: Int } type Subscription { text: String }");
  const event = {};
  Object.assign(schema.getSubscriptionType().getFields().text, {
    subscribe: () => Readable.from([event]),
    resolve: (_event, _args, { budget }) => budget.reserve(text.length).then(() => text),
  });
  const ended = new AbortController();
  const subscriptions = new Subscriptions(10);
  const firstAnswer = async (id) => {
    const contextValue = { actor: { id, workspaceId: "w", role: "viewer" } };
    const args = { schema, document: parse("subscription { text }"), contextValue };
    return (await (await subscriptions.subscribe(args, ended.signal)).next()).value;
  };
  await memoryTurns.answering.take("stalled", Number.POSITIVE_INFINITY, ended.signal);
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const answers = [firstAnswer("stalled"), firstAnswer("reader")];
  await setTimeout(50);
  vi.advanceTimersByTime(5000).useRealTimers();

  expect((await Promise.race(answers)).stringify()).toBe(JSON.stringify({ data: { text } }));
  expect(subscriptions.totals).toEqual({ executed: 2, delivered: 1 });
  ended.abort();
});
