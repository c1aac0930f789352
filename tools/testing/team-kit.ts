import { randomUUID } from "node:crypto";
import { type Actor, authenticate, createKey, createWorkspace, type Role } from "@scorecast/engine";
import type { DatabaseKind } from "./databases.ts";
import { runKit } from "./run-kit.ts";

/** A `runKit` in shared mode, where each test can have workspaces of its own. */
export function teamKit(database: DatabaseKind) {
  const kit = runKit(database);
  const team = {
    get engine() {
      return kit.sibling({ mode: "shared" });
    },
    sibling: kit.sibling,
    operator: kit.actor,
    /** The admin of a new workspace. */
    async workspace(): Promise<Actor> {
      const { adminKey } = await createWorkspace(team.engine, kit.actor, randomUUID());
      return authenticate(team.engine, adminKey);
    },
    async key(admin: Actor, role: Role) {
      const { secret } = await createKey(team.engine, admin, { name: role, role });
      return { secret, actor: await authenticate(team.engine, secret) };
    },
    /** How many uploads, cases and observations the actor's workspace holds. */
    async storedRows({ workspaceId }: Actor): Promise<number> {
      const rows = await kit.engine.db.query(
        `select from uploads where workspace_id = $1
         union all select from cases where workspace_id = $1
         union all select from observations where workspace_id = $1`,
        [workspaceId],
      );
      return rows.length;
    },
  };
  return team;
}
