import Papa from "papaparse";
import { checkRowSize, refuse } from "../refuse.ts";
import { decodeText, peek } from "./bytes.ts";
import { inQuotes } from "./csv-form.ts";
import type { FormatInput, RawRow } from "./format.ts";
import { findHeader, gridReader, HEADER_SEARCH, hasText } from "./grid.ts";
import { countOf } from "./line-count.ts";

interface Dialect {
  delimiter: string;
  newline: "\n" | "\r";
  /** Some separators are followed by a space, which is no part of an unquoted cell. */
  padded?: boolean;
}

const SAMPLE = 64 * 1024;
const QUOTING =
  'Put quotes around the whole cell, close them, and write each quote inside it twice ("").';

function unquoted(cell: string): string {
  const text = cell.slice(1, -1).replaceAll('""', '"');
  return cell === inQuotes(text) ? text : cell;
}

/** Where only some separators have a space, a quoted cell after the other kind was cut in two. */
function opensQuote(cell: string, raw: string, { delimiter, padded }: Dialect): boolean {
  const missed = padded
    ? cell.startsWith(' "')
    : delimiter.length > 1 && cell.includes(`${delimiter[0]}"`);
  return missed && countOf(cell, '"') % 2 === 1 && !raw.includes(inQuotes(cell));
}

/** Calls `onRow` for each whole row of `text`, and returns the unfinished rest. */
function parseRows(
  text: string,
  dialect: Dialect,
  ended: boolean,
  onRow: (cells: string[], raw: string, misquoted: boolean) => void,
): string {
  let cursor = 0;
  const step = ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
    const cells = data[0] ?? [];
    const raw = text.slice(cursor, meta.cursor);
    cursor = meta.cursor;
    // Rows are split at "\n", so that one file can mix it with "\r\n".
    const last = cells.at(-1);
    if (last?.endsWith("\r") && !/\r"\r?\n?$/.test(raw.slice(-4)))
      cells[cells.length - 1] = last.slice(0, -1);
    const unpad = (cell: string) =>
      cell.startsWith(" ") && raw.includes(dialect.delimiter + cell)
        ? unquoted(cell.slice(1))
        : cell;
    const misquoted = errors.length > 0 || cells.some((cell) => opensQuote(cell, raw, dialect));
    onRow(dialect.padded ? cells.map(unpad) : cells, raw, misquoted);
  };
  new Papa.Parser({ ...dialect, step, fastMode: false }).parse(text, 0, !ended);
  return text.slice(cursor);
}

/** The separator that shows the most known column names, then the most regular rows. */
function findDialect(sample: string, ended: boolean, { extension, isKnown }: FormatInput) {
  const newline = /^[^\n]*?\r(?![\r\n]|$)/.test(sample.replace(/"[^"]*"/g, "_")) ? "\r" : "\n";
  const delimiters = extension === "tsv" ? ["\t", ",", ";", "|"] : [",", ";", "\t", "|"];
  const attempt = (delimiter: string) => {
    const dialect: Dialect = { delimiter, newline };
    const rows: string[][] = [];
    parseRows(sample, dialect, ended, (cells) => {
      if (rows.length < HEADER_SEARCH && hasText(cells)) rows.push(cells);
    });
    const { index, known } = findHeader(rows, isKnown);
    const width = rows[index]?.length ?? 0;
    const regular = width > 1 ? rows.filter(({ length }) => length === width).length : 0;
    const quotes = rows.flat().filter((cell) => cell.includes('"')).length;
    return { dialect, titleRows: index, header: rows[index] ?? [], known, regular, quotes };
  };
  const found = delimiters
    .map(attempt)
    .reduce((best, next) =>
      (next.known - best.known || next.regular - best.regular) > 0 ? next : best,
    );
  // A header typed as "a, b, c" shows that the space belongs to the separator.
  if (found.header.length < 2 || !found.header.slice(1).every((name) => name.startsWith(" ")))
    return found;
  const spaced = attempt(`${found.dialect.delimiter} `);
  // The wrong one of the two leaves in the cells the quotes that it did not understand.
  if ((spaced.regular - found.regular || found.quotes - spaced.quotes) >= 0) return spaced;
  return { ...found, dialect: { ...found.dialect, padded: true } };
}

export async function* readCsv(input: FormatInput): AsyncIterable<RawRow[]> {
  const { head, ended, all } = await peek(
    decodeText(input.name, input.bytes, input.encoding),
    (seen) => seen.reduce((size, text) => size + text.length, 0) >= SAMPLE,
  );
  const { dialect, titleRows } = findDialect(head.join(""), ended, input);
  const toRow = gridReader(input, titleRows);
  const spaced = dialect.padded || dialect.delimiter.length > 1;
  const spacing = spaced ? " Put a space after every separator, or after none." : "";
  let line = 1;
  const place = () => `${input.name}, line ${line}`;

  let pending = "";
  const take = (last: boolean) => {
    const rows: RawRow[] = [];
    pending = parseRows(pending, dialect, last, (cells, raw, misquoted) => {
      if (misquoted) refuse(place(), `The quoting is broken. ${QUOTING}${spacing}`);
      checkRowSize(place(), raw);
      const row = toRow(place(), cells);
      if (row) rows.push(row);
      line += countOf(raw, dialect.newline);
    });
    checkRowSize(place(), pending, `Shorten it, or mend its quoting. ${QUOTING}`);
    return rows;
  };

  // An unfinished row is parsed again only once it has doubled, which keeps long rows linear.
  let retryAt = 0;
  for await (const text of all) {
    pending += text;
    if (pending.length < retryAt) continue;
    yield take(false);
    retryAt = pending.length * 2;
  }
  yield take(true);
}
