import { hash } from "node:crypto";
import { isRecord, Problem } from "@scorecast/core";
import type { ScorecardUpdate } from "@scorecast/engine";
import type { Context } from "@scorecast/graphql";
import {
  createSourceEventStream,
  type ExecutionArgs,
  type ExecutionResult,
  execute,
} from "graphql";
import { smallBytes, stalledMs } from "../memory-turns.ts";
import { keyOf } from "../rate-limit.ts";
import { answerWithinBounds, waitToSend } from "./answer-within-bounds.ts";
import { exceededLimit, pastLimit } from "./query-limits.ts";
import { sharingKey } from "./sharing-key.ts";
import { showError } from "./show-error.ts";
import type { Exchange } from "./use-memory-turns.ts";

/** A result that is already serialised. Yoga calls `stringify` where a result has one. */
export interface Answer {
  stringify(): string;
}

interface Built {
  answer: Answer;
  bytes: number;
  /** What is left of an update that was too large for one answer. */
  rest: ScorecardUpdate | undefined;
}

/** A subscription keeps its request for as long as it lasts. */
const tooLong = `The request for a subscription holds at most ${smallBytes / 1024} KiB. Shorten it.`;

/** How long a subscriber waits for an answer that another is building, before its own key builds one. */
const sharedWaitMs = 5000;

/** The open subscriptions of one server, over either transport. */
export class Subscriptions {
  /** How many updates were executed, and how many were handed to subscribers. */
  readonly totals = { executed: 0, delivered: 0 };
  readonly #openByKey = new Map<string, number>();
  readonly #answers = new WeakMap<object, Map<string, Promise<Built | undefined>>>();

  constructor(private readonly perKey: number) {}

  get open(): number {
    return [...this.#openByKey.values()].reduce((sum, count) => sum + count, 0);
  }

  /**
   * Nothing is read until the subscriber asks for it, so one that stalls holds no queue. `ended`
   * closes the stream; a `Problem` as its reason becomes the last answer.
   */
  async subscribe(
    args: ExecutionArgs,
    ended: AbortSignal,
  ): Promise<AsyncIterableIterator<Answer> | ExecutionResult> {
    const { engine, actor, res, requestBytes = 0 } = args.contextValue as Context & Exchange;
    const show = (errors: readonly unknown[]) =>
      errors.map((error) => showError(engine.config.log, error));
    const refusal = requestBytes > smallBytes ? pastLimit(tooLong, 413) : exceededLimit(args);
    if (refusal) return { errors: [refusal] };
    const stream = await createSourceEventStream({ ...args, contextValue: { engine, actor } });
    if (!(Symbol.asyncIterator in stream)) return { errors: show(stream.errors ?? []) };

    const source = stream[Symbol.asyncIterator]();
    const leave = this.#enter(keyOf(actor));
    let open = true;
    let sent: AbortController | undefined;
    const close = () => {
      if (!open) return;
      open = false;
      leave?.();
      sent?.abort();
      ended.removeEventListener("abort", close);
      source.return?.().catch((error: unknown) => show([error]));
    };
    if (!leave) {
      close();
      const message = `A key may hold ${this.perKey} subscriptions at once. Close some, or raise SCORECAST_SUBSCRIPTIONS_PER_KEY.`;
      return { errors: [pastLimit(message, 429)] };
    }
    ended.addEventListener("abort", close);
    if (ended.aborted) close();

    const key = hash("sha256", sharingKey(args, actor));
    async function build(event: unknown, until: AbortSignal): Promise<Built> {
      let rest: ScorecardUpdate | undefined;
      const { result, bytes } = await answerWithinBounds({ key: keyOf(actor), until }, (budget) => {
        let rootValue = event;
        if (canSplit(event)) {
          [rootValue, rest] = event.split(budget.maxRows);
          budget.longestPage = Math.min(event.span, budget.maxRows);
        }
        // A context of its own gives the update fresh loaders.
        return execute({ ...args, rootValue, contextValue: { engine, actor, budget } });
      });
      const { data, errors } = result;
      return { answer: answerOf({ data, errors: errors && show(errors) }), bytes, rest };
    }

    let rest: ScorecardUpdate | undefined;
    const answerTo = async (event: unknown): Promise<Answer> => {
      // The turn to build lasts until there is one to send, so unread answers stop further ones.
      let building: AbortController | undefined;
      try {
        const built = await this.#once(event, key, keyOf(actor), () => {
          this.totals.executed += 1;
          building = new AbortController();
          return build(event, building.signal);
        });
        rest = built.rest;
        if (built.bytes > smallBytes && open) {
          sent = new AbortController();
          // A stream that is read carries pings, so only one that is not is ever this silent.
          res?.setTimeout(stalledMs);
          await waitToSend({ key: keyOf(actor), until: sent.signal }, built.bytes);
        }
        return built.answer;
      } finally {
        building?.abort();
      }
    };
    const done = { done: true, value: undefined } as const;
    let failed = false;
    const answers: AsyncIterableIterator<Answer> = {
      next: async () => {
        if (failed) return done;
        sent?.abort();
        try {
          const step = !open ? done : rest ? { done: false, value: rest } : await source.next();
          if (ended.reason instanceof Problem) throw ended.reason;
          if (step.done) close();
          if (!open) return done;
          const value = await answerTo(step.value);
          this.totals.delivered += 1;
          return { value };
        } catch (error) {
          const unheard = !open && !(error instanceof Problem);
          failed = true;
          close();
          return unheard ? done : { value: answerOf({ errors: show([error]) }) };
        }
      },
      async return() {
        close();
        return done;
      },
      [Symbol.asyncIterator]: () => answers,
    };
    return answers;
  }

  /** The engine hands one event object to all subscribers at a cursor. Its answers go with it. */
  async #once(
    event: unknown,
    query: string,
    key: string,
    build: () => Promise<Built>,
  ): Promise<Built> {
    if (typeof event !== "object" || event === null) return build();
    const answers = this.#answers.get(event) ?? new Map<string, Promise<Built | undefined>>();
    // Its builder's key may be held up by answers that it does not read, which is no other's concern.
    for (const name of [query, `${query} ${key}`]) {
      const shared = answers.get(name);
      const built = shared && (await shared);
      if (built) return built;
      if (shared) continue;
      const own = build();
      const forOthers = name === query ? unlessLate(own) : own;
      this.#answers.set(event, answers.set(name, forOthers));
      // A large one is shared only while it is built, or one event would keep all its parts.
      const [done] = await Promise.all([own, forOthers]);
      if (done.rest || done.bytes > smallBytes) answers.delete(name);
      return done;
    }
    return build();
  }

  #enter(key: string): (() => void) | undefined {
    const count = () => this.#openByKey.get(key) ?? 0;
    if (count() >= this.perKey) return undefined;
    this.#openByKey.set(key, count() + 1);
    return () => {
      if (count() === 1) this.#openByKey.delete(key);
      else this.#openByKey.set(key, count() - 1);
    };
  }
}

function unlessLate(built: Promise<Built>): Promise<Built | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), sharedWaitMs);
    built.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function canSplit(event: unknown): event is ScorecardUpdate {
  return isRecord(event) && "split" in event;
}

function answerOf(result: ExecutionResult): Answer {
  const text = JSON.stringify(result);
  return { stringify: () => text };
}
