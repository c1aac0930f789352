import { createOutbound, type Outbound } from "@scorecast/adapters";
import type { Database } from "@scorecast/store";

export interface Logger {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export interface EngineConfig {
  mode: "personal" | "shared";
  embedded: boolean;
  /** The operator's key. */
  adminKey: string;
  /** 32 bytes that encrypt secrets. */
  secretKey: Buffer;
  /** Whether people sign in through a provider. Without one, members and their keys let nobody in. */
  singleSignOn?: boolean | undefined;
  allowHosts: string[];
  /** Names the proxy. In personal mode also where provider keys are looked up last, and what commands inherit. */
  env: Record<string, string | undefined>;
  /** Where images are unpacked, and what the sandbox must never see. */
  cacheDir: string;
  hiddenDirs: string[];
  /**
   * Set in personal mode by a process that will have a worker: a random id. Runs that are
   * started or resumed here are then that worker's alone.
   */
  soleWorkerId?: string | undefined;
  /** The address at which a harness reaches this installation; null if there is none. */
  publicUrl(): string | null;
  /** Where a link for people leads; null if no server outlasts this process's command. */
  linkBase(): string | null;
  /** Finished scorecards older than this are deleted. */
  retentionDays?: number | undefined;
  /** A worker that has been silent for this long is taken for dead. */
  workerTimeoutMs?: number | undefined;
  log: Logger;
  /** Something that the person at the terminal should know. */
  notice(message: string): void;
}

/** What every use case takes first, before the actor. */
export interface Engine {
  db: Database;
  config: EngineConfig;
  outbound: Outbound;
}

export function createEngine(db: Database, config: EngineConfig): Engine {
  const outbound = createOutbound({
    guard: config.mode === "shared",
    allowHosts: config.allowHosts,
    env: config.env,
  });
  return { db, config, outbound };
}

export function workerTimeoutMs(engine: Engine): number {
  return engine.config.workerTimeoutMs ?? 15_000;
}

/** Runs `work` with an engine whose database is one transaction, so nothing in it can stray outside. */
export function inTransaction<T>(engine: Engine, work: (engine: Engine) => Promise<T>): Promise<T> {
  const { notifications, queuePool, close } = engine.db;
  return engine.db.transaction((tx) =>
    work({ ...engine, db: Object.assign(Object.create(tx), { notifications, queuePool, close }) }),
  );
}
