import { type Plan, readPlan } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import type { ScoreSource } from "./first-scores.ts";

/** Runs that have one and the same plan. */
export interface PlannedRuns {
  plan: Plan;
  /** `age` is 1 for the version's newest run. */
  runs: (Omit<ScoreSource, "metric" | "trials"> & { age: number })[];
}

/** The runs that used a version, newest plan first. A nightly run repeats its plan, which is read once. */
export async function runsOfVersion(
  db: Db,
  workspaceId: string,
  versionId: string,
): Promise<PlannedRuns[]> {
  const groups = await db.query<PlannedRuns>(
    `select text::json as plan, json_agg(json_build_object('id', id, 'seq', seq, 'age', age,
       'casesUploadId', cases_upload_id, 'outputsUploadId', outputs_upload_id,
       'againstUploadId', against_upload_id)) as runs
     from (
       select plan::text collate "C" as text, id, seq, cases_upload_id, outputs_upload_id,
         against_upload_id, row_number() over (order by created_at desc, id desc) as age
       from scorecards where workspace_id = $1 and version_ids @> array[$2::uuid]) as used
     group by text order by min(age)`,
    [workspaceId, versionId],
  );
  return groups.map(({ plan, runs }) => ({ plan: readPlan(plan), runs }));
}
