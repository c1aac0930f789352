import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { limits } from "@scorecast/core";
import {
  type AsyncBuffer,
  type Compressors,
  parquetMetadataAsync,
  parquetReadObjects,
  type RowGroup,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { checkRowSize, mebibytes, refuse } from "../refuse.ts";
import { mapValues, toText } from "../written.ts";
import { type FormatInput, inBatches, type RawRow } from "./format.ts";
import { columnReaders, parsers } from "./parquet-values.ts";

/** A row group is decoded whole, so it has limits of its own. */
const GROUP_BYTES = 256 * 2 ** 20;
const GROUP_VALUES = 20_000_000;

const TOO_LARGE = `A row group is over the limit of ${mebibytes(GROUP_BYTES)} unzipped, or ${GROUP_VALUES.toLocaleString("en")} values. Write smaller ones, as with row_group_size=10000 in pandas.`;

/** A Parquet file's index is at its end, so the file goes to disk and is read from there. */
export async function* readParquet(input: FormatInput): AsyncIterable<RawRow[]> {
  const path = join(tmpdir(), `scorecast-${randomUUID()}.parquet`);
  const handle = await open(path, "wx+", 0o600);
  try {
    // With no name, it cannot be left behind by a crash.
    await rm(path);
    await writeFile(handle, input.bytes);
    yield* readGroups(input, await slicesOf(handle));
  } finally {
    await handle.close();
  }
}

async function slicesOf(handle: FileHandle): Promise<AsyncBuffer> {
  const { size } = await handle.stat();
  return {
    byteLength: size,
    async slice(start, end = size) {
      const bytes = new Uint8Array(Math.min(end, size) - start);
      await handle.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    },
  };
}

async function* readGroups(input: FormatInput, file: AsyncBuffer): AsyncIterable<RawRow[]> {
  const { name } = input;
  const damaged = ({ message }: Error) =>
    refuse(name, `It cannot be read as Parquet (${message}). Download or write it again.`);
  const metadata = await parquetMetadataAsync(file).catch(damaged);
  if (metadata.row_groups.some(isTooLarge)) refuse(name, TOO_LARGE);
  const readerOf = columnReaders(metadata, input);
  let [number, size] = [0, 0];

  function* rowsOf(records: Record<string, unknown>[]): Iterable<RawRow> {
    for (const record of records) {
      const place = `${name}, row ${++number}`;
      const values = mapValues(record, (value, column) => readerOf(column)(value));
      // A value that repeats is stored once, so only the rows show how much there is.
      const text = toText(values);
      checkRowSize(place, text);
      size += text.length;
      if (size > limits.datasetBytes)
        refuse(
          place,
          `This is past the limit of ${mebibytes(limits.datasetBytes)}. Split the file.`,
        );
      yield { place, values };
    }
  }

  for (const group of metadata.row_groups) {
    const records = await parquetReadObjects({
      file,
      metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
      compressors: boundedCompressors(),
      parsers,
      utf8: false,
    }).catch(damaged);
    yield* inBatches(rowsOf(records));
  }
}

function isTooLarge({ columns, num_rows }: RowGroup): boolean {
  const sum = (key: "total_uncompressed_size" | "num_values") =>
    columns.reduce((total, { meta_data }) => total + Number(meta_data?.[key] ?? 0), 0);
  return (
    sum("total_uncompressed_size") > GROUP_BYTES ||
    Math.max(sum("num_values"), Number(num_rows)) > GROUP_VALUES
  );
}

/** A damaged page may ask for more room than the index said. */
function boundedCompressors(): Compressors {
  let size = 0;
  const bounded = Object.entries(compressors).map(([codec, unzip]) => [
    codec,
    (bytes: Uint8Array, length: number) => {
      size += length;
      if (size > GROUP_BYTES) throw new Error("its pages are larger than its index says");
      return unzip(bytes, length);
    },
  ]);
  return Object.fromEntries(bounded);
}
