import { isOtlp } from "@scorecast/core";
import { firstCaseColumns, isResultHeader } from "../formats/csv-form.ts";
import type { RawRow } from "../formats/format.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { quoted, refuse } from "../refuse.ts";
import type { TableOptions } from "../table.ts";
import { type AnswerForm, answerForm } from "./answer-form.ts";
import { type Column, filledAt, findColumn, labelOf, plainName } from "./column.ts";
import { allLaterNames, laterColumn } from "./later-names.ts";
import { isPromptfooColumn, isPromptfooTable } from "./promptfoo.ts";
import { isScoreList } from "./scores.ts";
import { type ShapedRole, shapes } from "./shapes.ts";
import { mayHaveTurns } from "./turns.ts";

const usualNames = {
  task: ["task", "input", "question", "prompt"],
  expected: ["expected", "answer", "ideal", "target", "reference", "groundtruth"],
  output: ["output", "response", "completion", "prediction"],
  context: ["context", "contexts"],
  id: ["id"],
  case: ["case", "caseid"],
  trial: ["trial"],
};
const shapedRoles = Object.keys(shapes) as ShapedRole[];
const namesOf = (tentative: boolean) =>
  shapedRoles.filter((role) => shapes[role]?.tentative === tentative).map(plainName);
const knownNames = new Set([...Object.values(usualNames).flat(), ...namesOf(false)]);
/** These say nothing of which row is a header, or which sheet holds the cases. */
export const tentativeNames = [...namesOf(true), ...allLaterNames];

export const isUsualName = (name: string) =>
  knownNames.has(plainName(name)) || name.startsWith("__expected");

export type Role = keyof typeof usualNames | ShapedRole | "image";
export const outputRoles: Role[] = ["output", "trial", "trace", "snapshot", "retrieved", "scores"];

export interface Mapping {
  roles: Partial<Record<Role, Column>>;
  vars: Column[];
  promptfoo: boolean;
  answers: AnswerForm | undefined;
  /** What becomes of a column that has no role. */
  restOf(name: string): "vars" | "metadata" | "promptfoo" | undefined;
}

