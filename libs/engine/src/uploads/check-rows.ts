import { InvalidSpec, type SpecIssue } from "@scorecast/core";
import type { UploadTotals } from "@scorecast/store";
import { duplicateCase } from "./place.ts";
import { type CheckedRow, RowChecker, type UploadedRow } from "./row-checker.ts";

const listedIssues = 100;

export interface CheckedRows {
  rows: CheckedRow[];
  totals: UploadTotals;
  issues: SpecIssue[];
}

/** For rows that are in memory anyway: goes on past a wrong one, and needs no database. */
export function checkRows(given: readonly UploadedRow[]): CheckedRows {
  const checker = new RowChecker();
  const places = new Map<string, string>();
  const rows: CheckedRow[] = [];
  const issues: SpecIssue[] = [];
  for (const row of given) {
    if (issues.length >= listedIssues) break;
    try {
      const checked = checker.check(row);
      rows.push(checked);
      if (!checked.case) continue;
      const firstPlace = places.get(checked.case.caseId);
      if (firstPlace !== undefined) throw duplicateCase({ ...checked.case, firstPlace });
      places.set(checked.case.caseId, row.place);
    } catch (error) {
      if (!(error instanceof InvalidSpec)) throw error;
      issues.push(...error.issues);
    }
  }
  return { rows, totals: checker.totals, issues };
}
