import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { Socket } from "node:net";
import { join, resolve } from "node:path";
import { InvalidState } from "@scorecast/core";
import type pg from "pg";
import { createDataFolder, createSocketFolder, postgresFolder } from "./data-folder.ts";
import { type Membership, type Ownership, ownOrJoin } from "./lock.ts";
import { dropSpareThread, takeThread } from "./spare-thread.ts";

export interface EmbeddedOptions {
  /** An archive of a migrated database, from which a new data folder starts. */
  template?: string | undefined;
  /** The database's thread is on its way, and this one has a while to itself. */
  onStarting?(): void;
  /** Runs in the process that opens the database first, before any other may join. */
  whileAlone?(connection: pg.PoolConfig): Promise<void>;
  /** `close` has to wait, because other processes still use this one's database. */
  onWaiting?(others: number): void;
  /** The owner does not respond. Queries wait until it does, or until it is gone. */
  onSilentOwner?(message: string): void;
  /** Upkeep failed. */
  onError?(error: unknown): void;
  /** The database stopped, or could not be taken over from an owner that died. No query will succeed. */
  onLost?(error: Error): void;
}

export interface Embedded {
  /** Stays valid when the owner dies: connections break, and new ones wait for its successor. */
  connection: pg.PoolConfig;
  /** Whether the database runs in this process. */
  readonly owner: boolean;
  close(): Promise<void>;
}

// The name that `pg` looks for in the folder given as its host.
const socketName = ".s.PGSQL.5432";

/** Starts the database in `dataDir`, or joins the process that already has. */
export async function openEmbedded(path: string, options: EmbeddedOptions = {}): Promise<Embedded> {
  const dataDir = resolve(path);
  createDataFolder(dataDir);
  const folder = postgresFolder(dataDir);
  const sockets = createSocketFolder();
  const socket = join(sockets, socketName);
  const removeSockets = () => rmSync(sockets, { recursive: true, force: true });
  // Each field is set, or `pg` would take it from the user's PG* variables.
  const connection = {
    host: sockets,
    port: 5432,
    user: "postgres",
    database: "postgres",
    ssl: false,
    stream: () => socketAfter(takeover),
  };
  const onError = (error: unknown) => options.onError?.(error);
  const onLost = (error: Error) => options.onLost?.(error);
  let owner = false;
  let takeover: Promise<unknown> | undefined;

  async function attach(whileAlone?: EmbeddedOptions["whileAlone"]): Promise<() => Promise<void>> {
    rmSync(socket, { force: true });
    const place = await ownOrJoin(dataDir, sockets, (pid) =>
      options.onSilentOwner?.(
        `Waiting for ${pid ? `process ${pid}` : "another process"}, which runs the database in ${dataDir} and does not respond. If it was suspended (Ctrl-Z), continue it with fg, or end it.`,
      ),
    );
    owner = place.role === "owner";
    return place.role === "owner" ? own(place, whileAlone) : visit(place);
  }

  async function own(ownership: Ownership, whileAlone: EmbeddedOptions["whileAlone"]) {
    let stopThread: (() => Promise<void>) | undefined;
    const stop = async () => {
      await stopThread?.();
      ownership.release();
    };
    try {
      const starting = startThread({ folder, socket, template: options.template }, (cause) =>
        onLost(crashed(dataDir, cause)),
      );
      options.onStarting?.();
      stopThread = await starting.catch((cause) => Promise.reject(cannotOpen(dataDir, cause)));
      await whileAlone?.(connection);
    } catch (error) {
      await stop();
      throw error;
    }
    const { scheduleUpkeep } = await import("./upkeep.ts");
    const stopUpkeep = scheduleUpkeep(connection, onError);
    ownership.admit();
    return async () => {
      await ownership.drain(options.onWaiting);
      await stopUpkeep();
      await stop();
    };
  }

  function visit({ sockets: theirs, line }: Membership) {
    dropSpareThread();
    symlinkSync(join(theirs, socketName), socket);
    const takeOver = () => {
      attached = attach();
      takeover = attached.catch(onLost);
    };
    line.once("close", takeOver);
    return async () => void line.off("close", takeOver).destroy();
  }

  let attached = attach(options.whileAlone);
  await attached.catch((error) => {
    removeSockets();
    throw error;
  });
  process.once("exit", removeSockets);

  let closed: Promise<void> | undefined;
  async function close(): Promise<void> {
    // A takeover that failed has been reported, and holds nothing.
    const detach = await attached.catch(() => undefined);
    await detach?.();
    process.off("exit", removeSockets);
    removeSockets();
  }
  return {
    connection,
    get owner() {
      return owner;
    },
    close: () => (closed ??= close()),
  };
}

/** A socket that connects only once `ready` has settled. */
function socketAfter(ready: Promise<unknown> | undefined): Socket {
  const socket = new Socket();
  if (!ready) return socket;
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, {
    connect(path: string) {
      void ready.then(() => socket.destroyed || connect(path));
      return socket;
    },
  });
}

function crashed(dataDir: string, cause: Error): InvalidState {
  return new InvalidState(
    `The database in ${dataDir} stopped (${cause.message}). Check that the disk has room, then start again. What was stored is safe, and \`scorecast resume\` goes on with a run.`,
    { cause },
  );
}

function cannotOpen(dataDir: string, cause: Error): InvalidState {
  return new InvalidState(
    `The database in ${dataDir} did not start (${cause.message}). Check that the disk has room. If its files are damaged, restore the folder from a copy, or move it away to start afresh.`,
    { cause },
  );
}

export interface ThreadOptions {
  /** Postgres's own files. */
  folder: string;
  socket: string;
  /** An archive to fill a new folder from, which is much quicker than initialising one. */
  template: string | undefined;
}

/** Starts PGlite beside the main thread. Answers with the function that stops it. */
async function startThread(
  options: ThreadOptions,
  onCrash: (cause: Error) => void,
): Promise<() => Promise<void>> {
  const thread = takeThread();
  thread.postMessage(options);
  const exited = new Promise((resolve) => thread.once("exit", resolve));
  await once(thread, "message");
  thread.on("error", onCrash).on("message", (panic: string) => onCrash(new Error(panic)));
  return async () => {
    thread.postMessage("stop");
    await exited;
  };
}
