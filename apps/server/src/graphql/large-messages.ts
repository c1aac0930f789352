import type { Socket } from "node:net";
import { limits } from "@scorecast/core";
import type { WebSocket } from "ws";
import { memoryTurns, smallBytes, waitToHandleJson } from "../memory-turns.ts";

const controlHeaderBytes = 6;

/** Has a WebSocket's large messages take the same turns as large requests. */
export function largeMessages(socket: WebSocket, stream: Socket, key: () => string) {
  let received = 0;
  let incoming: AbortController | undefined;
  let waiting = false;

  stream.on("data", ({ length }: Buffer) => {
    received += length;
    if (received <= smallBytes || incoming) return;
    incoming = new AbortController();
    waiting = true;
    socket.pause();
    // Its length is not known yet.
    const resume = () => {
      waiting = false;
      socket.resume();
    };
    memoryTurns.receiving.take(key(), limits.requestBytes, incoming.signal).then(resume, resume);
  });
  // These end no message, and over days they would add up to a large one that never comes.
  const discount = ({ length }: Buffer) => {
    received -= length + controlHeaderBytes;
  };
  socket.on("ping", discount).on("pong", discount);
  socket.once("close", () => incoming?.abort());

  return {
    /** Then nothing may be read from the socket, its pongs included. */
    isWaiting: () => waiting,
    async inTurn(message: Buffer, handle: () => Promise<void>): Promise<void> {
      const held = incoming;
      incoming = undefined;
      received = 0;
      if (message.length <= smallBytes) {
        held?.abort();
        return handle();
      }
      const handled = held ?? new AbortController();
      try {
        await waitToHandleJson({ key: key(), until: handled.signal }, message);
        await handle();
      } finally {
        handled.abort();
      }
    },
  };
}
