import { type FilterQuery, raw } from "@mikro-orm/core";
import type { GateResult, ScorecardStatus, Work } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { containing, isUuid, storableJson, storableText } from "../db/storable.ts";
import { type ScorecardRow, scorecardEntity } from "./scorecard-entity.ts";

export type ScorecardKey = Pick<ScorecardRow, "workspaceId" | "id">;

export type NewScorecard = Omit<
  ScorecardRow,
  | "status"
  | "statusReason"
  | "gateResult"
  | "settled"
  | "seq"
  | "createdAt"
  | "startedAt"
  | "finishedAt"
> & { work: Work };

export async function insertScorecard(db: Db, scorecard: NewScorecard): Promise<void> {
  await db.query(
    `insert into scorecards (id, workspace_id, name, status, plan, version_ids, cases_upload_id,
       outputs_upload_id, parent_id, origin, open, metadata, warnings, budget_usd, gate,
       idempotency_key, host, total, work, tally, usage, created_by, created_at,
       against_upload_id)
     select id, "workspaceId", name, 'QUEUED', plan, "versionIds", "casesUploadId",
       "outputsUploadId", "parentId", origin, open, metadata, warnings, "budgetUsd", gate,
       "idempotencyKey", "soleWorkerId", total, work, tally, usage, "createdBy", clock_timestamp(),
       "againstUploadId"
     from json_to_record($1) as given (id uuid, "workspaceId" text, name text, plan json,
       "versionIds" uuid[], "casesUploadId" uuid, "outputsUploadId" uuid, "parentId" uuid,
       origin text, open boolean, metadata json, warnings json, "budgetUsd" float8, gate json,
       "idempotencyKey" text, "soleWorkerId" text, total int, work json, tally json, usage json,
       "createdBy" text, "againstUploadId" uuid)`,
    [storableJson(scorecard)],
  );
}

/** Makes submits with the same key take turns, until the end of the transaction. */
export async function lockIdempotencyKey(tx: Db, workspaceId: string, key: string): Promise<void> {
  await tx.query("select pg_advisory_xact_lock(hashtext($1), hashtext($2))", [
    workspaceId,
    storableText(key),
  ]);
}

export function findScorecards(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<ScorecardRow[]> {
  return db.em.find(scorecardEntity, { workspaceId, id: ids.filter(isUuid) });
}

export async function findScorecard(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<ScorecardRow | null> {
  return (await findScorecards(db, workspaceId, [id]))[0] ?? null;
}

export function findScorecardByKey(
  db: Db,
  workspaceId: string,
  key: string,
): Promise<ScorecardRow | null> {
  return db.em.findOne(scorecardEntity, { workspaceId, idempotencyKey: storableText(key) });
}

export interface ScorecardFilter {
  status?: readonly ScorecardStatus[] | null | undefined;
  /** Part of the name, or of the dataset's or the harness's id; or the start of the id. */
  search?: string | null | undefined;
  name?: string | null | undefined;
  /** A dataset's id, whatever the version. */
  dataset?: string | null | undefined;
  /** A registry version in the plan. */
  versionId?: string | null | undefined;
}

function searchFor(text: string): FilterQuery<ScorecardRow>[] {
  const $ilike = containing(text);
  // A shorter text would match the start of some id by chance.
  const byId = text.trim().length >= 4 ? [{ [raw("id::text")]: { $ilike: $ilike.slice(1) } }] : [];
  return [
    { name: { $ilike } },
    { [raw("plan->'dataset'->>'name'")]: { $ilike } },
    { [raw("plan->'harness'->>'name'")]: { $ilike } },
    ...byId,
  ];
}

/** Newest first. */
export function pageScorecards(
  db: Db,
  workspaceId: string,
  filter: ScorecardFilter,
  page: { limit: number; after?: { createdAt: Date; id: string } | undefined },
): Promise<ScorecardRow[]> {
  const where: FilterQuery<ScorecardRow>[] = [{ workspaceId }];
  if (filter.status) where.push({ status: [...filter.status] });
  if (filter.search) where.push({ $or: searchFor(filter.search) });
  if (filter.name) where.push({ name: storableText(filter.name) });
  if (filter.dataset)
    where.push({ [raw("plan->'dataset'->>'name'")]: storableText(filter.dataset) });
  if (filter.versionId) where.push({ versionIds: { $contains: [filter.versionId] } });
  if (page.after) {
    const { createdAt, id } = page.after;
    where.push({ $or: [{ createdAt: { $lt: createdAt } }, { createdAt, id: { $lt: id } }] });
  }
  return db.em.find(
    scorecardEntity,
    { $and: where },
    { orderBy: { createdAt: "desc", id: "desc" }, limit: page.limit },
  );
}

export async function saveGateResult(db: Db, key: ScorecardKey, result: GateResult): Promise<void> {
  await db.query(
    "update scorecards set gate_result = $3 where workspace_id = $1 and id = $2 and gate_result is null",
    [key.workspaceId, key.id, storableJson(result)],
  );
}

/** Its outputs may serve a re-score, so they are left for the sweep of uploads. */
export function deleteScorecardRows(db: Db, { workspaceId, id }: ScorecardKey): Promise<void> {
  return db.transaction(async (tx) => {
    const key = [workspaceId, id];
    await tx.query("delete from scorecards where workspace_id = $1 and id = $2", key);
    await tx.query("delete from case_results where workspace_id = $1 and scorecard_id = $2", key);
    await tx.query("delete from step_details where workspace_id = $1 and scorecard_id = $2", key);
  });
}

/** Across workspaces: the operator's retention time applies to all of them. */
export function expiredScorecards(db: Db, days: number): Promise<ScorecardKey[]> {
  return db.query(
    `select workspace_id as "workspaceId", id from scorecards
     where finished_at < now() - $1 * interval '1 day' limit 100`,
    [days],
  );
}

/** The first two, which is enough to tell whether `start` is unique. */
export async function idsStartingWith(
  db: Db,
  workspaceId: string,
  start: string,
): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    "select id from scorecards where workspace_id = $1 and starts_with(id::text, $2) order by id limit 2",
    [workspaceId, start.toLowerCase()],
  );
  return rows.map(({ id }) => id);
}
