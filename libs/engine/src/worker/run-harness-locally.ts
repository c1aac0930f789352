import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { createMachine, createOutbound, createTrialRunner } from "@scorecast/adapters";
import {
  type Case,
  type ContentOf,
  harnessSchema,
  InvalidSpec,
  modelSchema,
  type Pinned,
  parseSpec,
  type RecordedOutput,
  type SimulatedUser,
} from "@scorecast/core";

export interface LocalHarnessOptions {
  /** A harness's spec, and that of the model it calls. */
  harness: unknown;
  model?: unknown;
  /** The simulated user, with the spec of the model or the harness that plays it. */
  user?: (Omit<SimulatedUser, "player"> & { model?: unknown; harness?: unknown }) | undefined;
  dir: string;
  /** The user's environment, which also stands in for the secret store. */
  env: Record<string, string | undefined>;
  cases: AsyncIterable<Case>;
  trials: number;
  concurrency: number;
  signal: AbortSignal;
  /** Told what the model's calls wait for, again and again while they do. */
  waiting?(reason: string): void;
}

// Outputs come in case order. This lets the others run on behind one slow case.
const readAhead = { highWaterMark: 1000 };

function unregistered<K extends "harness" | "model">({
  id,
  ...content
}: {
  id: string;
}): Pinned<K> {
  return { versionId: null, name: id, version: null, content: content as ContentOf<K> };
}

function userOf({ user }: LocalHarnessOptions): SimulatedUser | undefined {
  if (!user) return undefined;
  const { model, harness, ...part } = user;
  const player: SimulatedUser["player"] = harness
    ? { kind: "harness", ...unregistered<"harness">(parseSpec(harnessSchema, harness)) }
    : { kind: "model", ...unregistered<"model">(parseSpec(modelSchema, model)) };
  return { ...part, player };
}

/** Runs a harness on this machine with no database, for a server elsewhere to judge. */
export async function* runHarnessLocally(
  options: LocalHarnessOptions,
): AsyncGenerator<RecordedOutput> {
  const { dir, env, trials, concurrency } = options;
  const spec = parseSpec(harnessSchema, options.harness, ["harness"]);
  if (spec.kind !== "model" && spec.delivery === "egress") {
    throw InvalidSpec.at(
      "harness.delivery",
      'A local harness has no URL to push to. Use "sentinel" or "reference".',
    );
  }
  const model =
    options.model === undefined
      ? undefined
      : unregistered<"model">(parseSpec(modelSchema, options.model, ["model"]));

  const ended = new AbortController();
  const signal = AbortSignal.any([options.signal, ended.signal]);
  setMaxListeners(0, signal);
  const outbound = createOutbound({ guard: false, allowHosts: [], env });
  const machine = createMachine({
    mode: "personal",
    env,
    cacheDir: join(tmpdir(), "scorecast-images"),
    hiddenDirs: [],
    trustCode: true,
    allowNetwork: true,
    notice() {},
  });
  const fromEnv = async (name: string) => env[name] || undefined;
  const egress = {
    open: () => Promise.reject(new Error("The egress delivery was refused above.")),
  };

  try {
    const deps = { machine, outbound, dir, egress, secrets: { read: fromEnv, setting: fromEnv } };
    const run = await createTrialRunner(
      { ...unregistered<"harness">(spec), model },
      userOf(options),
      deps,
    );
    const observe = async ({
      item,
      trial,
    }: {
      item: Case;
      trial: number;
    }): Promise<RecordedOutput> => {
      const workbench = machine.workbench({ case: item, dir, signal });
      try {
        const control = { signal, admit() {}, spend() {}, waiting: options.waiting };
        const observation = await run(
          { case: item, trial, workbench, conversationId: randomUUID(), async keep() {} },
          { harness: control, user: control },
        );
        return { caseId: item.id, trial, observation };
      } finally {
        await workbench.dispose();
      }
    };
    yield* Readable.from(options.cases)
      .flatMap((item: Case) => Array.from({ length: trials }, (_, trial) => ({ item, trial })))
      .map(observe, { concurrency, signal, ...readAhead });
  } finally {
    ended.abort();
    await outbound.close();
  }
}
