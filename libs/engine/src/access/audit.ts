import { limits } from "@scorecast/core";
import {
  type AuditDetails,
  type AuditEntryRow,
  type AuditFilter,
  type Db,
  insertAuditEntry,
  pageAuditEntries,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { type Actor, requireRole } from "./actor.ts";

/** A noun and what happened to it, such as `tag.moved`. */
export type AuditAction = `${string}.${string}`;

/** Names repeat, so what has both is recorded by both. */
type Target = string | { name: string; id: string };

/**
 * Records a change in the transaction that makes it, so that both are kept or neither is.
 * Entries are kept for good: give names and counts, and never a secret or a user's content.
 */
export function audit(
  tx: Db,
  actor: Actor,
  action: AuditAction,
  target: Target,
  details: AuditDetails = {},
): Promise<void> {
  return insertAuditEntry(tx, {
    workspaceId: actor.workspaceId,
    actor: actor.name,
    actorId: actor.id,
    keyId: actor.keyId ?? null,
    action,
    target: typeof target === "string" ? target : `${target.name} (${target.id})`,
    details,
  });
}

/** Newest first. */
export function listAuditEntries(
  engine: Engine,
  actor: Actor,
  filter: AuditFilter = {},
  request: PageRequest = {},
): Promise<Page<AuditEntryRow>> {
  requireRole(actor, "admin");
  return paginate(request, {
    key: z.int(),
    keyOf: ({ id }: AuditEntryRow) => id,
    fetch: (page) => pageAuditEntries(engine.db, actor.workspaceId, filter, page),
  });
}

/** The whole log as it is exported, newest first. */
export async function* allAuditEntries(engine: Engine, actor: Actor) {
  for (let after: string | null = null; ; ) {
    const { nodes, pageInfo } = await listAuditEntries(
      engine,
      actor,
      {},
      { first: limits.pageRows, after },
    );
    for (const { at, actor, actorId, keyId, action, target, details } of nodes)
      yield { at: at.toISOString(), actor, actorId, keyId, action, target, details };
    if (!pageInfo.hasNextPage) return;
    after = pageInfo.endCursor;
  }
}
