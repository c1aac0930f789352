import { createHash } from "node:crypto";
import {
  InvalidSpec,
  limits,
  mostRecordedMetrics,
  parseRecordedOutput,
  type RecordedOutput,
  type SpecIssue,
  tooManyMetrics,
} from "@scorecast/core";
import type { UploadTotals } from "@scorecast/store";
import { type CheckedCase, checkCase } from "./check-case.ts";
import { duplicateCase, issuesAt, refusalAt } from "./place.ts";

/** A table's row, or an inline case or output. */
export interface UploadedRow {
  place: string;
  case?: unknown;
  output?: unknown;
}

export interface CheckedRow {
  case?: CheckedCase | undefined;
  output?: (RecordedOutput & { place: string }) | undefined;
  /** About as much as it takes to store. */
  size: number;
}

export function pastDatasetLimit(): string {
  const most = `${limits.datasetCases.toLocaleString("en")} cases and ${limits.datasetBytes / 2 ** 30} GiB`;
  return `This is past the limit of ${most} in a dataset. Split it.`;
}

/** Checks the rows of one upload in order, and keeps nothing of them but the totals. */
export class RowChecker {
  readonly #hash = createHash("sha256");
  readonly #scoreMetrics = new Set<string>();
  #caseCount = 0;
  #outputCount = 0;
  #caseBytes = 0;

  check(row: UploadedRow): CheckedRow {
    const { place } = row;
    const checked: CheckedRow = { size: 0 };
    try {
      if (row.case !== undefined) checked.case = checkCase(row.case, ++this.#caseCount, place);
      if (row.output !== undefined) checked.output = { ...parseRecordedOutput(row.output), place };
    } catch (error) {
      throw error instanceof InvalidSpec ? new InvalidSpec(issuesAt(place, error.issues)) : error;
    }
    if (checked.output) {
      this.#outputCount += 1;
      checked.size += JSON.stringify(checked.output).length;
      for (const { metric } of checked.output.observation.scores ?? [])
        this.#scoreMetrics.add(metric);
      if (this.#scoreMetrics.size > mostRecordedMetrics) throw refusalAt(place, tooManyMetrics);
    }
    if (checked.case) {
      this.#hash.update(checked.case.hash);
      this.#caseBytes += Buffer.byteLength(checked.case.json);
      checked.size += checked.case.json.length;
    }
    if (this.#caseCount > limits.datasetCases || this.#caseBytes > limits.datasetBytes)
      throw refusalAt(place, pastDatasetLimit());
    return checked;
  }

  get totals(): UploadTotals {
    return {
      caseCount: this.#caseCount,
      outputCount: this.#outputCount,
      casesHash: this.#caseCount > 0 ? this.#hash.copy().digest("base64url") : null,
      scoreMetrics: this.#scoreMetrics.size > 0 ? [...this.#scoreMetrics] : null,
    };
  }
}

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
