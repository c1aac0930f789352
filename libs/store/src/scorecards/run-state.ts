import type { Demand, ScorecardStatus, Tally, Work } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import type { Usage } from "./scorecard-entity.ts";
import type { ScorecardKey } from "./scorecard-store.ts";

/** What a worker must know before it makes a call. */
export interface RunControls {
  status: ScorecardStatus;
  seq: number;
  budgetUsd: number | null;
  usage: Usage;
  work: Work;
}

/** The part of a scorecard that changes while it runs. */
export interface RunState extends ScorecardKey, RunControls {
  statusReason: string | null;
  open: boolean;
  soleWorkerId: string | null;
  settled: number;
  tally: Tally;
  readonly total: number;
  readonly concurrency: number;
  readonly runtime: string;
  /** Of the workspace's runs on the same runtime that have work: this one, and those with jobs. */
  readonly demand: Omit<Demand, "slots">;
  /** Of the live workers, by runtime. */
  readonly slots: Record<string, number>;
}

export async function readRunControls(db: Db, key: ScorecardKey): Promise<RunControls | undefined> {
  const [row] = await db.query<RunControls>(
    `select status, seq, budget_usd as "budgetUsd", usage, work
     from scorecards where workspace_id = $1 and id = $2`,
    [key.workspaceId, key.id],
  );
  return row;
}

/** Every change to a run takes this lock first, so commits are numbered in the order they land. */
export async function lockRun(tx: Db, key: ScorecardKey): Promise<RunState | undefined> {
  const [row] = await tx.query<RunState>(
    `select workspace_id as "workspaceId", id, status, status_reason as "statusReason", seq, open,
       host as "soleWorkerId", settled, total, budget_usd as "budgetUsd", usage, work, tally,
       (plan->>'concurrency')::int as concurrency, plan->>'runtime' as runtime,
       (select coalesce(json_object_agg(runtime, slots), '{}')
        from (select runtime, sum(slots) as slots from workers group by 1) as pools) as slots,
       (select json_build_object(
          'runs', count(*),
          'concurrency', coalesce(sum((plan->>'concurrency')::int), 0))
        from scorecards
        where workspace_id = $1 and finished_at is null and status <> 'PAUSED'
          and (id = $2 or plan->>'runtime' = run.plan->>'runtime' and work->>'tickets' <> '{}')
       ) as demand
     from scorecards as run where workspace_id = $1 and id = $2
     for no key update`,
    [key.workspaceId, key.id],
  );
  return row;
}

/** Has the server end this transaction if its process freezes while it holds a run's lock. */
export async function limitIdleTime(tx: Db, ms: number): Promise<void> {
  await tx.query("select set_config('idle_in_transaction_session_timeout', $1, true)", [`${ms}`]);
}

export async function saveRun(tx: Db, run: RunState): Promise<void> {
  await tx.query(
    `update scorecards set status = $3, status_reason = $4, seq = $5, open = $6, host = $7,
       settled = $8, budget_usd = $9, usage = $10, work = $11, tally = $12, changed_at = now(),
       started_at = coalesce(started_at, case when $3 in ('RUNNING', 'COMPLETED') then now() end),
       finished_at = case when $3 in ('COMPLETED', 'CANCELLED', 'FAILED') then now() end
     where workspace_id = $1 and id = $2 and finished_at is null`,
    [
      run.workspaceId,
      run.id,
      run.status,
      run.statusReason && storableText(run.statusReason),
      run.seq,
      run.open,
      run.soleWorkerId,
      run.settled,
      run.budgetUsd,
      JSON.stringify(run.usage),
      storableJson(run.work),
      storableJson(run.tally),
    ],
  );
}

/** The one change to a run that has ended: its workers report their last calls afterwards. */
export async function saveLateUsage(tx: Db, run: RunState, warning: string | null): Promise<void> {
  await tx.query(
    `update scorecards set usage = $3, work = $4,
       warnings = case when $5::text is null or warnings::jsonb ? $5 then warnings
         else (warnings::jsonb || to_jsonb($5))::json end
     where workspace_id = $1 and id = $2`,
    [run.workspaceId, run.id, JSON.stringify(run.usage), storableJson(run.work), warning],
  );
}

export interface ActiveRun
  extends ScorecardKey,
    Pick<RunState, "statusReason" | "soleWorkerId" | "runtime" | "work"> {
  idleMs: number;
  paused: boolean;
}

/** For upkeep, across workspaces: the runs that are under way, or paused with jobs still out. */
export function activeRuns(db: Db): Promise<ActiveRun[]> {
  return db.query(
    `select workspace_id as "workspaceId", id, status_reason as "statusReason", work,
       host as "soleWorkerId", plan->>'runtime' as runtime, status = 'PAUSED' as paused,
       extract(epoch from now() - changed_at)::float8 * 1000 as "idleMs"
     from scorecards where finished_at is null and (status <> 'PAUSED' or work->>'tickets' <> '{}')`,
  );
}
