import { type Case, type CaseVerdict, type Observation, trialAt } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { caseAtSql } from "../uploads/case-sql.ts";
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
  against?: string | undefined;
  stepsDone: number;
  verdict: CaseVerdict | null;
  scores: StoredScore[];
}

/** The start of a range: all of it unless its cases are large. A job hands the rest back. */
export interface RangeStart {
  /** Uncompressed. */
  bytes: number;
  /** Left out if one of them is larger than was asked for. */
  trials: Trial[] | undefined;
}

const rangeBytes = 512 * 1024;

interface Row {
  /** The place of its range among those asked for, from 1. */
  range: number;
  place: number;
  ordinal: number;
  bytes: number;
  case: Case | null;
  output: string | null;
  evidence: Evidence | null;
  against: string | null;
  result: Pick<Trial, "stepsDone" | "verdict" | "scores"> | null;
}

export async function readRanges(
  db: Db,
  scorecard: ScorecardRow,
  /** The ordinals of each, in the order in which they are to run. */
  ranges: readonly number[][],
  maxTrialBytes: number | null,
): Promise<RangeStart[]> {
  const { trials } = scorecard.plan;
  // The limits make each join an index look-up, whatever statistics the planner has.
  const rows = await db.query<Row>(
    `select wanted.range::int, place::int, n as ordinal, bytes,
       case when bytes > $7 then null else data end as case,
       case when bytes > $7 then null else output end as output,
       case when bytes > $7 then null else evidence end as evidence,
       case when bytes > $7 then null else against end as against,
       (select json_build_object('stepsDone', steps_done, 'verdict', verdict, 'scores', scores)
        from case_results where workspace_id = $1 and scorecard_id = $2 and ordinal = n) as result
     from unnest($5::text[]) with ordinality as wanted (ordinals, range)
     cross join lateral (
       select n, place, c.data, o.output, o.evidence, a.output as against,
         c.bytes + coalesce(o.bytes, 0) + coalesce(a.bytes, 0) as bytes,
         sum(c.bytes + coalesce(o.bytes, 0) + coalesce(a.bytes, 0))
           over (rows between unbounded preceding and 1 preceding) as before
       from unnest(wanted.ordinals::int[]) with ordinality as given (n, place)
       cross join lateral ${caseAtSql("$3", "n / $6")} as c
       left join lateral (
         select output, evidence, bytes from observations
         where upload_id = $4 and case_id = c.case_id and trial = n % $6 limit 1) as o on true
       left join lateral (
         select output, bytes from observations
         where upload_id = $8 and case_id = c.case_id and trial = n % $6 limit 1) as a on true
     ) as trial
     where coalesce(before, 0) < ${rangeBytes}`,
    [
      scorecard.workspaceId,
      scorecard.id,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      ranges.map((ordinals) => `{${ordinals}}`),
      trials,
      maxTrialBytes,
      scorecard.againstUploadId,
    ],
  );

  const starts = ranges.map((): RangeStart => ({ bytes: 0, trials: [] }));
  for (const row of rows.sort((a, b) => a.place - b.place)) {
    const { ordinal, output, evidence, result } = row;
    const start = starts[row.range - 1] as RangeStart;
    start.bytes += row.bytes;
    if (row.case === null) start.trials = undefined;
    else
      start.trials?.push({
        ordinal,
        ...trialAt(ordinal, trials),
        case: row.case,
        observation: output === null ? undefined : observationOf({ output, evidence }),
        against: row.against ?? undefined,
        stepsDone: result?.stepsDone ?? 0,
        verdict: result?.verdict ?? null,
        scores: result?.scores ?? [],
      });
  }
  return starts;
}

export async function readRange(
  db: Db,
  scorecard: ScorecardRow,
  ordinals: number[],
): Promise<Trial[]> {
  const [start] = await readRanges(db, scorecard, [ordinals], null);
  return start?.trials ?? [];
}
