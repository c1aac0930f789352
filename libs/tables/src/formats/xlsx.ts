import { type Unzipped, unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { checkRowSize, mebibytes, quoted, refuse } from "../refuse.ts";
import { readWhole } from "./bytes.ts";
import type { FormatInput, RawRow } from "./format.ts";
import { findHeader, gridReader, HEADER_SEARCH, hasText } from "./grid.ts";

/** A workbook is held in memory, each sheet as a full rectangle, so it has limits of its own. */
const XLSX_BYTES = 256 * 2 ** 20;
const XLSX_CELLS = 20_000_000;
const XLSX_ROWS = 2 ** 20;

const DAMAGED = "It cannot be read as a workbook. Save it again as .xlsx, with no password.";
const TOO_LARGE = `It is over the limit of ${mebibytes(XLSX_BYTES)} for a workbook, unzipped. Save it as CSV.`;

function unzip(name: string, zipped: Uint8Array): Unzipped {
  let size = 0;
  let parts: Unzipped;
  try {
    // A part never unzips past the size that it declares, so the sum is a true bound.
    parts = unzipSync(zipped, {
      filter: (part) => {
        if (!/\.(xml|rels)$/.test(part.name)) return false;
        size += Math.max(part.originalSize, part.size);
        return size <= XLSX_BYTES;
      },
    });
  } catch {
    refuse(name, DAMAGED);
  }
  return size > XLSX_BYTES ? refuse(name, TOO_LARGE) : parts;
}

/** Looks for what the library does not report: far-off cells, and cells that it reads as empty. */
function checkCells({ name, warn }: FormatInput, parts: Unzipped): void {
  let cells = 0;
  for (const part of Object.values(parts)) {
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString("latin1");
    let [rows, columns, lastRow] = [0, 0, 0];
    for (const match of xml.matchAll(/<(?:\w+:)?(?:c|row)\s[^<>]*>/g)) {
      const [tag] = match;
      const [, letters = "", digits = "0"] = /\sr=["']([A-Z]*)(\d+)["']/.exec(tag) ?? [];
      lastRow = Math.max(lastRow, Number(digits));
      if (!letters || tag.endsWith("/>")) continue;
      const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
      rows = Math.max(rows, Number(digits));
      columns = Math.max(columns, column);
      const uncomputed = /<f[^<]*(<\/f>)?(<v ?\/>|<v><\/v>)?<\/c>/y;
      uncomputed.lastIndex = match.index + tag.length;
      if (/\st="e"/.test(tag) || (!tag.includes('t="str"') && uncomputed.test(xml)))
        warn(`${name}, cell ${letters}${digits}`, "Its formula has no result, so it is empty.");
    }
    cells += rows * columns + lastRow;
    if (lastRow > XLSX_ROWS || cells > XLSX_CELLS)
      refuse(
        name,
        `Its sheets span over ${XLSX_CELLS.toLocaleString("en")} cells. Delete stray cells, or save it as CSV.`,
      );
  }
}

/** Excel shows 15 digits of a fraction; any further ones are noise from binary storage. */
const numberText = (stored: string) =>
  /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));

function cellText(cell: unknown): string {
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (!(cell instanceof Date)) return String(cell ?? "");
  const iso = new Date(Math.round(cell.getTime() / 1000) * 1000).toJSON() ?? "";
  return iso.replace(/(T00:00:00)?\.000Z$/, "").replace(/^1899-12-3\dT/, "");
}

/** By its name, in any letter case as in Excel, or else by its number. */
function chosenSheet<T extends { sheet: string }>(
  { name, sheet = "" }: FormatInput,
  sheets: T[],
): T {
  const plain = (text: string) => text.trim().toLowerCase();
  const names = sheets.map((each) => each.sheet);
  return (
    sheets.find((each) => plain(each.sheet) === plain(sheet)) ??
    sheets[Number(sheet) - 1] ??
    refuse(name, `It has no sheet "${sheet}". Choose one of ${quoted(names)}.`)
  );
}

export async function* readXlsx(input: FormatInput): AsyncIterable<RawRow[]> {
  const { name, isKnown, warn } = input;
  const chunks = await readWhole(input.bytes, XLSX_BYTES, () => refuse(name, TOO_LARGE));
  const parts = unzip(name, Buffer.concat(chunks));
  checkCells(input, parts);
  // Zipped again, so that the library reads only what was checked.
  const checked = Buffer.from(zipSync(parts, { level: 0 }).buffer);
  const workbook = await readWorkbook(checked, { trim: false, parseNumber: numberText }).catch(() =>
    refuse(name, DAMAGED),
  );
  const sheets = (input.sheet === undefined ? workbook : [chosenSheet(input, workbook)])
    .map(({ sheet, data }) => {
      const rows = data.map((cells) => cells.map(cellText));
      const top = rows.filter(hasText).slice(0, HEADER_SEARCH);
      return { sheet, rows, empty: top.length === 0, ...findHeader(top, isKnown) };
    })
    .filter(({ empty }) => !empty);
  const chosen = sheets.find(({ known }) => known > 1) ?? sheets.find(({ known }) => known);
  const { sheet, rows = [], index = 0 } = chosen ?? sheets[0] ?? {};
  input.onSheets({ names: workbook.map((each) => each.sheet), read: sheet });
  if (sheets.length > 1)
    warn(
      name,
      `Of its ${sheets.length} sheets, only "${sheet}" was read. The "sheet" option chooses another.`,
    );
  const toRow = gridReader(input, index);
  yield rows.flatMap((cells, at) => {
    const place = `${name}, row ${at + 1}`;
    checkRowSize(place, cells.join(""));
    return toRow(place, cells) ?? [];
  });
}
