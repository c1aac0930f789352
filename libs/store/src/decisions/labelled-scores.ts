import { pairwiseQuestion, type Score } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { caseWithIdSql } from "../uploads/case-sql.ts";
import { inputHashSql, outputHashSql } from "./labels.ts";

/** Where to look for scores: one metric of one scorecard. */
export interface ScoreSource
  extends Pick<ScorecardRow, "id" | "casesUploadId" | "outputsUploadId" | "againstUploadId"> {
  trials: number;
  metric: string;
}

export interface LabelledOutput {
  scorecardId: string;
  ordinal: number;
  caseId: string;
  trial: number;
  /** One from each author. */
  labels: string[];
  /** Without its reason. */
  score: Score | null;
}

/** A question, and how its metric's name goes on after a source's: `:tone`, or not at all. */
export interface AskedQuestion {
  question: string;
  suffix: string;
}

/** One output's labels for one question, and the best score that was found for it so far. */
interface Search {
  question: string;
  caseId: string;
  inputHash: string;
  outputHash: string;
  labels: string[];
  found?: LabelledOutput & { place: number };
}

const mostSourcesAtOnce = 32;

/**
 * For each question, each labelled output that one of `sources` has a result for, once: with its
 * first measured score, going by the order of the sources and then of the trials.
 */
export async function labelledOutputs(
  db: Db,
  { workspaceId, dataset }: { workspaceId: string; dataset: string },
  questions: readonly AskedQuestion[],
  sources: readonly ScoreSource[],
): Promise<LabelledOutput[][]> {
  const names = questions.map(({ question }) => storableText(question));
  const rows = await db.query<Search>(
    `select question, case_id as "caseId", input_hash as "inputHash", output_hash as "outputHash",
       array_agg(label) as labels
     from labels where workspace_id = $1 and dataset = $2 and question = any($3) group by 1, 2, 3, 4`,
    [workspaceId, dataset, names],
  );
  const byQuestion = questions.map(({ suffix }, index) =>
    rows.filter(({ question }) => question === names[index]).map((row) => ({ ...row, suffix })),
  );

  // An output that has its score is sought no further, so most searches end in the first sources.
  let open = byQuestion.flat();
  for (let from = 0, size = 1; from < sources.length && open.length > 0; ) {
    const waiting = new Map<string, typeof open>();
    for (const search of open)
      waiting.set(keyOf(search), [...(waiting.get(keyOf(search)) ?? []), search]);
    const some = sources.slice(from, from + size);
    for (const result of await withoutJit(db, (tx) =>
      resultsWith(tx, { workspaceId, dataset }, some, open),
    )) {
      const { at, scores, inputHash: _input, outputHash: _output, ...where } = result;
      for (const search of waiting.get(keyOf(result)) ?? []) {
        const score = scores.find(({ metric }) => metric === `${some[at]?.metric}${search.suffix}`);
        if (!search.found || (isOpen(search) && score?.status === "MEASURED"))
          search.found = {
            ...where,
            place: from + at,
            labels: search.labels,
            score: score ?? null,
          };
      }
    }
    open = open.filter(isOpen);
    from += size;
    size = Math.min(2 * size, mostSourcesAtOnce);
  }
  return byQuestion.map((searches) =>
    searches
      .flatMap(({ found }) => found ?? [])
      .sort((a, b) => a.place - b.place || a.ordinal - b.ordinal),
  );
}

/** Postgres overrates these look-ups, and would take longer to compile them than to make them. */
function withoutJit<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.query("set local jit = off");
    return read(tx);
  });
}

type OutputKey = Pick<Search, "caseId" | "inputHash" | "outputHash">;

const keyOf = (key: OutputKey) => `${key.inputHash} ${key.outputHash} ${key.caseId}`;
const isOpen = ({ found }: Search) => found?.score?.status !== "MEASURED";

/** The results in `sources` that have one of these outputs, by source and then by trial. */
function resultsWith(
  db: Db,
  { workspaceId, dataset }: { workspaceId: string; dataset: string },
  sources: readonly ScoreSource[],
  outputs: readonly Search[],
): Promise<
  (OutputKey &
    Pick<LabelledOutput, "scorecardId" | "ordinal" | "trial"> & { at: number; scores: Score[] })[]
> {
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
      // All other questions are about one output, and so share a hash.
      [...new Set(outputs.map(({ question }) => (question === pairwiseQuestion ? question : "")))],
      dataset,
    ],
  );
}
