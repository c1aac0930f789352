import type { Db } from "../db/db.ts";
import type { RunInputs } from "../scorecards/run-inputs.ts";

/** What one output cost on average. Null unless the cost of every one is known. */
export async function meanOutputCost(db: Db, inputs: RunInputs): Promise<number | null> {
  const [row] = await db.query<{ cost: number | null }>(
    `select case when not exists (
         select from observations
         where workspace_id = $1 and upload_id = $2 and cost_usd is null)
       then (select avg(cost_usd::text::numeric)::float8 from observations
         where workspace_id = $1 and upload_id = $2) end as cost`,
    [inputs.workspaceId, inputs.outputsUploadId],
  );
  return row?.cost ?? null;
}
