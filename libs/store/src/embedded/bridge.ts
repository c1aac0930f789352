import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { message, messageReader, messagesIn, opening, typeOf } from "./wire.ts";

/** Runs protocol messages on the one session and answers with its whole reply. */
export type Session = (request: Buffer) => Buffer;

const welcome = Buffer.concat([
  message("R", Buffer.alloc(4)),
  message("S", "client_encoding\0UTF8\0"),
  message("K", Buffer.alloc(8)),
  message("Z", "I"),
]);
// Sync would commit a half-sent statement that ran outside a transaction, so rollback goes first.
// After an error Postgres ignores all up to a sync, so it also goes last.
const rollback = message("Q", "rollback\0");
const abandon = Buffer.concat([rollback, message("S"), rollback]);
const emptyQuery = message("Q", "\0");

/**
 * Serves many connections from one session. They take turns, and a connection keeps its turn
 * until the session is idle again, that is, to the end of its transaction. One that sends nothing
 * for `idleMs` of its turn while others wait is closed: its process may have been suspended.
 */
export async function startBridge(
  session: Session,
  path: string,
  idleMs = 60_000,
): Promise<() => void> {
  const sockets = new Set<Socket>();
  const listeners = new Set<Socket>();
  const waiting: { socket: Socket; request: Buffer }[] = [];
  let holder: Socket | undefined;
  const idle = setTimeout(
    () => (waiting.length > 0 ? holder?.destroy() : idle.refresh()),
    idleMs,
  ).unref();

  function run(socket: Socket, request: Buffer): void {
    holder = socket;
    const reply = session(request);
    socket.write(reply);
    idle.refresh();
    for (const bytes of messagesIn(reply, "ACZ")) {
      const type = typeOf(bytes);
      if (type === "Z") holder = opening(bytes) === "I" ? undefined : socket;
      else if (type === "A") for (const other of listeners) other === socket || other.write(bytes);
      else if (opening(bytes) === "LISTEN\0") listeners.add(socket);
    }
  }

  function runWaiting(): void {
    for (;;) {
      const index = waiting.findIndex(({ socket }) => !holder || socket === holder);
      const [next] = index < 0 ? [] : waiting.splice(index, 1);
      if (!next) return;
      if (!next.socket.destroyed) run(next.socket, next.request);
    }
  }

  function accept(socket: Socket): void {
    let batch: Buffer[] = [];
    const read = messageReader((bytes) => {
      const type = typeOf(bytes);
      if (type === "\0") return void socket.write(welcome);
      if (type === "X") return void socket.end();
      // On the shared session, UNLISTEN would deafen every other connection too.
      const unlisten = type === "Q" && /^\s*unlisten\b/i.test(opening(bytes));
      if (unlisten) listeners.delete(socket);
      batch.push(unlisten ? emptyQuery : bytes);
      // Query, sync and flush are the messages after which a client waits.
      if (!"QSH".includes(type)) return;
      waiting.push({ socket, request: Buffer.concat(batch) });
      batch = [];
    });
    sockets.add(socket);
    socket.on("error", () => socket.destroy());
    socket.on("data", (chunk: Buffer) => {
      read(chunk);
      runWaiting();
    });
    socket.on("close", () => {
      sockets.delete(socket);
      listeners.delete(socket);
      release(socket);
      runWaiting();
    });
  }

  function release(socket: Socket): void {
    if (holder !== socket) return;
    session(abandon);
    holder = undefined;
  }

  const server = createServer(accept).listen(path);
  await once(server, "listening");
  return () => {
    clearTimeout(idle);
    server.close();
    for (const socket of sockets) release(socket.destroy());
  };
}
