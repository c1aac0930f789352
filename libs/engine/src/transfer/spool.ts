import { randomUUID } from "node:crypto";
import { open, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";

export interface Spool {
  bytes: number;
  /** From its start. */
  read(): Readable;
  close(): Promise<void>;
}

/**
 * Puts a stream on the local disk, so that a transaction never waits on the network.
 * The file has no name, so not even a crash leaves it behind.
 */
export async function spool(chunks: AsyncIterable<Uint8Array>): Promise<Spool> {
  const path = join(tmpdir(), `scorecast-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  try {
    await unlink(path);
    await writeFile(file, chunks);
    return {
      bytes: (await file.stat()).size,
      read: () => file.createReadStream({ start: 0, autoClose: false }),
      close: () => file.close(),
    };
  } catch (error) {
    await file.close();
    throw error;
  }
}
