import { constants, gunzipSync } from "node:zlib";
import { peek } from "./formats/bytes.ts";
import type { TableSource } from "./table.ts";

const HEAD_BYTES = 64 * 1024;

/**
 * Whether the file would be parsed all at once, which may take long and much memory: a workbook,
 * Parquet, or YAML or traces of some size. Read on from the source that this gives back.
 */
export async function isReadWhole({ name, stream }: TableSource) {
  const { head, ended, all } = await peek(
    stream,
    (seen) => seen.reduce((sum, { length }) => sum + length, 0) > HEAD_BYTES,
  );
  const start = Buffer.concat(head).subarray(0, 1024);
  const unzipped = unzipStart(start);
  const whole =
    /\.(xlsx|parquet)(\.gz)?$/i.test(name) ||
    ((!ended || unzipped !== undefined) &&
      (/\.ya?ml(\.gz)?$/i.test(name) ||
        /"(resourceSpans|batches)"/.test(String(unzipped ?? start))));
  return { whole, source: { name, stream: all } };
}

/** Undefined if it is not gzip. */
function unzipStart(start: Buffer): Buffer | undefined {
  try {
    return gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}
