import type { Db } from "../db/db.ts";
import type { RunInputs } from "../scorecards/run-inputs.ts";

/** What one output cost on average. Null unless the cost of every one that did not fail is known. */
export async function meanOutputCost(db: Db, inputs: RunInputs): Promise<number | null> {
  const [row] = await db.query<{ cost: number | null }>(
    `select case when not exists (
         select from observations
         where workspace_id = $1 and upload_id = $2 and cost_usd is null
           and evidence->'failure' is null)
       then (select avg(cost_usd::text::numeric)::float8 from observations
         where workspace_id = $1 and upload_id = $2) end as cost`,
    [inputs.workspaceId, inputs.outputsUploadId],
  );
  return row?.cost ?? null;
}

export async function countCostedOutputs(db: Db, inputs: RunInputs): Promise<number> {
  const [row] = await db.query<{ count: number }>(
    "select count(cost_usd)::int from observations where workspace_id = $1 and upload_id = $2",
    [inputs.workspaceId, inputs.outputsUploadId],
  );
  return row?.count ?? 0;
}
