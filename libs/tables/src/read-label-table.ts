import { limits, nearest } from "@scorecast/core";
import { openRows } from "./formats/open-rows.ts";
import { type Column, filledAt, plainName } from "./mapping/column.ts";
import { readId, readTrial } from "./mapping/row-reader.ts";
import { quoted, refuse } from "./refuse.ts";
import type { LabelRow, LabelTable, TableSource } from "./table.ts";
import { toText } from "./written.ts";

/** Each role's names, in order of preference. */
const usualNames = {
  case: ["case", "caseid", "id"],
  label: ["label"],
  trial: ["trial"],
  question: ["question"],
  author: ["author"],
};
const known = new Set(Object.values(usualNames).flat());

/** Reads people's labels of a run's outputs. A row that has no label yet is left out. */
export async function readLabelTable(
  source: TableSource,
  { encoding }: { encoding?: string | undefined } = {},
): Promise<LabelTable> {
  const { columns, batches, close, warnings, warn } = await openRows(source, { encoding }, (name) =>
    known.has(plainName(name)),
  );
  const roles: Partial<Record<string, Column>> = {};
  const mapping: LabelTable["mapping"] = [];
  const fail = (message: string) => close().then(() => refuse(source.name, message));
  for (const [role, names] of Object.entries(usualNames)) {
    const matches = names.map((usual) => columns.filter((name) => plainName(name) === usual));
    const found = matches.find(({ length }) => length > 0) ?? [];
    const [name] = found;
    if (found.length > 1) await fail(`${quoted(found)} could each be the ${role}. Rename one.`);
    if (name === undefined) continue;
    roles[role] = { name, path: [] };
    mapping.push({ role, column: name });
  }
  if (!roles.case || !roles.label)
    await fail(`Labels need the columns "case" and "label", but it has ${quoted(columns)}.`);

  // A role that is not found has a default, so its labels would go elsewhere unnoticed.
  const lacking = Object.keys(usualNames).filter((role) => !roles[role]);
  for (const column of columns.filter((name) => !known.has(plainName(name)))) {
    const role = nearest(plainName(column), lacking);
    if (role)
      warn(source.name, `The column ${quoted([column])} is not read. Did you mean "${role}"?`);
  }

  async function* rows(): AsyncIterable<LabelRow> {
    let count = 0;
    for await (const batch of batches)
      for (const row of batch) {
        const { place } = row;
        if (++count > limits.datasetCases)
          refuse(place, `This is past the limit of ${count - 1} labels. Split the file.`);
        const text = (role: string) => toText(filledAt(row, roles[role]) ?? "").trim();
        const [label, question, author] = [text("label"), text("question"), text("author")];
        if (!label) {
          warn(place, "Skipped, as it has no label.");
          continue;
        }
        const caseId = readId(row, roles.case) ?? refuse(place, "Give the id of the case.");
        const trial = readTrial(row, roles.trial);
        yield {
          place,
          caseId,
          label,
          ...(trial !== undefined && { trial }),
          ...(question && { question }),
          ...(author && { author }),
        };
      }
  }

  return { columns, mapping, warnings, rows: rows() };
}
