import { InvalidSpec, type RegistryKind } from "@scorecast/core";
import { lockRegistry } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { type Engine, inTransaction } from "../engine.ts";
import { isShared, type RegistryEntry } from "./entry.ts";
import { requireEntry } from "./resolve.ts";

/** Runs `work` on one of the workspace's own entries, which nobody else can change meanwhile. */
export async function changeEntry<K extends RegistryKind, T>(
  outer: Engine,
  actor: Actor,
  { kind, name, path }: { kind: K; name: string; path: string },
  work: (engine: Engine, entry: RegistryEntry<K>) => Promise<T>,
): Promise<T> {
  requireRole(actor, "member");
  return inTransaction(outer, async (engine) => {
    await lockRegistry(engine.db, actor.workspaceId);
    const entry = await requireEntry(engine.db, actor.workspaceId, kind, name, path);
    if (isShared(actor, entry)) {
      throw InvalidSpec.at(
        path,
        `The ${kind} "${name}" comes from _shared, which is read-only. Register your own "${name}" to take its place.`,
      );
    }
    return work(engine, entry);
  });
}
