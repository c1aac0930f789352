import { createReadStream } from "node:fs";
import { dirname } from "node:path";
import { isRecord, type Json, type JsonObject, limits } from "@scorecast/core";
import { openRows } from "../formats/open-rows.ts";
import { metadataOfCell } from "../mapping/promptfoo.ts";
import {
  type Assertion,
  assertionOfCell,
  isExpectedColumn,
} from "../mapping/promptfoo-assertion.ts";
import { refuse } from "../refuse.ts";
import { toText } from "../written.ts";
import {
  type ConfigFiles,
  cannot,
  isCode,
  isFileRef,
  listOf,
  recordOf,
  refuseKeys,
} from "./config-files.ts";
import { isTemplate, type Render } from "./templates.ts";

/** A test with `defaultTest` applied, and one value for each var. */
export interface Test {
  /** Where the config names it. */
  at: string;
  vars: JsonObject;
  assert: Assertion[];
  options: JsonObject;
  metadata: JsonObject;
  /** What came from a table's cells, which are data: never code, a template or a file's name. */
  cells?: { vars: JsonObject; assert: Assertion[] } | undefined;
}

const testKeys = ["description", "vars", "assert", "options", "metadata"];
const optionKeys = [
  "provider",
  "rubricPrompt",
  "transform",
  "prefix",
  "suffix",
  "disableVarExpansion",
];

export async function readTests(config: JsonObject, files: ConfigFiles, render: Render) {
  const [defaults] = await files.attempt("defaultTest", async () => [
    await readTest((await files.loaded(config.defaultTest)) ?? {}, "defaultTest", files),
  ]);
  const tests: Test[] = [];
  const entries = listOf(config.tests);
  // With no tests, promptfoo sends each prompt once.
  for (const [index, entry] of (entries.length > 0 ? entries : [{}]).entries()) {
    const at = Array.isArray(config.tests) ? `tests[${index}]` : "tests";
    await files.attempt(at, async () => {
      for (const own of await readEntry(entry, at, files)) {
        const test = {
          ...own,
          vars: { ...defaults?.vars, ...own.vars },
          assert: [...(defaults?.assert ?? []), ...own.assert],
          options: { ...defaults?.options, ...own.options },
          metadata: { ...defaults?.metadata, ...own.metadata },
        };
        for (const vars of await combinations(test, files))
          tests.push({ ...test, vars: await resolved(vars, test.cells?.vars, files, render) });
      }
      return [];
    });
  }
  return tests;
}

async function readEntry(entry: Json, at: string, files: ConfigFiles): Promise<Test[]> {
  if (typeof entry !== "string") return [await readTest(entry, at, files)];
  const tests: Test[] = [];
  for (const path of await files.matching(entry)) {
    if (/\.(csv|tsv|xlsx)$/i.test(path))
      await readRows(path, at, files, tests).catch(files.unreadable(path));
    else {
      const written = listOf(await files.data(path));
      if (written.length === 0) refuse(files.nameOf(path), "It has no tests. Add at least one.");
      for (const test of written) tests.push(await readTest(test, at, files, dirname(path)));
    }
  }
  return tests;
}

async function readTest(test: Json, at: string, files: ConfigFiles, from?: string): Promise<Test> {
  if (!isRecord(test)) return cannot('Write a test as keys and values, such as "vars".');
  refuseKeys(test, testKeys);
  const options = recordOf(test.options);
  refuseKeys(options, optionKeys);
  const vars: JsonObject = {};
  for (const given of listOf(test.vars)) {
    if (isRecord(given)) Object.assign(vars, given);
    else
      for (const path of await files.matching(String(given), from))
        Object.assign(vars, recordOf(await files.data(path)));
  }
  const assert: Assertion[] = [];
  for (const entry of listOf(test.assert))
    for (const assertion of listOf(await files.loaded(entry))) assert.push(...members(assertion));
  const { description } = test;
  const metadata = { ...recordOf(test.metadata), ...(description && { description }) };
  return { at, vars, assert, options, metadata };
}

