import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { limits } from "@scorecast/core";
import { mebibytes, refuse } from "../refuse.ts";
import { LineCount } from "./line-count.ts";

const SLICE = 64 * 1024;

/** The first items of a stream, up to `enough`, and the stream again from its start. */
export async function peek<T>(stream: AsyncIterable<T>, enough: (seen: T[]) => boolean) {
  const iterator = stream[Symbol.asyncIterator]();
  const head: T[] = [];
  let ended = false;
  while (!ended && !enough(head)) {
    const next = await iterator.next();
    if (next.done) ended = true;
    else head.push(next.value);
  }
  const close = async () => void (await iterator.return?.());
  async function* all() {
    try {
      yield* head;
      if (!ended) yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { head, ended, close, all: all() };
}

async function peekMark(stream: AsyncIterable<Uint8Array>) {
  const { head, all } = await peek(stream, (seen) => Buffer.concat(seen).length >= 2);
  return { mark: Buffer.concat(head, 2).toString("hex"), all };
}

/** A file's bytes, unzipped if it is gzip, in small pieces and within the size limit. */
export async function* readBytes(name: string, stream: AsyncIterable<Uint8Array>) {
  const { mark, all } = await peekMark(stream);
  let size = 0;
  for await (const chunk of mark === "1f8b" ? gunzip(name, all) : all) {
    size += chunk.length;
    if (size > limits.datasetBytes)
      refuse(name, `It is over the limit of ${mebibytes(limits.datasetBytes)}. Split it.`);
    for (let at = 0; at < chunk.length; at += SLICE) yield chunk.subarray(at, at + SLICE);
  }
}

async function* gunzip(name: string, stream: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  try {
    // A failure of either stream surfaces by iterating the last one.
    yield* pipeline(Readable.from(stream), createGunzip({ chunkSize: SLICE }), () => {});
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    refuse(name, "The gzip data is damaged or cut short. Compress or copy the file again.");
  }
}

const markedEncodings: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

function decoderFor(name: string, encoding: string) {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    refuse(name, `"${encoding}" is no known encoding. Use a name such as windows-1252.`);
  }
}

export async function* decodeText(
  name: string,
  bytes: AsyncIterable<Uint8Array>,
  encoding: string | undefined,
  remedy = 'Save it as UTF-8, or set the "encoding" option, such as windows-1252.',
): AsyncIterable<string> {
  const { mark, all } = await peekMark(bytes);
  const decoder = decoderFor(name, markedEncodings[mark] ?? encoding ?? "utf-8");
  const lines = new LineCount();
  const fail = () =>
    refuse(
      `${name}, line ${lines.current}`,
      `This is not ${decoder.encoding.toUpperCase()} text. ${remedy}`,
    );
  const decode = (chunk?: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      // The decoder does not say where. A chunk may start with the rest of a sound character.
      const marked = new TextDecoder(decoder.encoding).decode(chunk).replace(/^\ufffd+/, "");
      lines.add(marked.slice(0, Math.max(0, marked.indexOf("\ufffd"))));
      return fail();
    }
  };
  let first = true;
  for await (const chunk of all) {
    const text = decode(chunk);
    if (first && text.slice(0, 2).includes("\0")) fail();
    first = false;
    lines.add(text);
    yield text;
  }
  yield decode();
}

/** For formats that cannot be streamed. */
export async function readWhole<T extends { length: number }>(
  stream: AsyncIterable<T>,
  limit: number,
  onTooLarge: () => never,
): Promise<T[]> {
  const chunks: T[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) onTooLarge();
    chunks.push(chunk);
  }
  return chunks;
}
