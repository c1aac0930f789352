import { on } from "node:events";
import type { IncomingMessage } from "node:http";
import { MessageChannel } from "node:worker_threads";
import { InvalidSpec } from "@scorecast/core";
import { startModule } from "@scorecast/store";
import {
  isReadWhole,
  type LabelTable,
  readLabelTable,
  readTable,
  type Table,
  type TableOptions,
  type TableSource,
} from "@scorecast/tables";
import { claimOf, LimitExceeded, memoryTurns } from "../memory-turns.ts";
import { fileOf } from "./respond.ts";
import type { TableJob, TableReply } from "./table-thread.ts";

/** The table that is the request's body. */
export async function readSentTable(
  request: IncomingMessage,
  name: string,
  options: TableOptions,
): Promise<Table> {
  const { whole, source } = await isReadWhole({ name, stream: await fileOf(request) });
  return whole ? inThread(request, source, options) : readTable(source, options);
}

export async function readSentLabels(
  request: IncomingMessage,
  name: string,
  encoding: string | undefined,
): Promise<LabelTable> {
  const { whole, source } = await isReadWhole({ name, stream: await fileOf(request) });
  return whole
    ? inThread(request, source, { as: "labels", encoding })
    : readLabelTable(source, { encoding });
}

/** A thread has a heap of its own and holds no other request up. It ends with the request. */
async function inThread<Row>(
  request: IncomingMessage,
  { name, stream }: TableSource,
  options: TableJob["options"],
): Promise<Omit<Table, "rows"> & { rows: AsyncIterable<Row> }> {
  const { key, until } = claimOf(request);
  await memoryTurns.parsing.take(key, 1, until);
  const { port1: feed, port2: file } = new MessageChannel();
  const workerData: TableJob = { name, options, file };
  const thread = startModule("table-thread", import.meta.url, { workerData, transferList: [file] });
  const cutOff = new AbortController();
  const replies = on(thread, "message", { signal: cutOff.signal });
  // One that fails as it is being stopped has nobody left to tell.
  thread.on("error", () => {});

  const chunks = stream[Symbol.asyncIterator]();
  feed.on("message", () =>
    chunks.next().then(
      ({ value }) => feed.postMessage(value),
      (error) => cutOff.abort(error),
    ),
  );
  until.addEventListener("abort", () => {
    feed.close();
    void thread.terminate();
    chunks.return?.().catch(() => {});
  });

  const table: Omit<Table, "rows"> = { columns: [], mapping: [], warnings: [] };
  async function next() {
    const { value } = await replies.next().catch((error) => {
      cutOff.signal.throwIfAborted();
      if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw new LimitExceeded(
        `${name}: Reading it takes more memory than the server has. Split it, or save it as CSV or JSON Lines.`,
      );
    });
    const [reply] = value as [TableReply];
    if ("refusal" in reply)
      throw Object.assign(new InvalidSpec(reply.refusal.issues), reply.refusal);
    Object.assign(table, reply.head);
    thread.postMessage("next");
    return reply;
  }
  async function* rows() {
    for (let last = false; !last; ) {
      const reply = await next();
      last = reply.head !== undefined;
      yield* reply.rows as Row[];
    }
  }
  await next();
  return Object.assign(table, { rows: rows() });
}
