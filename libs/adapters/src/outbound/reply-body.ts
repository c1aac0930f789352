import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const mostInMemory = 1024 * 1024;

/**
 * A reply as it arrives. A large one gathers in a file, so that a thousand of them at once take no
 * more memory than small ones. Pausing them instead would count against their time-outs.
 */
export class ReplyBody {
  size = 0;
  readonly #chunks: Buffer[] = [];
  #file: number | undefined;

  add(chunk: Buffer): void {
    this.size += chunk.length;
    this.#chunks.push(chunk);
    if (this.size <= mostInMemory) return;
    if (this.#file === undefined) {
      const path = join(tmpdir(), `scorecast-reply-${randomUUID()}`);
      this.#file = openSync(path, "wx+", 0o600);
      // Without a name, it goes when it is closed, or when the process dies.
      unlinkSync(path);
    }
    for (const each of this.#chunks.splice(0)) appendFileSync(this.#file, each);
  }

  /** Synchronous, so that replies which end together are in memory one after another. */
  read(): Buffer {
    if (this.#file === undefined) return Buffer.concat(this.#chunks);
    const bytes = Buffer.alloc(this.size);
    readSync(this.#file, bytes, 0, this.size, 0);
    return bytes;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }
}
