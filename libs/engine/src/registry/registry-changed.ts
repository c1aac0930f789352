import { limits, type RegistryKind } from "@scorecast/core";
import { type Db, type EntryKey, notify, sharedWorkspace } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { ChangeCounter } from "../change-counter.ts";
import { closable } from "../closable.ts";
import type { Engine } from "../engine.ts";

export const registryTopic = "registry";

export const registryChangeKinds = ["REGISTERED", "DELETED", "TAG_MOVED"] as const;

/** An empty one means that changes may have been missed: read everything again. */
export interface RegistryChange {
  kind?: RegistryKind;
  name?: string;
  change?: (typeof registryChangeKinds)[number];
  /** For a tag, where it is now. */
  version?: string | undefined;
  tag?: string;
  previousVersion?: string | undefined;
}

export function announceChange(
  tx: Db,
  { workspaceId, kind, name }: EntryKey,
  change: RegistryChange,
): Promise<void> {
  return notify(tx, registryTopic, JSON.stringify({ workspaceId, kind, name, ...change }));
}

/** Each change in the workspace or in `_shared`, from now on. */
export function registryChanged(
  { db }: Engine,
  actor: Actor,
): AsyncIterableIterator<RegistryChange> {
  requireRole(actor, "viewer");
  return closable(async function* (closed) {
    const changes = new ChangeCounter();
    let waiting: RegistryChange[] = [];
    const unlisten = db.notifications.on(registryTopic, (subject) => {
      const { workspaceId, ...change }: RegistryChange & { workspaceId: string } =
        subject === null ? { workspaceId: actor.workspaceId } : JSON.parse(subject);
      if (workspaceId !== actor.workspaceId && workspaceId !== sharedWorkspace) return;
      // A slow subscriber holds no more than a page.
      if (waiting.length < limits.pageRows) waiting.push(change);
      else waiting = [{}];
      changes.increment();
    });
    try {
      while (!closed.aborted) {
        const change = waiting.shift();
        if (change) yield change;
        else await changes.waitPast(changes.count, closed);
      }
    } finally {
      unlisten();
    }
  });
}
