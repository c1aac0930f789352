import type { Observation, RecordedOutput } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import type { RunInputs } from "../scorecards/run-inputs.ts";

export type Evidence = Partial<Omit<Observation, "output">>;
export type ObservationKey = Pick<RecordedOutput, "caseId" | "trial">;

export function observationOf({
  output,
  evidence,
}: {
  output: string;
  evidence: Evidence | null;
}): Observation {
  return { output, trace: [], snapshot: {}, ...evidence };
}

function evidenceJson({ output: _, trace, snapshot, ...rest }: Observation): string | null {
  const json = storableJson({
    ...rest,
    ...(trace.length > 0 && { trace }),
    ...(Object.keys(snapshot).length > 0 && { snapshot }),
  });
  return json === "{}" ? null : json;
}

/** One that is already there stays as it is. Answers with the keys of those that were new. */
export async function insertObservations(
  db: Db,
  workspaceId: string,
  uploadId: string,
  outputs: readonly (RecordedOutput & { place?: string })[],
): Promise<ObservationKey[]> {
  if (outputs.length === 0) return [];
  return db.query(
    `insert into observations (workspace_id, upload_id, case_id, trial, output, evidence, place)
     select $1, $2, * from unnest($3::text[], $4::int[], $5::text[], $6::json[], $7::text[])
     on conflict do nothing returning case_id as "caseId", trial`,
    [
      workspaceId,
      uploadId,
      outputs.map(({ caseId }) => storableText(caseId)),
      outputs.map(({ trial }) => trial),
      outputs.map(({ observation }) => storableText(observation.output)),
      outputs.map(({ observation }) => evidenceJson(observation)),
      outputs.map(({ place }) => place && storableText(place)),
    ],
  );
}

/** Makes room for later states of conversations. A finished observation is never replaced. */
export async function deleteUnfinished(
  db: Db,
  uploadId: string,
  keys: readonly ObservationKey[],
): Promise<void> {
  if (keys.length === 0) return;
  await db.query(
    `delete from observations o using unnest($2::text[], $3::int[]) as key (case_id, trial)
     where upload_id = $1 and o.case_id = key.case_id and o.trial = key.trial
       and evidence->'unfinished' is not null`,
    [uploadId, keys.map(({ caseId }) => storableText(caseId)), keys.map(({ trial }) => trial)],
  );
}

/** Where an uploaded output stood in its file. */
export async function observationPlace(
  db: Db,
  workspaceId: string,
  uploadId: string,
  key: ObservationKey,
): Promise<string> {
  const [row] = await db.query<{ place: string | null }>(
    `select place from observations
     where workspace_id = $1 and upload_id = $2 and case_id = $3 and trial = $4`,
    [workspaceId, uploadId, storableText(key.caseId), key.trial],
  );
  return row?.place ?? "";
}

/** The trials of these cases that have an output. */
export function observationKeys(
  db: Db,
  workspaceId: string,
  uploadId: string,
  caseIds: readonly string[],
): Promise<ObservationKey[]> {
  return db.query(
    `select case_id as "caseId", trial from observations
     where workspace_id = $1 and upload_id = $2 and case_id = any($3::text[])
     order by case_id, trial`,
    [workspaceId, uploadId, caseIds.map(storableText)],
  );
}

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