/** Gives each role its column: by `fields`, else by its usual names. */
export function mapColumns(
  file: string,
  columns: string[],
  sample: RawRow[],
  { as, fields = {} }: TableOptions,
): Mapping {
  const find = (role: string, wanted: string) => findColumn(file, role, wanted, columns, sample);
  const { vars: varNames, ...named } = fields;
  const roles: Mapping["roles"] = {};
  for (const [role, wanted] of Object.entries(named)) {
    const parts = [wanted ?? []].flat().map((each) => find(role, each));
    if (parts[0]) roles[role as Role] = parts[1] ? { ...parts[0], parts } : parts[0];
  }
  const isOff = (role: Role) => Reflect.get(fields, role) === null;
  const inUse = () => Object.values(roles).flatMap((column) => column.parts ?? column);
  const vars = (varNames ?? []).map((wanted) => find("vars", wanted));
  const promptfoo = isPromptfooTable(columns);

  const isFree = (name: string) => !inUse().some((column) => column.name === name);
  const free = (names: string[]) =>
    columns.filter((name) => names.includes(plainName(name)) && isFree(name));
  const assign = (role: Role, candidates: string[]) => {
    const [name, rival] = candidates;
    if (roles[role] || isOff(role) || name === undefined) return;
    if (rival !== undefined)
      refuse(
        file,
        `The columns ${quoted(candidates)} could each be the ${role}. Choose one with "fields", ` +
          `as in fields: { ${role}: ${name} }.`,
      );
    roles[role] = { name, path: [] };
  };

  // A table of outputs or results may have ids of its own beside those of the cases.
  const byCase = as === "outputs" || isResultHeader(columns);
  if (roles.case && (as === "outputs" || !roles.id)) roles.id = roles.case;
  if (!isOff(as === "outputs" ? "case" : "id")) {
    if (!roles.id && byCase) assign("case", free(usualNames.case));
    if (!roles.case) assign("id", free(usualNames.id));
    if (!roles.id && !roles.case) assign("case", free(usualNames.case));
  }
  roles.id ??= roles.case;
  delete roles.case;
  if (!roles.id) delete roles.id;

  const findsOutput = !roles.output && !isOff("output");
  let outputs = !findsOutput ? [] : free(usualNames.output);
  const answers = free(["answer"]);
  const otherExpected = roles.expected || free(usualNames.expected).length > answers.length;
  if (findsOutput && outputs.length === 0 && otherExpected) outputs = answers;
  if (as !== "cases") assign("output", outputs);
  if (as !== "cases" || byCase) assign("trial", free(usualNames.trial));
  if (as === "outputs" || !promptfoo) assign("context", free(usualNames.context));
  if (as !== "outputs" && !promptfoo) {
    assign("task", free(usualNames.task));
    const expected = free(usualNames.expected).filter((name) => !outputs.includes(name));
    assign("expected", expected);
  }

  for (const role of shapedRoles) {
    if (outputRoles.includes(role) ? as === "cases" : as === "outputs") continue;
    if (isOff(role)) continue;
    if (promptfoo && !["vars", "metadata", ...outputRoles].includes(role)) continue;
    if (role === "choices" && !roles.task) continue;
    if (role === "turns" && !mayHaveTurns(roles, columns)) continue;
    const { fits = Boolean, tentative } = shapes[role] ?? {};
    const fitting = free([plainName(role)]).filter((name) => {
      const values = sample.map((row) => filledAt(row, { name, path: [] }));
      const filled = values.filter((value) => value !== undefined);
      if (role === "scores") return filled.some(isScoreList);
      return filled.length === 0 || filled.some(fits);
    });
    if (!tentative) assign(role, fitting);
    else if (fitting[0]) roles[role] ??= { name: fitting[0], path: [], tentative };
  }
  const hasTraces = sample.some((row) => isOtlp(parseEmbedded(filledAt(row, roles.trace))));
  const needsOutput = as !== "cases" && !hasTraces && !fields.trace && !roles.retrieved;
  const restAreVars = !roles.task && !roles.messages && !roles.vars && vars.length === 0;
  const later = (role: Parameters<typeof laterColumn>[0]) => {
    const column = roles[role] || isOff(role) ? undefined : laterColumn(role, free, sample);
    if (column) roles[role] = column;
  };
  if (as !== "outputs" && !promptfoo && restAreVars && !roles.turns) {
    later("messages");
    if (!roles.messages) later("task");
  }
  // Where all columns are vars, a template may name any of them.
  const hasInput = as !== "outputs" && Boolean(roles.task ?? roles.messages);
  if (hasInput) later("expected");
  if (hasInput || as === "outputs") later("context");
  if (hasInput && findsOutput && outputs.length === 0)
    outputs = [laterColumn("output", free, sample)?.name ?? []].flat();
  if (needsOutput) later("output");
  if (needsOutput && !roles.output)
    refuse(
      file,
      `No column holds the output. Call it "output", or name it with "fields", as in ` +
        `fields: { output: … }. The columns are ${quoted(columns)}.`,
    );
  // Elsewhere, an "image" is a picture and not a container.
  const native =
    columns.includes("task") &&
    columns.every((name) => firstCaseColumns.includes(name) || roles[name as Role]?.tentative);
  if (as !== "outputs" && (native || roles.env || roles.graders)) assign("image", free(["image"]));

  // A column that would have been a var stays one, since a template may name it. One that holds
  // an answer does not, since a harness is sent the vars.
  const answering = [roles.expected, roles.output, roles.messages];
  const taken = [...inUse(), ...vars].filter(
    (column) => !(column.tentative && restAreVars) || answering.includes(column),
  );
  const whole = new Set(taken.filter(({ path }) => path.length === 0).map(({ name }) => name));
  const notInputs = new Set([...outputs, ...taken.map(({ name }) => name)]);
  const restOf = (name: string) => {
    if (whole.has(name) || as === "outputs") return undefined;
    if (promptfoo && isPromptfooColumn(name)) return "promptfoo";
    return restAreVars && !notInputs.has(name) ? "vars" : "metadata";
  };
  const answered = as === "outputs" || isOff("expected") ? undefined : answerForm(roles, sample);
  return { roles, vars, promptfoo, answers: answered, restOf };
}

/** The mapping as it is shown to the user. */
export function listMapping(mapping: Mapping, columns: string[], as: TableOptions["as"]) {
  const used = (role: string) =>
    as === "both" ||
    (as === "cases"
      ? !outputRoles.includes(role as Role)
      : ["id", "context", ...outputRoles].includes(role));
  const named = [
    ...Object.entries(mapping.roles),
    ...mapping.vars.map((column) => ["vars", column] as const),
  ].filter(([role]) => used(role));
  const answers = as === "outputs" ? undefined : mapping.answers?.shown;
  return [
    ...named.map(([role, column]) => ({
      role: role === "id" && as === "outputs" ? "case" : role,
      column: (role === "expected" && answers) || labelOf(column),
    })),
    ...(answers && !mapping.roles.expected ? [{ role: "expected", column: answers }] : []),
    ...columns.flatMap((column) => {
      const role = mapping.restOf(column);
      if (role !== "promptfoo") return role ? [{ role, column }] : [];
      return [{ role: /^(__expected|assert$)/.test(column) ? "graders" : "metadata", column }];
    }),
  ];
}
