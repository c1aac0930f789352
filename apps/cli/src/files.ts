import { createReadStream, createWriteStream } from "node:fs";
import { access, constants, mkdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { ReadableStream } from "node:stream/web";
import { UsageError } from "./exit-codes.ts";

const reasons: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  EISDIR: "it is a folder. Name a file",
  ENOTDIR: "a part of its path is not a folder",
  EACCES: "permission is denied",
  EEXIST: "something of that name is in the way. Choose another name",
};

/** For `catch`: turns the system's error into one for the user. */
export const fileFault = (verb: "read" | "write", path: string) => (error: unknown) => {
  const { code = "", syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) throw error;
  throw new UsageError(`Cannot ${verb} ${path}: ${reasons[code] ?? message}.`);
};

const statIfThere = (path: string) => stat(path).catch(() => undefined);

export const isFile = async (path: string) => (await statIfThere(path))?.isFile() === true;

export async function checkReadable(path: string): Promise<void> {
  await access(path, constants.R_OK).catch(fileFault("read", path));
  if ((await stat(path)).isDirectory())
    throw new UsageError(`Cannot read ${path}: ${reasons.EISDIR}.`);
}

/** Before a run, so that a wrong path is not found out only after the money is spent. */
export async function checkWritable(path: string, inputs: readonly string[] = []): Promise<void> {
  const there = await statIfThere(path);
  if (there?.isDirectory()) throw new UsageError(`Cannot write ${path}: ${reasons.EISDIR}.`);
  for (const input of await Promise.all(inputs.map(statIfThere)))
    if (there && input && there.dev === input.dev && there.ino === input.ino)
      throw new UsageError(`Cannot write ${path}: this run reads that file. Choose another name.`);
  await mkdir(dirname(path), { recursive: true })
    .then(() => access(there ? path : dirname(path), constants.W_OK))
    .catch(fileFault("write", path));
}

/** A file as a request's body. */
export async function webStream(path: string) {
  await checkReadable(path);
  // `Readable.toWeb` crashes when a server refuses the body before all of it is sent.
  return ReadableStream.from(createReadStream(path)) as globalThis.ReadableStream<Uint8Array>;
}

export async function writeTo(path: string, content: string | AsyncIterable<Uint8Array>) {
  const chunks = typeof content === "string" ? [content] : content;
  await pipeline(chunks, createWriteStream(path)).catch(fileFault("write", path));
}
