import type { Case, Observation } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";
import type { ResultRow } from "./write-results.ts";

/** What a result draws from its case and its observation. Each is read only when asked for. */
export interface ResultParts {
  case: Case;
  inputHash: string;
  context: Observation["context"] | null;
  output: string | null;
  evidence: Partial<Omit<Observation, "output">> | null;
  preview: { task: string; expected: string | null; output: string | null; tags: string[] | null };
}

const previewLength = 240;

const expressions: Record<keyof ResultParts, string> = {
  case: "c.data",
  inputHash: "c.input_hash",
  context: "coalesce(o.evidence->'context', c.data->'context')",
  output: "o.output",
  evidence: "o.evidence",
  preview: `json_build_object(
    'task', left(c.data->>'task', ${previewLength}),
    'expected', left(c.data->>'expected', ${previewLength}),
    'output', substr(o.output, 1, ${previewLength}),
    'tags', c.data->'tags')`,
};

/** One value for each of `results`, in their order. */
export async function readResultPart<Part extends keyof ResultParts>(
  db: Db,
  scorecard: ScorecardRow,
  part: Part,
  results: readonly Pick<ResultRow, "caseOrdinal" | "trial">[],
): Promise<ResultParts[Part][]> {
  const rows = await db.query<{ value: ResultParts[Part] }>(
    `select ${expressions[part]} as value
     from unnest($3::int[], $4::int[]) with ordinality as wanted (case_ordinal, trial, place)
     cross join lateral (
       select * from cases where upload_id = $1 and ordinal = wanted.case_ordinal limit 1) as c
     left join lateral (
       select * from observations
       where upload_id = $2 and case_id = c.case_id and trial = wanted.trial limit 1) as o on true
     order by wanted.place`,
    [
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      results.map(({ caseOrdinal }) => caseOrdinal),
      results.map(({ trial }) => trial),
    ],
  );
  return rows.map(({ value }) => value);
}
