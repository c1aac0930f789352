import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InvalidSpec, isRecord, limits, parseJsonText } from "@scorecast/core";
import { z } from "zod";

// A workspace file is gzipped JSON Lines: the header; for each table a line that names it and its
// columns, then a list of texts for each row; and last a line that counts the rows.

export const fileFormat = { format: "scorecast-workspace", version: 1 } as const;

const headerSchema = z.object({
  workspace: z.string(),
  defaultJudgeModel: z.string().max(1000).nullable(),
  /** Their names alone, as a reminder. */
  secrets: z.array(z.string()),
  sharedVersions: z.array(
    z.object({
      id: z.uuid(),
      kind: z.string(),
      name: z.string(),
      version: z.string(),
      contentHash: z.string(),
    }),
  ),
});
export type Header = z.infer<typeof headerSchema>;

export const rowSchema = z.array(z.string().nullable());
export const sectionSchema = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
export const endSchema = z.object({ rows: z.int() });

/** How many rows of each table a file holds. A table with none is left out. */
export type RowCounts = Record<string, number>;

export const totalRows = (counts: RowCounts) =>
  Object.values(counts).reduce((sum, count) => sum + count, 0);

/** Room for the largest row, a saved baseline, with every character escaped. */
const lineBytes = 16 * limits.caseBytes;

export function damaged(fault: string): InvalidSpec {
  return InvalidSpec.at(
    "",
    `The file is damaged: ${fault.replace(/\.$/, "")}. Nothing was imported. Export or copy it again.`,
  );
}

export function fromLaterRelease(what: string): InvalidSpec {
  return InvalidSpec.at(
    "",
    `The file has ${what}, which this release does not know. Upgrade Scorecast.`,
  );
}

const notAnExport = () =>
  InvalidSpec.at(
    "",
    'This is not a file from "scorecast export". Give one as it was written, still gzipped.',
  );

export function readHeader(line: string | undefined): Header {
  const value = parseJsonText(line ?? "");
  if (!isRecord(value) || value.format !== fileFormat.format) throw notAnExport();
  if (value.version !== fileFormat.version)
    throw fromLaterRelease(`format version ${Number(value.version)}`);
  const { data } = headerSchema.safeParse(value);
  if (!data) throw damaged("its header cannot be read");
  return data;
}

/** Ends only once gzip's checksum has been found right. */
export async function* readLines(file: Readable): AsyncGenerator<string, undefined> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  try {
    for await (const chunk of pipeline(file, createGunzip({ chunkSize: 256 * 1024 }), () => {})) {
      let rest: Buffer = chunk;
      for (let end = rest.indexOf("\n"); end >= 0; end = rest.indexOf("\n")) {
        yield Buffer.concat([...pending, rest.subarray(0, end)]).toString();
        [pending, pendingBytes, rest] = [[], 0, rest.subarray(end + 1)];
      }
      pending.push(rest);
      pendingBytes += rest.length;
      if (pendingBytes > lineBytes) throw damaged(`a line is over ${lineBytes / 2 ** 20} MiB long`);
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    throw message === "incorrect header check"
      ? notAnExport()
      : damaged("its gzip data is cut short or changed");
  }
  if (pendingBytes > 0) yield Buffer.concat(pending).toString();
}
