import { InvalidSpec, type SpecIssue } from "@scorecast/core";
import type { Duplicate } from "@scorecast/store";

/** Issues of a part, with paths that start from the whole. */
export function under(prefix: string, issues: readonly SpecIssue[]): SpecIssue[] {
  return issues.map(({ path, message }) => ({
    path: [prefix, path].filter(Boolean).join("."),
    message,
  }));
}

/** A row's place is a path, like `cases[3]`, or a line of a file, like `cases.csv, line 7`. */
export function issuesAt(place: string, issues: readonly SpecIssue[]): SpecIssue[] {
  if (/^\S+\[\d+\]$/.test(place)) return under(place, issues);
  return issues.map(({ path, message }) => ({
    path: "",
    message: [place, path, message].filter(Boolean).join(": "),
  }));
}

export function refusalAt(place: string, message: string): InvalidSpec {
  return new InvalidSpec(issuesAt(place, [{ path: "", message }]));
}

export function duplicateCase({ caseId, place, firstPlace }: Duplicate): InvalidSpec {
  return refusalAt(
    place,
    `The case id "${caseId}" is a duplicate: it is already used at ${firstPlace}. Give each case its own id.`,
  );
}
