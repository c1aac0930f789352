import type { Reading } from "@scorecast/core";
import { refuse } from "../refuse.ts";
import type { Sheets, TableSource } from "../table.ts";
import { collectWarnings } from "../warnings.ts";
import { peek, readBytes } from "./bytes.ts";
import type { Format, RawRow } from "./format.ts";
import { nestedRows, usualPath } from "./nested-rows.ts";

// Each loads on demand, so that a command pays only for the parser that it uses.
const csv = async () => (await import("./csv.ts")).readCsv;
const json = async () => (await import("./json.ts")).readJson;
const yaml = async () => (await import("./yaml.ts")).readYaml;
const xlsx = async () => (await import("./xlsx.ts")).readXlsx;
const parquet = async () => (await import("./parquet.ts")).readParquet;

const formats = new Map<string, () => Promise<Format>>(
  Object.entries({
    csv,
    tsv: csv,
    json,
    jsonl: json,
    ndjson: json,
    yaml,
    yml: yaml,
    xlsx,
    parquet,
  }),
);

/** A setting that cannot apply is refused, since the file is then not what its user thinks. */
function checkReading(name: string, extension: string, { sheet, header, rows }: Reading): void {
  const isGrid = ["csv", "tsv", "xlsx"].includes(extension);
  if (sheet !== undefined && extension !== "xlsx")
    refuse(name, 'Only a workbook has sheets. Remove the "sheet" option.');
  if (header === false && !isGrid)
    refuse(name, 'Only CSV and workbooks have a header row. Remove "header: false".');
  if (rows !== undefined && isGrid)
    refuse(name, 'CSV and workbooks have no nested lists. Remove the "rows" option.');
}

/** The mapping is settled from the first rows: this many, or this much of the file. */
const SAMPLE_ROWS = 1000;
const SAMPLE_BYTES = 4 * 1024 * 1024;

/** Starts reading any format, far enough to know its columns. */
export async function openRows(
  { name, stream }: TableSource,
  reading: Reading = {},
  isKnown: (name: string) => boolean,
) {
  const extension = /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
  const load = formats.get(extension);
  if (!load)
    refuse(
      name,
      `Its name does not tell the format. Save it as one of .${[...formats.keys()].join(", .")}, gzipped or not.`,
    );
  checkReading(name, extension, reading);
  const { warnings, warn } = collectWarnings(name);
  let header: string[] = [];
  let sheets: Sheets | undefined;
  let bytesRead = 0;
  async function* bytes() {
    for await (const chunk of readBytes(name, stream)) {
      bytesRead += chunk.length;
      yield chunk;
    }
  }
  const batches = (await load())({
    ...reading,
    name,
    extension,
    bytes: bytes(),
    isKnown: reading.header === false ? () => false : isKnown,
    onHeader: (columns) => {
      header = columns;
    },
    onSheets: (found) => {
      sheets = found;
    },
    warn,
  });
  const { head, all, close } = await peek(
    withRows(unnested(batches, reading.rows)),
    (seen) => (seen.length > 0 && bytesRead >= SAMPLE_BYTES) || seen.flat().length >= SAMPLE_ROWS,
  );
  const sample = head.flat();
  if (sample.length === 0) refuse(name, "It has no rows. Add at least one, below any header.");
  const columns = [...new Set([...header, ...sample.flatMap(({ values }) => Object.keys(values))])];
  return { columns, sheets, sample, batches: all, close, warnings, warn };
}

async function* unnested(batches: AsyncIterable<RawRow[]>, given: string | undefined) {
  const { head, all } = await peek(withRows(batches), (seen) => seen.length > 0);
  const first = head[0]?.[0];
  const path = given ?? (first?.wholeFile ? usualPath(first.values) : undefined);
  yield* path === undefined ? all : nestedRows(all, path);
}

async function* withRows(batches: AsyncIterable<RawRow[]>) {
  for await (const rows of batches) if (rows.length > 0) yield rows;
}
