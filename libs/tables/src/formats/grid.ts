import { limits } from "@scorecast/core";
import { refuse } from "../refuse.ts";
import { exportReader } from "./csv-form.ts";
import type { FormatInput, RawRow } from "./format.ts";

/** How many rows with text are searched for the header. */
export const HEADER_SEARCH = 30;

const isFilled = (cell: string) => cell.trim() !== "";
export const hasText = (cells: string[]) => cells.some(isFilled);

/** Which of a sheet's first rows with text names the columns. Those above it are titles. */
export function findHeader(rows: string[][], isKnown: (name: string) => boolean) {
  const counts = rows.slice(0, HEADER_SEARCH).map((cells) => ({
    filled: cells.filter(isFilled).length,
    known: cells.filter(isKnown).length,
    width: cells.length,
  }));
  const named = counts.findIndex(
    ({ filled, known }, index) =>
      known > 0 &&
      !counts.slice(index + 1).some((below) => filled <= 2 && below.known > Math.max(known, 1)) &&
      (known > 1 || counts.slice(0, index).every((above) => above.filled < Math.max(filled, 2))),
  );
  const firstWide = counts.findIndex(({ filled }) => filled > 1);
  // Without a known name, only a lone cell over mostly wider rows can be told to be a title.
  const mostlyWide = counts.slice(firstWide).every(({ width }) => width > 1);
  const index = named >= 0 ? named : firstWide > 0 && mostlyWide ? firstWide : 0;
  return { index, known: counts[index]?.known ?? 0 };
}

function nameColumns(place: string, header: string[]): string[] {
  const names = header.map((cell, index) => cell.trim() || `column ${index + 1}`);
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) refuse(place, `Two columns are named "${name}". Rename one.`);
    seen.add(name);
  }
  return names;
}

/** Turns the rows of a sheet, given one by one, into named values. */
export function gridReader(input: FormatInput, titleRows: number) {
  const { onHeader, warn } = input;
  const numbered = input.header === false;
  let header: string[] | undefined;
  let names: string[] = [];
  let least = 0;
  let readExported: ReturnType<typeof exportReader>;
  let titles = 0;
  let gap = 0;

  return (place: string, cells: string[]): RawRow | undefined => {
    if (!hasText(cells)) {
      if (++gap > limits.datasetCases * 2) refuse(place, "Too many empty rows. Remove them.");
      return undefined;
    }
    const afterGap = gap > 0;
    gap = 0;
    if (numbered && !header) {
      header = names = cells.map((_, index) => String(index + 1));
      least = cells.findLastIndex(isFilled) + 1;
      onHeader(names);
    }
    if (!numbered && titles++ < titleRows)
      return void warn(place, "Skipped as a title above the header.");
    if (!header) {
      header = cells.map((cell) => cell.trim());
      names = nameColumns(place, cells);
      least = cells.findLastIndex(isFilled) + 1;
      readExported = exportReader(names);
      return void onHeader(header.filter(isFilled));
    }
    const given = header;
    if (cells.length < least || hasText(cells.slice(names.length)))
      refuse(
        place,
        `This row has ${cells.length} cell${cells.length > 1 ? "s" : ""}, but the ${numbered ? "first" : "header"} has ${least}. Give every column ` +
          "a cell, and put quotes around a cell that holds the separator or a line break.",
      );
    if (
      !numbered &&
      least > 1 &&
      given.every((name, index) => name === (cells[index] ?? "").trim())
    )
      return void warn(place, "Skipped, as it repeats the header.");
    const values: Record<string, string> = Object.create(null);
    names.forEach((name, index) => {
      const cell = cells[index] ?? "";
      if (given[index] || cell) values[name] = cell;
    });
    if (readExported) return { place, values: readExported(values) };
    return { place, values, cells: true, afterGap };
  };
}
