import { randomBytes, randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type Actor,
  createEngine,
  describeResults,
  type Engine,
  type EngineConfig,
  listResults,
  requireScorecard,
  type ScorecardRow,
  startEval,
  startWorker,
  summaryOf,
  type Worker,
} from "@scorecast/engine";
import { openDatabase } from "@scorecast/store";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { type ModelServer, startModelServer } from "../model-server/index.ts";
import type { databases } from "./databases.ts";

export function until<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 60_000, interval: 20 });
}

/** Cases with texts of their own, so that no other test's replies are in the cache. */
export function someCases(count: number) {
  const salt = randomUUID();
  return Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    task: `task ${n}. ${salt}`,
    expected: `${n}`,
  }));
}

type Reached = ScorecardRow &
  ReturnType<typeof summaryOf> & { results: Awaited<ReturnType<typeof describeResults>> };

/** An engine on a fresh database and a scripted provider, for the tests of one `describe`. */
export function runKit(database: (typeof databases)[number]) {
  const logged: unknown[] = [];
  const workers: Worker[] = [];
  let drop: () => Promise<void>;

  const kit = {
    engine: undefined as unknown as Engine,
    models: undefined as unknown as ModelServer,
    actor: {
      workspaceId: "default",
      role: "admin",
      name: "tester",
      kind: "operator",
      id: "operator",
    } as Actor,
    /** Unexpected errors. A test that causes one empties this. */
    logged,

    /** Another process on the same database. */
    sibling: (config: Partial<EngineConfig>): Engine => ({
      ...kit.engine,
      config: { ...kit.engine.config, ...config },
    }),

    async worker(runtime = "default", slots = 16, engine?: Engine): Promise<Worker> {
      const worker = await startWorker(engine ?? kit.engine, { runtime, slots });
      workers.push(worker);
      return {
        ...worker,
        stop: (drainMs) => (workers.splice(workers.indexOf(worker), 1)[0] as Worker).stop(drainMs),
      };
    },

    /** The Model `m`, whose calls cost $0.001 each, and the judge `j` that uses it. */
    judgeBundle: (judge: object = {}): object => ({
      models: [
        {
          id: "m",
          provider: "openai",
          model: "m",
          baseUrl: kit.models.openaiBaseUrl,
          price: { input: 10, output: 0 },
        },
      ],
      judges: [{ id: "j", kind: "model", model: "m", rubric: "Is it right?", ...judge }],
    }),

    /** Without a harness, each case's output is its expected answer. */
    async start(
      cases: { id: string; expected?: string }[],
      run: Record<string, unknown>,
      bundle?: object,
      engine?: Engine,
    ): Promise<ScorecardRow> {
      const outputs =
        run.harness || run.open
          ? undefined
          : cases.map(({ id, expected }) => ({ caseId: id, output: expected ?? "" }));
      const { scorecards } = await startEval(engine ?? kit.engine, kit.actor, {
        bundle: { datasets: [{ id: "d", cases }], ...(bundle ?? kit.judgeBundle()) },
        runs: [{ dataset: "d", outputs, ...run }],
      });
      return scorecards[0] as ScorecardRow;
    },

    read: ({ id }: { id: string }): Promise<ScorecardRow> =>
      requireScorecard(kit.engine, kit.actor, id),

    async reach(started: { id: string }, status = "COMPLETED"): Promise<Reached> {
      const scorecard = await until(async () => {
        const now = await kit.read(started);
        expect(now.status).toBe(status);
        return now;
      });
      const results = await describeResults(
        kit.engine,
        await listResults(kit.engine, scorecard, { limit: 5000 }),
      );
      return { ...scorecard, ...summaryOf(scorecard), results };
    },
  };

  beforeAll(async () => {
    const opened = await database.open();
    drop = opened.drop;
    kit.models = await startModelServer();
    kit.engine = createEngine(await openDatabase(opened.connection), {
      mode: "personal",
      embedded: database.name.includes("embedded"),
      adminKey: randomUUID(),
      secretKey: randomBytes(32),
      allowHosts: [],
      env: { PATH: process.env.PATH },
      cacheDir: join(tmpdir(), "scorecast-test-images"),
      hiddenDirs: [],
      publicUrl: () => null,
      linkBase: () => "https://scorecast.example",
      log: { debug() {}, info() {}, warn() {}, error: (fields) => void logged.push(fields) },
      notice() {},
    });
  });

  afterEach(async () => {
    await Promise.all(workers.splice(0).map((worker) => worker.stop(0)));
    await kit.engine.db.query(
      "update scorecards set status = 'CANCELLED', finished_at = now() where finished_at is null",
    );
    kit.models.reset();
    expect(logged.splice(0)).toEqual([]);
  });

  afterAll(async () => {
    await kit.engine.outbound.close();
    await kit.engine.db.close();
    await kit.models.close();
    await drop();
  });

  const run = async (...args: Parameters<typeof kit.start>) => kit.reach(await kit.start(...args));
  return Object.assign(kit, { run });
}

/** Holds the provider's replies until they are let through. */
export function turnstile() {
  const waiting: (() => void)[] = [];
  let passes = 0;
  return {
    get held(): number {
      return waiting.length;
    },
    async pass(): Promise<undefined> {
      if (passes > 0) passes -= 1;
      else await new Promise<void>((resolve) => waiting.push(resolve));
    },
    admit(count = Number.POSITIVE_INFINITY): void {
      passes += count;
      for (; passes > 0 && waiting.length > 0; passes -= 1) waiting.shift()?.();
    },
  };
}
