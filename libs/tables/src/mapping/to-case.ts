import { type CaseSpec, caseFields, type Json, type JsonObject, taskOf } from "@scorecast/core";
import { asWritten } from "../as-written.ts";
import type { RawRow } from "../formats/format.ts";
import { refuse } from "../refuse.ts";
import type { Warn } from "../warnings.ts";
import { isObject, toJson, toText, toVarsJson } from "../written.ts";
import { chatOf, closingAnswer, isMessageList, toMessages } from "./chat.ts";
import { addChoices } from "./choices.ts";
import { filledAt, labelOf, valueAt } from "./column.ts";
import { readAnswers } from "./expected.ts";
import type { Mapping } from "./map-columns.ts";
import { readPromptfoo } from "./promptfoo.ts";
import { readContext, readList, readShaped } from "./row-reader.ts";
import { shapes } from "./shapes.ts";
import { hasOtherTask, spreadReferences } from "./turns.ts";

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
  const chat = isMessageList(input) ? input : chatOf(shaped("messages"));
  if (chat) {
    const onLoss = (what: string) => report(`A message has ${what}, which is left out.`);
    spec.messages = toMessages(chat, onLoss);
  }
  if (input !== undefined && input !== chat && !isObject(input)) spec.task = toText(input);

  const [expected, ...others] = readAnswers(row, roles.expected);
  const alternatives = readList(row, mapping, "alternatives");
  set("expected", expected);
  set("alternatives", others.length > 0 ? [...others, ...(alternatives ?? [])] : alternatives);
  set("context", readContext(row, mapping));
  set("tags", readList(row, mapping, "tags"));
  const image = filledAt(row, roles.image);
  if (image !== undefined) spec.image = toText(image);
  for (const { name, schema, column } of ownColumns)
    set(name, asWritten(schema, readShaped(row, mapping, name, column?.fromText)) as never);

  if (roles.turns?.tentative && hasOtherTask(spec)) delete spec.turns;
  if (others.length > 0) spreadReferences(spec, report);
  const isChatOnly = spec.task === undefined && !spec.turns;
  if (mapping.answers?.kind === "last message" && isChatOnly && closingAnswer(spec.messages))
    set("expected", spec.messages?.pop()?.content);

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
    // With no chat in it, it is the var that it always was.
    if (role === "messages" && !chat)
      vars.push([column.name, toVarsJson(valueAt(row, column) ?? null)]);
    else if (
      value !== undefined &&
      (role === "turns" ? !spec.turns : shapes[role]?.fits(value) === false)
    )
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
    addChoices(spec, choices, mapping.answers?.kind === "index", report);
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
