import type { Db } from "../db/db.ts";
import type { ScorecardKey } from "../scorecards/scorecard-store.ts";

/** What of a trial is read as a number. A null metric means the verdict. */
export interface TrialMeasure {
  metric: string | null;
  /** The score's pass or fail, and not its value. */
  byPass: boolean;
}

/** The value is null when it is unmeasured. `label` is a hash of the score's label, or 0. */
export type TrialValue = [ordinal: number, value: number | null, label?: number];

/** Of the trials that settled with a change numbered after `after`, up to and including `upTo`. */
export async function settledValues(
  db: Db,
  { workspaceId, id }: ScorecardKey,
  { metric, byPass }: TrialMeasure,
  { after, upTo }: { after: number; upTo: number },
): Promise<TrialValue[]> {
  const value =
    metric === null
      ? "case verdict when 'PASS' then 1 when 'FAIL' then 0 end"
      : `${byPass ? "(score->'pass')::boolean::int" : "score->'value'"},
         coalesce(hashtext(score->>'label'), 0)`;
  const score = `cross join jsonb_path_query_first(scores,
    '$[*] ? (@.metric == $metric && @.status == "MEASURED")', $5) as score`;
  // One row of JSON is read several times as fast as a row for each trial.
  const [row] = await db.query<{ values: TrialValue[] | null }>(
    `select json_agg(json_build_array(ordinal, ${value})) as values
     from case_results ${metric === null ? "" : score}
     where workspace_id = $1 and scorecard_id = $2 and seq > $3 and seq <= $4
       and verdict is not null`,
    [workspaceId, id, after, upTo, ...(metric === null ? [] : [JSON.stringify({ metric })])],
  );
  return row?.values ?? [];
}
