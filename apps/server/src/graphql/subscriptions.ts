import { hash } from "node:crypto";
import { Problem } from "@scorecast/core";
import type { Context } from "@scorecast/graphql";
import {
  createSourceEventStream,
  type ExecutionArgs,
  type ExecutionResult,
  execute,
} from "graphql";
import { keyOf } from "../http/rate-limit.ts";
import { exceededLimit, pastLimit } from "./query-limits.ts";
import { sharingKey } from "./sharing-key.ts";
import { showError } from "./show-error.ts";

/** A result that is already serialised. Yoga calls `stringify` where a result has one. */
export interface Answer {
  stringify(): string;
}

/** The open subscriptions of one server, over either transport. */
export class Subscriptions {
  /** How many updates were executed, and how many were handed to subscribers. */
  readonly totals = { executed: 0, delivered: 0 };
  readonly #openByKey = new Map<string, number>();
  readonly #answers = new WeakMap<object, Map<string, Promise<Answer>>>();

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
    const { engine, actor } = args.contextValue as Context;
    const show = (errors: readonly unknown[]) =>
      errors.map((error) => showError(engine.config.log, error));
    const refusal = exceededLimit(args);
    if (refusal) return { errors: [refusal] };
    const stream = await createSourceEventStream({ ...args, contextValue: { engine, actor } });
    if (!(Symbol.asyncIterator in stream)) return { errors: show(stream.errors ?? []) };

    const source = stream[Symbol.asyncIterator]();
    const leave = this.#enter(keyOf(actor));
    let open = true;
    const close = () => {
      if (!open) return;
      open = false;
      leave?.();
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
    const run = async (event: unknown) => {
      // A context of its own gives the update fresh loaders.
      const { data, errors } = await execute({
        ...args,
        rootValue: event,
        contextValue: { engine, actor },
      });
      this.totals.executed += 1;
      return answerOf({ data, errors: errors && show(errors) });
    };
    const done = { done: true, value: undefined } as const;
    let failed = false;
    const answers: AsyncIterableIterator<Answer> = {
      next: async () => {
        if (failed) return done;
        try {
          const step = open ? await source.next() : done;
          if (ended.reason instanceof Problem) throw ended.reason;
          if (step.done) close();
          if (!open) return done;
          const value = await this.#once(step.value, key, run);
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
  #once(event: unknown, key: string, run: (event: unknown) => Promise<Answer>): Promise<Answer> {
    if (typeof event !== "object" || event === null) return run(event);
    const answers = this.#answers.get(event) ?? new Map<string, Promise<Answer>>();
    const answer = answers.get(key) ?? run(event);
    this.#answers.set(event, answers.set(key, answer));
    return answer;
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

function answerOf(result: ExecutionResult): Answer {
  const text = JSON.stringify(result);
  return { stringify: () => text };
}
