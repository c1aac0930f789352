import type { Case, Observation } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { caseAtSql } from "../uploads/case-sql.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";
import type { ResultRow } from "./write-results.ts";

/** What a result draws from its case and its observation. Each is read only when asked for. */
export interface ResultParts {
  case: Case;
  inputHash: string;
  context: Observation["context"] | null;
  against: string | null;
  output: string | null;
  /** The output, unless the harness failed and it is only what that left behind. */
  answer: string | null;
  evidence: Partial<Omit<Observation, "output">> | null;
  harness: { durationMs: number | null; costUsd: number | null; reused: boolean };
  preview: { task: string; expected: string | null; output: string | null; tags: string[] | null };
}

const previewLength = 240;

const expressions: Record<keyof ResultParts, string> = {
  case: "c.data",
  inputHash: "c.input_hash",
  context: "coalesce(o.evidence->'context', c.data->'context')",
  against: "a.output",
  output: "o.output",
  answer: "case when o.evidence->'failure' is null then o.output end",
  evidence: "o.evidence",
  // A reused output has no time, which spares the others from being parsed.
  harness: `json_build_object('durationMs', o.duration_ms, 'costUsd', o.cost_usd,
    'reused', case when o.duration_ms is null then o.evidence->'reused' is not null else false end)`,
  preview: `json_build_object(
    'task', left(c.data->>'task', ${previewLength}),
    'expected', left(c.data->>'expected', ${previewLength}),
    'output', substr(o.output, 1, ${previewLength}),
    'tags', c.data->'tags')`,
};

/** Of the parts that may hold megabytes. None of these reads the part itself. */
const sizes = {
  case: "c.bytes",
  // Postgres parses both whole to find it.
  context: "c.bytes + coalesce(o.bytes - octet_length(o.output), 0)",
  output: "octet_length(o.output)",
  against: "a.bytes",
  evidence: "o.bytes - octet_length(o.output)",
};

export type LargePart = keyof typeof sizes;
type Wanted = readonly Pick<ResultRow, "caseOrdinal" | "trial">[];

export const isLargePart = (part: string): part is LargePart => part in sizes;

/** One value for each of `results`, in their order. */
export function readResultPart<Part extends keyof ResultParts>(
  db: Db,
  scorecard: ScorecardRow,
  part: Part,
  results: Wanted,
): Promise<ResultParts[Part][]> {
  return readEach(db, scorecard, expressions[part], results);
}

/** For each of `results`, the bytes of those parts together. */
export function resultPartBytes(
  db: Db,
  scorecard: ScorecardRow,
  parts: readonly LargePart[],
  results: Wanted,
): Promise<number[]> {
  const sum = parts.map((part) => `coalesce(${sizes[part]}, 0)`).join(" + ");
  return readEach(db, scorecard, sum, results);
}

async function readEach<Value>(
  db: Db,
  scorecard: ScorecardRow,
  expression: string,
  results: Wanted,
): Promise<Value[]> {
  const rows = await db.query<{ value: Value }>(
    `select ${expression} as value
     from unnest($3::int[], $4::int[]) with ordinality as wanted (case_ordinal, trial, place)
     cross join lateral ${caseAtSql("$1", "wanted.case_ordinal")} as c
     left join lateral (
       select * from observations
       where upload_id = $2 and case_id = c.case_id and trial = wanted.trial limit 1) as o on true
     left join lateral (
       select * from observations
       where upload_id = $5 and case_id = c.case_id and trial = wanted.trial limit 1) as a on true
     order by wanted.place`,
    [
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      results.map(({ caseOrdinal }) => caseOrdinal),
      results.map(({ trial }) => trial),
      scorecard.againstUploadId,
    ],
  );
  return rows.map(({ value }) => value);
}
