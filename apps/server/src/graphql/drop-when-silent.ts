import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import { smallBytes, stalledMs } from "../memory-turns.ts";

const pingEveryMs = 15_000;

/**
 * Cuts a WebSocket that does not answer a ping. A ping and its pong each wait behind the message
 * that is on its way, so any byte that arrives is an answer, and a ping that follows much data
 * gets longer. While `isPaused`, nothing is read, so silence means nothing.
 */
export function dropWhenSilent(socket: WebSocket, stream: Socket, isPaused: () => boolean): void {
  let heardAt = performance.now();
  /** How much had been written at the last ping, and at the last one that was answered. */
  let [pinged, confirmed] = [0, 0];
  let awaitsPong = false;

  stream.on("data", () => {
    heardAt = performance.now();
  });
  socket.on("pong", () => {
    confirmed = pinged;
    awaitsPong = false;
  });
  const timer = setInterval(() => {
    if (isPaused()) heardAt = performance.now();
    if (awaitsPong) {
      const allowedMs = pinged - confirmed > smallBytes ? stalledMs : pingEveryMs;
      if (performance.now() - heardAt > allowedMs) socket.terminate();
      return;
    }
    pinged = stream.bytesWritten;
    awaitsPong = true;
    socket.ping();
  }, pingEveryMs);
  socket.once("close", () => clearInterval(timer));
}
