import type { StepResult } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { type ScorecardRow, scorecardEntity } from "./scorecard-entity.ts";
import type { ScorecardKey } from "./scorecard-store.ts";

/** By ordinal, and then by the step's number. */
export type StepsByOrdinal = Map<number, ReadonlyMap<number, StepResult>>;

/** Until the transaction ends, nobody else deletes or retries it. False if it is gone. */
export async function lockScorecard(tx: Db, { workspaceId, id }: ScorecardKey): Promise<boolean> {
  const rows = await tx.query(
    "select from scorecards where workspace_id = $1 and id = $2 for update",
    [workspaceId, id],
  );
  return rows.length > 0;
}

/** Its retries that have cases without a verdict, whether they are under way or were cut short. */
export async function unsettledRetries(db: Db, key: ScorecardKey): Promise<ScorecardRow[]> {
  const where = { workspaceId: key.workspaceId, parentId: key.id, origin: "RETRY" } as const;
  return (await db.em.find(scorecardEntity, where)).filter(({ settled, total }) => settled < total);
}

export async function saveInheritedSteps(db: Db, retry: ScorecardKey, steps: StepsByOrdinal) {
  await db.query(
    `insert into inherited_steps (workspace_id, scorecard_id, ordinal, steps)
     select $1, $2, * from unnest($3::int[], $4::text[]) on conflict do nothing`,
    [
      retry.workspaceId,
      retry.id,
      [...steps.keys()],
      [...steps.values()].map((own) => JSON.stringify([...own])),
    ],
  );
}

export async function findInheritedSteps(
  db: Db,
  retry: ScorecardKey,
  ordinals: readonly number[],
): Promise<StepsByOrdinal> {
  const rows = await db.query<{ ordinal: number; steps: string }>(
    `select ordinal, steps from inherited_steps
     where workspace_id = $1 and scorecard_id = $2 and ordinal = any($3)`,
    [retry.workspaceId, retry.id, ordinals],
  );
  return new Map(rows.map(({ ordinal, steps }) => [ordinal, new Map(JSON.parse(steps))]));
}
