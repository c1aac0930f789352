import type { GraderSpec, Json } from "@scorecast/core";
import { isObject, isScalar, mapValues, toJson, toPrintedJson, toText } from "../written.ts";
import {
  type Assertion,
  asksForMore,
  assertionOfCell,
  isExpectedColumn,
  plainGrader,
} from "./promptfoo-assertion.ts";

export const isPromptfooTable = (columns: string[]) =>
  columns.some(isExpectedColumn) || (columns.includes("assert") && columns.includes("vars"));

export const isPromptfooColumn = (name: string) => name.startsWith("__") || name === "assert";

/** Only what needs no code and no model: a table's cells are data. */
function graderOf(written: unknown): GraderSpec | undefined {
  if (!isScalar(written) && !isObject(written)) return undefined;
  const assertion: Assertion = isObject(written)
    ? mapValues(written, (item, key) => (key === "value" ? toPrintedJson(item) : toJson(item)))
    : assertionOfCell(toText(written));
  if (assertion.transform || asksForMore(assertion)) return undefined;
  const grader = plainGrader(assertion);
  // Without its evidence such a grader drops out of the verdict, and a table cannot require it.
  return grader?.id === "cost" || grader?.id === "latency" ? undefined : grader;
}

const splitList = (text: string) =>
  text.split(/(?<!\\),/).map((item) => item.trim().replaceAll("\\,", ","));

/** The key and the value, if the column is `__metadata:key`, or `__metadata:key[]` for a list. */
export function metadataOfCell(name: string, value: unknown): [string, Json] | undefined {
  const [, key, list] = /^__metadata:(.+?)(\[\])?$/.exec(name) ?? [];
  return key ? [key, list ? splitList(toText(value)) : toJson(value)] : undefined;
}

/** Reads promptfoo's own columns of one row. `report` hears of all that has no equal here. */
export function readPromptfoo(cells: [string, unknown][], report: (message: string) => void) {
  const graders: GraderSpec[] = [];
  const metadata: [string, Json][] = [];
  const unmapped: string[] = [];
  let expected: string | undefined;
  for (const [name, value] of cells) {
    if (value === null || toText(value).trim() === "") continue;
    if (isExpectedColumn(name) || name === "assert") {
      for (const assertion of [value].flat()) {
        const grader = graderOf(assertion);
        if (!grader) unmapped.push(toText(assertion));
        else {
          const before = graders.filter(({ id }) => id === grader.id).length;
          graders.push({ ...grader, ...(before > 0 && { name: `${grader.id}-${before + 1}` }) });
          if (grader.config?.mode === "exact" && !grader.not)
            expected ??= String(grader.config.expect);
        }
      }
      continue;
    }
    const entry = metadataOfCell(name, value);
    metadata.push(entry ?? [name, toJson(value)]);
    if (!entry && name !== "__description")
      report(`"${name}" has no effect. It is kept as metadata.`);
  }
  for (const [index, check] of unmapped.entries()) {
    const second = index > 0 && { name: `unsupported-${index + 1}` };
    graders.push({ id: "unsupported", ...second, config: { check } });
    report(
      `The assertion ${JSON.stringify(check.slice(0, 120))} cannot be mapped to a grader, so ` +
        "it is skipped as UNSUPPORTED, which fails a gate. Remove it, and check the same thing " +
        'with a judge or with "run.addGraders".',
    );
  }
  if (unmapped.length > 0) metadata.push(["unmappedAssertions", unmapped]);
  return { graders, metadata, expected };
}
