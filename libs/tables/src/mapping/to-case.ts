import { type CaseSpec, caseFields, type Json, type JsonObject, taskOf } from "@scorecast/core";
import { asWritten } from "../as-written.ts";
import type { RawRow } from "../formats/format.ts";
import { refuse } from "../refuse.ts";
import type { Warn } from "../warnings.ts";
import { isObject, toJson, toText, toVarsJson } from "../written.ts";
import { filledAt, labelOf, valueAt } from "./column.ts";
import type { Mapping } from "./map-columns.ts";
import { readPromptfoo } from "./promptfoo.ts";
import { readContext, readList, readShaped } from "./row-reader.ts";
import { isMessageList, shapes, toMessages } from "./shapes.ts";
import { spreadReferences } from "./turn-references.ts";

type Entries = [string, Json][];

const ownColumns = caseFields.filter(({ column }) => column);

export function toCase(row: RawRow, id: string, mapping: Mapping, warn: Warn) {
  const { roles } = mapping;
  const spec: CaseSpec & { id: string } = { id };
  const set = <K extends keyof CaseSpec>(key: K, value: CaseSpec[K]) => {
    if (value !== undefined) (spec as CaseSpec)[key] = value;
  };
  const shaped = (role: Parameters<typeof readShaped>[2]) => readShaped(row, mapping, role);
  const report = (message: string) => warn(row.place, message);

  const input = filledAt(row, roles.task);
  const chat = isMessageList(input) ? input : shaped("messages");
  if (isMessageList(chat)) {
    const onLoss = (what: string) => report(`A message has ${what}, which is left out.`);
    spec.messages = toMessages(chat, onLoss);
  }
  if (input !== undefined && input !== chat && !isObject(input)) spec.task = toText(input);

  const answers = [filledAt(row, roles.expected) ?? []].flat().filter((item) => item !== null);
  const [expected, ...others] = answers.map(toText);
  const alternatives = readList(row, mapping, "alternatives");
  set("expected", expected);
  set("alternatives", others.length > 0 ? [...others, ...(alternatives ?? [])] : alternatives);
  set("context", readContext(row, mapping));
  set("tags", readList(row, mapping, "tags"));
  const image = filledAt(row, roles.image);
  if (image !== undefined) spec.image = toText(image);
  for (const { name, schema, column } of ownColumns)
    set(name, asWritten(schema, readShaped(row, mapping, name, column?.fromText)) as never);

  spreadReferences(spec, report);

  const vars: Entries = [];
  const metadata: Entries = [];
  const own: [string, unknown][] = [];
  for (const [name, value] of Object.entries(row.values)) {
    const role = mapping.restOf(name);
    if (role === "vars") vars.push([name, toVarsJson(value)]);
    else if (role === "metadata") metadata.push([name, toJson(value)]);
    else if (role === "promptfoo") own.push([name, value]);
  }
  for (const [role, column] of Object.entries(roles)) {
    if (!column.tentative || mapping.restOf(column.name)) continue;
    const value = filledAt(row, column);
    if (value !== undefined && !shapes[role]?.fits(value))
      metadata.push([column.name, toJson(value)]);
  }
  for (const column of mapping.vars) {
    const value = valueAt(row, column);
    if (value !== undefined) vars.push([column.path.at(-1) ?? column.name, toVarsJson(value)]);
  }
  if (mapping.promptfoo) {
    const found = readPromptfoo(own, report);
    if (found.graders.length > 0) spec.graders = found.graders;
    set("expected", spec.expected ?? found.expected);
    metadata.push(...found.metadata);
  }
  const choices = readList(row, mapping, "choices");
  if (choices?.length) {
    addChoices(spec, choices, report);
    metadata.push(["choices", choices]);
  }
  const inputs = isObject(input) ? { ...input, ...(shaped("vars") ?? {}) } : shaped("vars");
  set("vars", join(toVarsJson(inputs), vars, report));
  set("metadata", join(toJson(shaped("metadata")), metadata, report));

  if (taskOf(spec) === undefined) {
    const remedy = roles.task
      ? `Fill in "${labelOf(roles.task)}", or remove the row.`
      : 'Add a column "task", or name one with "fields".';
    refuse(row.place, `This row has no task. ${remedy}`);
  }
  return spec;
}

function join(object: Json | undefined, entries: Entries, report: (message: string) => void) {
  const base = object as JsonObject | undefined;
  if (entries.length === 0) return base;
  for (const [name] of entries)
    if (base && Object.hasOwn(base, name))
      report(`"${name}" is both a column and a key in a JSON cell. The column is used.`);
  return { ...base, ...Object.fromEntries(entries) };
}

const letterOf = (index: number) =>
  index < 26 ? String.fromCharCode(65 + index) : `${index - 25}`;

/** Inspect's multiple choice: the options join the input, and the target is a letter. */
function addChoices(spec: CaseSpec, choices: string[], report: (message: string) => void): void {
  const options = choices.map((choice, index) => `${letterOf(index)}) ${choice}`).join("\n");
  const last = spec.messages?.at(-1);
  if (spec.task !== undefined) spec.task += `\n\n${options}`;
  else if (last) last.content += `\n\n${options}`;
  const { expected } = spec;
  if (expected === undefined) return;
  const isLetter = choices.some((_, index) => letterOf(index) === expected.trim().toUpperCase());
  if (isLetter && /\D/.test(expected))
    spec.graders ??= [{ id: "answer-match", config: { mode: "choice" } }];
  else if (!choices.includes(expected))
    report(`The expected answer is neither one of the choices nor the letter of one.`);
}
