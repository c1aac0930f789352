import { groupBy, pairwiseQuestion, type Score } from "@scorecast/core";
import { type Db, withoutJit } from "../db/db.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { caseWithIdSql } from "../uploads/case-sql.ts";
import { inputHashSql, type OutputKey, outputHashSql, outputKeyText } from "./output-keys.ts";
import type { LabelScope } from "./read-labels.ts";

/** Where to look for scores: one metric of one scorecard. */
export interface ScoreSource
  extends Pick<
    ScorecardRow,
    "id" | "seq" | "casesUploadId" | "outputsUploadId" | "againstUploadId"
  > {
  trials: number;
  metric: string;
}

export interface SoughtScore extends OutputKey {
  /** How its metric's name goes on after a source's: `:tone`, or not at all. */
  suffix: string;
  /** Whether the key is that of a pair of outputs. */
  pair: boolean;
}

export interface FoundScore {
  scorecardId: string;
  ordinal: number;
  trial: number;
  /** Without its reason. */
  score: Score | null;
}

type Find = FoundScore & { source: string };

/** What a search has learnt, as JSON. With it the next one reads only new runs, or for new labels. */
export interface ScoreSearch {
  sources: string[];
  /** Null for an output that none of the sources has. */
  finds: Record<string, Find | null>;
}

const mostSourcesAtOnce = 32;

/** A scorecard that has changed since it was searched is another source. */
const sourceKey = ({ id, seq, metric }: ScoreSource) => `${id} ${seq} ${metric}`;
const soughtKey = (sought: SoughtScore) => `${sought.suffix} ${outputKeyText(sought)}`;
const isMeasured = (find: Find | null) => find?.score?.status === "MEASURED";

/**
 * For each output that one of `sources` has a result for, its first measured score, going by the
 * order of the sources and then of the trials. Failing that, its first result.
 */
export async function firstScores(
  db: Db,
  scope: LabelScope,
  sought: readonly SoughtScore[],
  sources: readonly ScoreSource[],
  earlier: ScoreSearch = { sources: [], finds: {} },
): Promise<{ found: (FoundScore | null)[]; search: ScoreSearch }> {
  const places = new Map(sources.map((source, place) => [sourceKey(source), place]));
  const placeOf = (find: Find | null) => places.get(find?.source ?? "") ?? sources.length;
  const searched = new Set(earlier.sources);
  const searches = sought.map((output) => {
    const find = earlier.finds[soughtKey(output)];
    const known = find === null || (find !== undefined && places.has(find.source));
    return { ...output, known, find: known ? find : null };
  });
  const byOutput = groupBy(searches, outputKeyText);

  // An output that has its score is sought no further, so most searches end in the first sources.
  for (
    let from = 0, size = 1;
    from < sources.length;
    size = Math.min(2 * size, mostSourcesAtOnce)
  ) {
    const open = searches.filter(({ find }) => !isMeasured(find) || placeOf(find) > from);
    const batch = sources.slice(from, from + size);
    from += size;
    const isNew = (source: ScoreSource) => !searched.has(sourceKey(source));
    for (const [some, outputs] of [
      [batch.filter(isNew), open],
      [batch.filter((source) => !isNew(source)), open.filter(({ known }) => !known)],
    ] as const) {
      if (some.length === 0 || outputs.length === 0) continue;
      for (const result of await withoutJit(db, (tx) => resultsWith(tx, scope, some, outputs))) {
        const { scorecardId, ordinal, trial, scores } = result;
        const source = some[result.at] as ScoreSource;
        for (const search of byOutput.get(outputKeyText(result)) ?? []) {
          const score = scores.find(({ metric }) => metric === source.metric + search.suffix);
          const find = {
            scorecardId,
            ordinal,
            trial,
            score: score ?? null,
            source: sourceKey(source),
          };
          const gain = Number(isMeasured(find)) - Number(isMeasured(search.find));
          if (gain > 0 || (gain === 0 && placeOf(find) < placeOf(search.find))) search.find = find;
        }
      }
    }
  }
  const finds = Object.fromEntries(searches.map((each) => [soughtKey(each), each.find]));
  return {
    found: searches.map(({ find }) => find),
    search: { sources: [...places.keys()], finds },
  };
}

/** `firstScores`, going on from the last search that was kept under `key`. */
export async function keptFirstScores(
  db: Db,
  scope: LabelScope,
  sought: readonly SoughtScore[],
  sources: readonly ScoreSource[],
  key: string,
): Promise<(FoundScore | null)[]> {
  const row = [scope.workspaceId, key];
  const [kept] = await db.query<{ search: string }>(
    "select search from score_searches where workspace_id = $1 and key = $2",
    row,
  );
  const earlier: ScoreSearch | undefined = kept && JSON.parse(kept.search);
  const { found, search } = await firstScores(db, scope, sought, sources, earlier);
  const text = JSON.stringify(search);
  if (text !== kept?.search)
    await db.query(
      `insert into score_searches values ($1, $2, $3)
       on conflict (workspace_id, key) do update set search = excluded.search`,
      [...row, text],
    );
  return found;
}

/** The results in `sources` that have one of these outputs, by source and then by trial. */
function resultsWith(
  db: Db,
  { workspaceId, dataset }: LabelScope,
  sources: readonly ScoreSource[],
  outputs: readonly SoughtScore[],
): Promise<(OutputKey & Omit<FoundScore, "score"> & { at: number; scores: Score[] })[]> {
  // One pass over each source's outputs, and look-ups only for those that match. The limits keep
  // the planner to that, also on tables that have no statistics yet.
  return db.query(
    `select s.at, s.id as "scorecardId", r.ordinal, o.case_id as "caseId", o.trial,
       c.input_hash as "inputHash", o.hash as "outputHash",
       (select coalesce(jsonb_agg(score - 'reason'), '[]')
        from jsonb_array_elements(r.scores) as score) as scores
     from json_to_recordset($2) as s (at int, id uuid, "casesUploadId" uuid,
       "outputsUploadId" uuid, "againstUploadId" uuid, trials int)
     cross join unnest($5::text[]) as question
     cross join lateral (
       select * from (
         select case_id, trial, ${outputHashSql("question", 's."againstUploadId"')} as hash
         from observations as o
         where upload_id = s."outputsUploadId" and case_id = any($3) offset 0) as hashed
       where hash || case_id = any($4) offset 0) as o
     cross join lateral (
       select ordinal, ${inputHashSql("$6")} as input_hash
       from ${caseWithIdSql('s."casesUploadId"', "o.case_id")} as c limit 1) as c
     cross join lateral (
       select ordinal, scores from case_results
       where workspace_id = $1 and scorecard_id = s.id
         and ordinal = c.ordinal * s.trials + o.trial limit 1) as r
     order by s.at, o.trial`,
    [
      workspaceId,
      JSON.stringify(sources.map((source, at) => ({ ...source, at }))),
      [...new Set(outputs.map(({ caseId }) => caseId))],
      [...new Set(outputs.map(({ outputHash, caseId }) => outputHash + caseId))],
      [...new Set(outputs.map(({ pair }) => (pair ? pairwiseQuestion : "")))],
      dataset,
    ],
  );
}