/** A set with no threshold asks that all its members pass, as a test does. */
function members(assertion: Json): Assertion[] {
  if (!isRecord(assertion) || typeof assertion.type !== "string")
    return cannot(`The assertion ${JSON.stringify(assertion).slice(0, 120)} needs a "type".`);
  const { type, assert, metric: _, ...rest } = assertion;
  const isPlainSet = type === "assert-set" && Object.keys(rest).length === 0;
  return isPlainSet ? listOf(assert).flatMap(members) : [assertion];
}

async function readRows(path: string, at: string, files: ConfigFiles, tests: Test[]) {
  const source = { name: files.nameOf(path), stream: createReadStream(path) };
  const { batches, columns, warnings } = await openRows(source, undefined, () => false);
  for await (const rows of batches)
    for (const { values, place } of rows) {
      const cells: NonNullable<Test["cells"]> = { vars: {}, assert: [] };
      const test: Test = { at, vars: {}, assert: [], options: {}, metadata: {}, cells };
      for (const name of columns) {
        const text = toText(values[name] ?? "");
        const metadata = metadataOfCell(name, text);
        if (!name.startsWith("__")) cells.vars[name] = text;
        else if (text.trim() === "" || name === "__metric") continue;
        else if (isExpectedColumn(name))
          cells.assert.push({ ...assertionOfCell(text), metric: toText(values.__metric ?? "") });
        else if (name === "__prefix" || name === "__suffix") test.options[name.slice(2)] = text;
        else if (name === "__description") test.metadata.description = text;
        else if (metadata) test.metadata[metadata[0]] = metadata[1];
        else
          refuse(
            place,
            `Scorecast has no equal of the column "${name}". Check its spelling, or remove it.`,
          );
      }
      tests.push(test);
    }
  for (const warning of warnings) files.warn(at, warning);
}

/** A var that is a list of texts, or a pattern of files, makes a test of each. */
async function combinations({ vars, options, cells }: Test, files: ConfigFiles) {
  let all: JsonObject[] = [{}];
  for (const [name, value] of Object.entries(vars)) {
    if (cells && name in cells.vars) continue;
    let values = [value];
    if (isFileRef(value)) values = (await files.matching(value)).map((path) => `file://${path}`);
    else if (Array.isArray(value) && typeof value[0] === "string" && !options.disableVarExpansion)
      values = value;
    if (all.length * values.length > limits.datasetCases)
      cannot("Its lists of vars make over a million combinations. Shorten them.");
    all = all.flatMap((others) => values.map((each) => ({ ...others, [name]: each })));
  }
  return all;
}

/** Loads the vars that are files, and fills in those that are templates. */
async function resolved(
  written: JsonObject,
  cells: JsonObject | undefined,
  files: ConfigFiles,
  render: Render,
): Promise<JsonObject> {
  const vars = { ...written, ...cells };
  const templates = new Map<string, string>();
  for (const [name, value] of Object.entries(written)) {
    if (typeof value !== "string") continue;
    if (isFileRef(value)) vars[name] = await varOfFile(value, files);
    else if (isTemplate(value)) templates.set(name, value.replace(/\n$/, ""));
    else vars[name] = value.replace(/\n$/, "");
  }
  const fill = (name: string) => {
    const template = templates.get(name);
    if (template === undefined) return;
    templates.delete(name);
    for (const word of template.match(/\w+/g) ?? []) fill(word);
    vars[name] = render(template, vars);
  };
  for (const name of templates.keys()) fill(name);
  return vars;
}

async function varOfFile(ref: string, files: ConfigFiles): Promise<string> {
  if (isCode(ref) || /\.ya?ml$/.test(ref)) return JSON.stringify(await files.data(ref));
  return (await files.text(ref)).trim();
}
