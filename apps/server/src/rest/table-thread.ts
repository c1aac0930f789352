import { once } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { InvalidSpec, jsonLength, type SpecIssue } from "@scorecast/core";
import { readLabelTable, readTable, type Table, type TableOptions } from "@scorecast/tables";

export interface TableJob {
  name: string;
  /** "labels" reads a table of labels. */
  options: TableOptions | { as: "labels"; encoding?: string | undefined };
  /** Answers each message with the file's next bytes, and with nothing at its end. */
  file: MessagePort;
}

/** The first and the last reply have a `head`. Each further one must be asked for. */
export type TableReply =
  { head?: Omit<Table, "rows">; rows: unknown[] } | { refusal: { issues: SpecIssue[] } };

const batchLength = 256 * 1024;
const { name, options, file } = workerData as TableJob;
const parent = parentPort as MessagePort;

async function* bytes(): AsyncIterable<Uint8Array> {
  for (;;) {
    file.postMessage(null);
    const [chunk] = await once(file, "message");
    if (!chunk) return;
    yield chunk;
  }
}

async function reply(message: TableReply): Promise<void> {
  parent.postMessage(message);
  await once(parent, "message");
}

try {
  const source = { name, stream: bytes() };
  const { rows: all, ...head } = await (options.as === "labels"
    ? readLabelTable(source, options)
    : readTable(source, options));
  await reply({ head, rows: [] });
  let rows: unknown[] = [];
  let length = 0;
  for await (const row of all) {
    rows.push(row);
    length += jsonLength(row, batchLength);
    if (length < batchLength) continue;
    await reply({ rows });
    [rows, length] = [[], 0];
  }
  await reply({ head, rows });
} catch (error) {
  if (!(error instanceof InvalidSpec)) throw error;
  await reply({ refusal: { ...error } });
}
