import {
  type CaseKey,
  casesIn,
  ordinalsOf,
  type Range,
  type Score,
  type SettledTrial,
} from "@scorecast/core";
import type { Db } from "../db/db.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { casesSql } from "../uploads/case-sql.ts";

/** Of a repo case's files, else null. The search of the text spares other cases from being parsed. */
export const filesHashSql = `case when strpos(data::text, '"repo"') > 0 then
  case when data->'env'->>'kind' = 'repo' then
    encode(sha256(convert_to((data->'env')::jsonb::text, 'UTF8')), 'base64') end
end`;

// A settled result never changes, so those numbered up to a row's `seq` are the scorecard as it was
// when that row was read, however far the run goes on while it is compared.

/** The cases in a range of a dataset's ordinals that have a settled trial, in order. */
export async function settledCaseKeys(
  db: Db,
  scorecard: ScorecardRow,
  { from, to }: Range,
): Promise<(CaseKey & { place: number })[]> {
  const { id, casesUploadId, total, settled, seq, plan } = scorecard;
  const whole = settled === total;
  const isSettled = `where ordinal in (
    select case_ordinal from case_results
    where scorecard_id = $4 and ordinal >= $2 * $5 and ordinal < $3 * $5
      and verdict is not null and seq <= $6)`;
  const rows = await db.query<CaseKey & { place: number }>(
    `select ordinal as place, case_id as "caseId", input_hash as "inputHash",
       ${filesHashSql} as "filesHash"
     from ${casesSql("$1", "$3", "$2")} as c ${whole ? "" : isSettled}
     order by ordinal`,
    [
      casesUploadId,
      from,
      Math.min(to, casesIn(total, plan.trials)),
      ...(whole ? [] : [id, plan.trials, seq]),
    ],
  );
  for (const row of rows) row.filesHash ??= undefined;
  return rows;
}

/** The settled trials of the cases with these ordinals, in their order. The scores have no reasons. */
export async function bareTrials(
  db: Db,
  { workspaceId, id, seq, plan: { trials } }: ScorecardRow,
  places: readonly number[],
): Promise<SettledTrial[][]> {
  const ordinals = ordinalsOf(places, trials);
  const rows = await db.query<SettledTrial & { place: number }>(
    `select case_ordinal as place, verdict,
       (select coalesce(jsonb_agg(score - 'reason' - 'step'), '[]')
        from jsonb_array_elements(scores) as score) as scores
     from unnest($3::int[]) as wanted cross join lateral (
       select * from case_results where scorecard_id = $2 and ordinal = wanted limit 1) as result
     where workspace_id = $1 and verdict is not null and seq <= $4`,
    [workspaceId, id, ordinals, seq],
  );
  const byPlace = new Map(places.map((place): [number, SettledTrial[]] => [place, []]));
  for (const { place, verdict, scores } of rows)
    byPlace.get(place)?.push({ verdict, scores: scores.map(withEmptyReason) });
  return [...byPlace.values()];
}

const withEmptyReason = (score: Score): Score =>
  score.status === "MEASURED" ? score : { ...score, reason: "" };
