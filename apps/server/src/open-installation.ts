import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { inspect } from "node:util";
import { InvalidState } from "@scorecast/core";
import {
  createEngine,
  type Logger,
  recoverEmbedded,
  seedShared,
  startDeliveries,
  startScoring,
  startTending,
  startUpkeep,
  startWorker,
  type Worker,
} from "@scorecast/engine";
import { type Embedded, openDatabase, retryWhileTransient } from "@scorecast/store";
import pino from "pino";
import type { Settings } from "./settings.ts";
import type { StartOptions, WorkerOptions } from "./start-scorecast.ts";

export type Installation = Awaited<ReturnType<typeof openInstallation>>;

/** The engine on its database, with its workers. `alone`: no other process uses the database. */
export async function openInstallation(
  connection: Embedded["connection"],
  settings: Settings,
  { http, worker, notice, alone }: StartOptions & { alone: boolean },
) {
  const { mode, dataDir, databaseUrl, adminKey, secretKey, allowHosts, env } = settings;
  // The owner of the embedded database may die at any moment, and another process then takes over.
  const acrossTakeover = <T>(step: () => Promise<T>) =>
    databaseUrl || alone ? step() : retryWhileTransient(AbortSignal.timeout(30_000), step);
  const db = await acrossTakeover(() =>
    openDatabase({
      ...connection,
      connectionTimeoutMillis: databaseUrl ? 15_000 : 0,
    }),
  ).catch((cause: Error) => {
    const where = databaseUrl ? "at SCORECAST_DATABASE_URL" : `in ${dataDir}`;
    const reason = cause.message || (cause as NodeJS.ErrnoException).code;
    throw new InvalidState(`Cannot open the database ${where}: ${reason}`, { cause });
  });
  let address = "";
  let linkBase: string | null = null;
  const engine = createEngine(db, {
    mode,
    embedded: !databaseUrl,
    adminKey,
    secretKey,
    singleSignOn: Boolean(settings.oidc),
    allowHosts,
    env,
    cacheDir: join(dataDir, "cache"),
    hiddenDirs: [dataDir, ...(connection.host ? [connection.host] : [])],
    soleWorkerId: mode === "personal" && http && worker ? randomUUID() : undefined,
    publicUrl: () => address || null,
    linkBase: () => linkBase,
    retentionDays: settings.retentionDays,
    workerTimeoutMs: settings.workerTimeoutMs,
    log: createLog(settings),
    notice,
  });
  try {
    if (alone) await recoverEmbedded(engine);
    await acrossTakeover(() => seedShared(engine));
  } catch (error) {
    await db.close();
    throw error;
  }
  const stopUpkeep = startUpkeep(engine);
  // Only servers and workers run monitors: a command that ends by itself spends nothing on them.
  const staysUp = !http || http.serving;
  const stopTending = staysUp ? startTending(engine) : undefined;
  const workers: Pick<Worker, "stop">[] = [];

  return {
    engine,
    setAddress(url: string, lasting: string | null) {
      address = url;
      linkBase = lasting;
    },
    startDeliveries: () => startDeliveries(engine),
    async addWorker(options: WorkerOptions) {
      const runtime = options.runtime ?? "default";
      const alongside = staysUp ? startScoring : undefined;
      const started = await startWorker(engine, { ...options, runtime, alongside });
      engine.config.log.info(
        { worker: started.id, runtime, slots: options.slots },
        "Worker started",
      );
      let stopped: Promise<void> | undefined;
      const handle = { stop: (drainMs?: number) => (stopped ??= started.stop(drainMs)) };
      workers.push(handle);
      return handle;
    },
    stopWorkers: () => Promise.all(workers.map(({ stop }) => stop())),
    async close() {
      await Promise.all([stopUpkeep(), stopTending?.()]);
      await Promise.all([engine.outbound.close(), db.close()]);
    },
  };
}

/** JSON lines on standard error. */
function createLog({ logLevel, mode }: Settings): Logger {
  return pino(
    {
      // In personal mode standard error is somebody's terminal.
      level: logLevel ?? (mode === "shared" ? "info" : "error"),
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    process.stderr,
  );
}

/** Leaves out an error's other properties, in which libraries put rows, headers and URLs. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: inspect(error, { depth: 0 }) };
  const { name, message, stack, code, cause } = error as NodeJS.ErrnoException;
  return { name, message, code, stack, cause: cause ? describeError(cause) : undefined };
}
