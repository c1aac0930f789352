import type { Case, CaseVerdict, Observation, Range } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { type Evidence, observationOf } from "../uploads/observations.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";
import type { StoredScore } from "./write-results.ts";

/** One trial of one case, with whatever is already stored for it. */
export interface Trial {
  ordinal: number;
  caseOrdinal: number;
  trial: number;
  case: Case;
  observation: Observation | undefined;
  stepsDone: number;
  verdict: CaseVerdict | null;
  scores: StoredScore[];
}

/** Keeps a job over huge cases small. It hands back the part of its range that was not read. */
const maxBytes = 2 * 1024 * 1024;

interface Row extends Pick<Trial, "ordinal" | "case"> {
  /** The place of its range among those asked for, from 1. */
  range: number;
  output: string | null;
  evidence: Evidence | null;
  result: Pick<Trial, "stepsDone" | "verdict" | "scores"> | null;
}

/** The start of each range, in order: all of it unless its cases are large. */
export async function readRanges(
  db: Db,
  scorecard: ScorecardRow,
  ranges: readonly Range[],
): Promise<Trial[][]> {
  const { trials } = scorecard.plan;
  // The limits make each join an index look-up, whatever statistics the planner has.
  const rows = await db.query<Row>(
    `select wanted.range::int, trial.*
     from unnest($5::int[], $6::int[]) with ordinality as wanted (first, last, range)
     cross join lateral (
       select n as ordinal, c.data as case, o.output, o.evidence,
         (select json_build_object('stepsDone', steps_done, 'verdict', verdict, 'scores', scores)
          from case_results where workspace_id = $1 and scorecard_id = $2 and ordinal = n) as result,
         sum(pg_column_size(c.data) + coalesce(octet_length(o.output), 0)
           + coalesce(pg_column_size(o.evidence), 0))
           over (rows between unbounded preceding and 1 preceding) as before
       from generate_series(wanted.first, wanted.last) as n
       cross join lateral (
         select case_id, data from cases where upload_id = $3 and ordinal = n / $7 limit 1) as c
       left join lateral (
         select output, evidence from observations
         where upload_id = $4 and case_id = c.case_id and trial = n % $7 limit 1) as o on true
     ) as trial
     where coalesce(before, 0) < ${maxBytes}`,
    [
      scorecard.workspaceId,
      scorecard.id,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      ranges.map(({ from }) => from),
      ranges.map(({ to }) => to - 1),
      trials,
    ],
  );

  const read = ranges.map((): Trial[] => []);
  for (const row of rows.sort((a, b) => a.ordinal - b.ordinal)) {
    const { ordinal, output, evidence, result } = row;
    read[row.range - 1]?.push({
      ordinal,
      caseOrdinal: Math.floor(ordinal / trials),
      trial: ordinal % trials,
      case: row.case,
      observation: output === null ? undefined : observationOf({ output, evidence }),
      stepsDone: result?.stepsDone ?? 0,
      verdict: result?.verdict ?? null,
      scores: result?.scores ?? [],
    });
  }
  return read;
}

export async function readRange(db: Db, scorecard: ScorecardRow, range: Range): Promise<Trial[]> {
  return (await readRanges(db, scorecard, [range])).flat();
}
