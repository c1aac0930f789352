import { EntryNotFound, InvalidSpec } from "@scorecast/core";
import { loadVersions, type ScorecardRow, type VersionRow } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { type Engine, inTransaction } from "../engine.ts";
import { prepareBundle, registerBundle } from "../registry/bundle.ts";
import { splitBundle } from "../registry/check-bundle.ts";
import { under } from "../uploads/place.ts";
import { Pinner } from "./pinner.ts";

export interface Started {
  scorecard: ScorecardRow;
  warnings: string[];
}

export interface Submission {
  /** Its database is the submission's transaction. */
  engine: Engine;
  bundleWarnings: string[];
  /** The bundle's own entries are pinned too. */
  pinner(pinIds?: readonly string[]): Promise<Pinner>;
}

/** Registers `bundle`, if there is one, and runs `work` in the same transaction: all or nothing. */
export async function submit<T>(
  outer: Engine,
  actor: Actor,
  bundle: unknown,
  work: (submission: Submission) => Promise<T>,
): Promise<T> {
  requireRole(actor, "member");
  const prepared =
    bundle == null ? undefined : await prepareBundle(outer, actor, splitBundle(bundle));
  try {
    return await inTransaction(outer, async (engine) => {
      const registered = prepared && (await registerBundle(engine.db, actor, prepared));
      return work({
        engine,
        bundleWarnings:
          registered?.warnings.map(({ path, message }) => `${path}: ${message}`) ?? [],
        async pinner(pinIds = []) {
          const pins = [
            ...(await loadPins(engine, actor, pinIds)),
            ...(registered?.versions ?? []),
          ];
          return new Pinner(engine, actor.workspaceId, pins);
        },
      });
    });
  } catch (error) {
    await prepared?.discard();
    throw error;
  }
}

async function loadPins(
  engine: Engine,
  actor: Actor,
  ids: readonly string[],
): Promise<VersionRow[]> {
  if (ids.length === 0) return [];
  const pins = await loadVersions(engine.db, actor.workspaceId, ids);
  const missing = ids.findIndex((id) => !pins.some((pin) => pin.id === id && !pin.deletedAt));
  if (missing < 0) return pins;
  throw new EntryNotFound(
    `No live registry version has the id "${ids[missing]}".`,
    `pins[${missing}]`,
  );
}

/** Puts `prefix` before the paths of the problems that `work` finds. */
export async function within<T>(prefix: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof EntryNotFound)
      throw new EntryNotFound(error.message, [prefix, error.path].filter(Boolean).join("."));
    throw error instanceof InvalidSpec ? new InvalidSpec(under(prefix, error.issues)) : error;
  }
}
