import type { IncomingMessage } from "node:http";
import { getHeapStatistics } from "node:v8";
import { limits, Problem, Turns } from "@scorecast/core";
import { measureJson } from "./measure-json.ts";

/** A request or an answer up to this size never waits. */
export const smallBytes = 256 * 1024;
/** A connection that holds a turn and moves no byte for this long is cut. */
export const stalledMs = 5 * 60_000;

const { requestBytes, requestValues, answerBytes } = limits;
const MiB = 2 ** 20;
const heapBytes = getHeapStatistics().heap_size_limit;
// A heap of 512 MiB has room for a request of the largest size, or two such answers.
const scale = Math.max(1, Math.floor(heapBytes / 2 ** 29));
// The server itself and V8's young generation take 104 MiB, and a request is copied up to six times.
const handlingBytes = Math.max(MiB, Math.floor((heapBytes - 104 * MiB) / 7));

/**
 * What large requests and answers wait for, in this order. A client sets the pace of those that
 * are on the network, so there no key may take all. The heap is the process's, and so are these.
 */
export const memoryTurns = {
  receiving: new Turns(4 * requestBytes * scale, 2 * requestBytes),
  unzipping: new Turns(4 * scale, 2 * scale),
  handling: new Turns(handlingBytes),
  uploading: new Turns(4 * scale, 2 * scale),
  parsing: new Turns(2, 1),
  // From before an answer is built until it may be sent, so a key that does not read stops only itself.
  answering: new Turns(Number.POSITIVE_INFINITY, scale),
  building: new Turns(2 * scale),
  /** Built, and waiting for its key to read earlier ones. */
  built: new Turns(Math.floor(heapBytes / 4)),
  sending: new Turns(Number.POSITIVE_INFINITY, 2 * answerBytes),
};

/** Whose turns these are, and what ends them. */
export interface Claim {
  key: string;
  until: AbortSignal;
}

export class LimitExceeded extends Problem {
  readonly kind = "LimitExceeded";
}

const claims = new WeakMap<IncomingMessage, { key: string; handled: AbortController }>();

/** The request's turns are `key`'s from now on, until `endClaim`. */
export function startClaim(request: IncomingMessage, key: string): void {
  claims.set(request, { key, handled: new AbortController() });
}

export function endClaim(request: IncomingMessage): void {
  claims.get(request)?.handled.abort();
}

export function claimOf(request: IncomingMessage): Claim {
  const claim = claims.get(request);
  if (!claim) throw new Error("The router has not seen this request.");
  return { key: claim.key, until: claim.handled.signal };
}

/** For a turn at the client's pace. */
export async function takeOnNetwork(
  request: IncomingMessage,
  turns: Turns,
  weight: number,
): Promise<void> {
  const { key, until } = claimOf(request);
  await turns.take(key, weight, until);
  request.socket.setTimeout(stalledMs);
}

export const tooManyValues = () =>
  new LimitExceeded(
    `A request holds at most ${requestValues.toLocaleString("en")} values. Send fewer at a time.`,
  );

/** Waits until there is room to parse a body that takes `bytes` as text, and to act on it. */
export async function waitToHandle({ key, until }: Claim, bytes: number, values = 0) {
  if (bytes <= smallBytes) return;
  if (values > requestValues) throw tooManyValues();
  if (bytes > handlingBytes)
    throw new LimitExceeded(
      `As text this request takes ${Math.ceil(bytes / MiB)} MiB, and the server has room for ${Math.floor(handlingBytes / MiB)}. Send less, or give the server a larger heap.`,
    );
  // A value of two bytes can take sixty in memory.
  const weight = Math.max(bytes, Math.ceil((values / requestValues) * requestBytes));
  await memoryTurns.handling.take(key, weight, until);
}

export async function waitToHandleJson(claim: Claim, json: Buffer): Promise<void> {
  if (json.length <= smallBytes) return;
  const { bytes, values } = measureJson(json);
  await waitToHandle(claim, bytes, values);
}
