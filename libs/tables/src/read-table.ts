import { createHash } from "node:crypto";
import { type CaseSpec, InvalidSpec, isOtlp, limits, taskOf } from "@scorecast/core";
import type { RawRow } from "./formats/format.ts";
import { openRows } from "./formats/open-rows.ts";
import { traceRows } from "./formats/trace-rows.ts";
import { labelOf, plainName } from "./mapping/column.ts";
import { allLaterNames } from "./mapping/later-names.ts";
import {
  isUsualName,
  listMapping,
  mapColumns,
  type Role,
  tentativeNames,
} from "./mapping/map-columns.ts";
import { readId } from "./mapping/row-reader.ts";
import { toCase } from "./mapping/to-case.ts";
import { toOutput } from "./mapping/to-output.ts";
import { refuse } from "./refuse.ts";
import type { Table, TableOptions, TableRow, TableSource } from "./table.ts";
import { isScalar } from "./written.ts";

const LISTED_COLUMNS = 10_000;

/** The option that may mend a table in which no column has a usual name. */
function layoutHint([first]: RawRow[], { header, rows }: TableOptions): string {
  if (first?.cells)
    return header === false ? "" : ' If the first row is data, set "header: false".';
  const nests = Object.values(first?.values ?? {}).some((value) => !isScalar(value));
  return nests && !rows
    ? ' If the rows are in a nested list, give its path in the "rows" option.'
    : "";
}

/** Reads far enough to settle the mapping. The rest is read as `rows` is. */
export async function readTable(source: TableSource, options: TableOptions): Promise<Table> {
  const { as, fields = {} } = options;
  const named = Object.values(fields).flatMap((value) => value ?? []);
  const wanted = new Set(named.flatMap((name) => [name, name.split(".")[0] ?? ""]).map(plainName));
  const isKnown = (name: string) => isUsualName(name) || wanted.has(plainName(name));
  const opened = await openRows(source, options, isKnown);
  const ofTraces = isOtlp(opened.sample[0]?.values);
  const { columns, sample, batches, close, warnings, warn } = ofTraces
    ? await traceRows(source.name, opened, options)
    : opened;
  // Among cases a "trial" column may mean anything, but a trace's attribute is always the trial.
  const trial = ofTraces && columns.includes("trial") ? { trial: "trial" } : {};
  const asked = { ...options, fields: { ...trial, ...fields } };
  let mapping: ReturnType<typeof mapColumns>;
  try {
    mapping = mapColumns(source.name, columns, sample, asked);
  } catch (error) {
    await close();
    if (!(error instanceof InvalidSpec)) throw error;
    const unnamed = !columns.some(
      (name) => isUsualName(name) || tentativeNames.includes(plainName(name)),
    );
    const refusal = InvalidSpec.at(
      "",
      error.message + (unnamed ? layoutHint(sample, options) : ""),
    );
    // With the columns, a client can offer a choice among them.
    throw Object.assign(refusal, { columns, sheets: opened.sheets });
  }
  if (!columns.some((name) => isKnown(name) || allLaterNames.includes(plainName(name))))
    warn(source.name, `No column has a usual name, so all are vars.${layoutHint(sample, options)}`);
  if (mapping.answers?.warning) warn(source.name, mapping.answers.warning);
  const shown = listMapping(mapping, columns, as);
  const seenColumns = new Set(columns);

  /** JSON rows need not all have the same keys, so one may first appear past the sample. */
  function noticeColumns(row: RawRow): void {
    for (const name in row.values) {
      if (seenColumns.has(name)) continue;
      const mayHaveRole =
        isUsualName(name) || name === "image" || tentativeNames.includes(plainName(name));
      if (!mayHaveRole && columns.length >= LISTED_COLUMNS) continue;
      seenColumns.add(name);
      columns.push(name);
      if (mayHaveRole) remap(row, name);
      else
        shown.push(
          ...listMapping({ ...mapping, roles: {}, vars: [], answers: undefined }, [name], as),
        );
    }
  }

  function remap(row: RawRow, name: string): void {
    sample.push(row);
    const next = mapColumns(row.place, columns, sample, asked);
    for (const [role, column] of Object.entries(mapping.roles))
      if (next.roles[role as Role]?.name !== column.name && !column.tentative)
        refuse(
          row.place,
          `"${name}" first appears here, after "${labelOf(column)}" was taken as the ${role}. ` +
            'Say which column is which with "fields".',
        );
    // The rows before this one were read in the form that the sample showed.
    mapping = mapping.roles.expected ? { ...next, answers: mapping.answers } : next;
    shown.splice(0, shown.length, ...listMapping(mapping, columns, as));
  }

  function caseIdOf(row: RawRow, number: number): string {
    const { id: column } = mapping.roles;
    const id = readId(row, column);
    if (id !== undefined || as !== "outputs") return id ?? String(number);
    if (column) refuse(row.place, `"${labelOf(column)}" is empty. Give the id of the case.`);
    if (row.afterGap && columns.length === 1)
      refuse(
        row.place,
        'The empty row above may be an empty output or a gap. Add a "case" column to say which.',
      );
    return String(number);
  }

  // Where rows are trials, a case comes once. One that differs comes again, as a duplicate id.
  const given = new Map<string, string>();
  function isFurtherTrial(spec: CaseSpec & { id: string }): boolean {
    if (!mapping.roles.trial) return false;
    const content = JSON.stringify([taskOf(spec), spec.expected]);
    const digest = createHash("sha1").update(content).digest("base64");
    if (given.get(spec.id) === digest) return true;
    given.set(spec.id, digest);
    return false;
  }

  async function* rows(): AsyncIterable<TableRow> {
    let number = 0;
    for await (const batch of batches)
      for (const row of batch) {
        noticeColumns(row);
        const id = caseIdOf(row, ++number);
        const result: TableRow = { place: row.place };
        const spec = as === "outputs" ? undefined : toCase(row, id, mapping, warn);
        if (spec && !isFurtherTrial(spec)) result.case = spec;
        const output = as === "cases" ? undefined : toOutput(row, id, mapping, !result.case);
        if (output) result.output = output;
        if ((mapping.roles.trial ? given.size : number) > limits.datasetCases)
          refuse(
            row.place,
            `This is past the limit of ${limits.datasetCases.toLocaleString("en")} cases. Split the file.`,
          );
        yield result;
      }
  }

  return { columns, sheets: opened.sheets, mapping: shown, warnings, rows: rows() };
}
