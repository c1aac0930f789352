import type { Engine, Worker } from "@scorecast/engine";
// Not the whole store, whose libraries would load before the database could start.
import { type Embedded, openEmbedded } from "@scorecast/store/embedded";
import type { Installation } from "./open-installation.ts";
import { announceServing, forgetServing, servingAddress } from "./serving-address.ts";
import type { Settings } from "./settings.ts";

export interface WorkerOptions {
  runtime?: string | undefined;
  slots: number;
  trustCode?: boolean | undefined;
  allowNetwork?: boolean | undefined;
}

interface HttpOptions {
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** It stays up, so other commands' links may lead here. */
  serving?: boolean | undefined;
}

export interface StartOptions {
  http?: HttpOptions | undefined;
  /** "later": `addWorker` will be called, so runs started here are this process's to work on. */
  worker?: WorkerOptions | "later" | undefined;
  /** Something that the person at the terminal should know. */
  notice(message: string): void;
}

export interface Scorecast {
  /** Empty without `http`. */
  url: string;
  adminKey: string;
  /** Where links should lead: a server that stays up on the same data folder, else this one. */
  linkBase: string;
  addWorker(options: WorkerOptions): Promise<Pick<Worker, "stop">>;
  /** Drains workers and requests, then waits for other commands that use this one's database. */
  close(): Promise<void>;
}

/** Starts a server, a worker or both. */
export async function startScorecast(
  settings: Settings,
  options: StartOptions,
): Promise<Scorecast> {
  const { dataDir, databaseUrl } = settings;
  const { http, worker, notice } = options;
  const undo: (() => unknown)[] = [];
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= unwind(undo));

  let loading: ReturnType<typeof loadProgram> | undefined;
  const load = () => (loading ??= loadProgram(settings, http));
  let opened: Installation | undefined;
  const open = async (connection: Embedded["connection"], alone = false) =>
    (opened ??= await (await load())[0].openInstallation(connection, settings, {
      ...options,
      alone,
    }));

  try {
    const embedded = databaseUrl
      ? undefined
      : await openEmbedded(dataDir, {
          template: settings.databaseTemplate,
          // A fault in loading is reported below, where the program is needed.
          onStarting: () =>
            load()
              .then(async () => worker && (await import("@scorecast/engine")).preloadModelCalls())
              .catch(() => {}),
          async whileAlone(connection) {
            forgetServing(dataDir);
            await open(connection, true);
          },
          onWaiting: () =>
            notice("Waiting for the other commands that use this data folder to end."),
          onSilentOwner: notice,
          // As after any crash, the next start recovers. Closing in order would need the database.
          onLost({ message }) {
            notice(`Error: ${message}`);
            process.exit(3);
          },
          onError: (err) =>
            opened?.engine.config.log.error({ err }, "The embedded database failed"),
        });
    undo.push(() => embedded?.close());
    const installation = await open(embedded?.connection ?? { connectionString: databaseUrl });
    undo.push(installation.close);

    const [, startHttp] = await load();
    const server = await startHttp?.(installation.engine);
    const url = server?.url ?? "";
    const address = settings.publicUrl ?? url;
    const stayingServer = embedded && http && !http.serving && servingAddress(dataDir);
    // A command's own address is no use in a link, and it sends webhooks only where no server does.
    const lasting = http?.serving ? address : stayingServer || settings.publicUrl;
    installation.setAddress(address, lasting ?? null);
    if (http && !stayingServer) undo.push(installation.startDeliveries());
    undo.push(() => server?.close());
    // Workers stop first: a harness that is finishing may still deliver to this server.
    undo.push(installation.stopWorkers, () => server?.stopBeingReady());
    if (embedded && http?.serving) undo.push(announceServing(dataDir, address));
    if (worker && worker !== "later") await installation.addWorker(worker);

    return {
      url,
      adminKey: settings.adminKey,
      linkBase: stayingServer || address,
      addWorker: installation.addWorker,
      close,
    };
  } catch (error) {
    await close().catch(() => {});
    throw error;
  }
}

/** Most of the program, which loads while the embedded database starts in its own thread. */
function loadProgram(settings: Settings, http: HttpOptions | undefined) {
  return Promise.all([import("./open-installation.ts"), http && loadHttp(settings, http)]);
}

/** Does all of a server's start that needs no database. Answers with the rest. */
async function loadHttp(settings: Settings, http: HttpOptions) {
  const [{ startHttp }, { plainSchema, subgraphSchema }] = await Promise.all([
    import("./http/start-http.ts"),
    import("@scorecast/graphql"),
  ]);
  // No gateway joins a server that ends with its command.
  const schema = http.serving ? subgraphSchema() : plainSchema();
  return (engine: Engine) => startHttp(engine, settings, http, schema);
}

/** Runs the steps from last to first, all of them even if one fails. */
async function unwind(steps: (() => unknown)[]): Promise<void> {
  const step = steps.pop();
  if (!step) return;
  try {
    await step();
  } finally {
    await unwind(steps);
  }
}
