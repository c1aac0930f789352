import { builtinRubrics } from "@scorecast/core";
import { findVersions, sharedWorkspace } from "@scorecast/store";
import { operatorActor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { applyBundle } from "./bundle.ts";

/** Registers the built-in rubrics that `_shared` has never had. One that was deleted stays so. */
export async function seedShared(engine: Engine): Promise<void> {
  const known = await findVersions(
    engine.db,
    sharedWorkspace,
    "rubric",
    builtinRubrics.map(({ id }) => id),
  );
  const rubrics = builtinRubrics.filter(({ id, version }) => {
    const had = known.filter(({ name }) => name === id);
    const deleted = had.length > 0 && had.every(({ deletedAt }) => deletedAt);
    return !deleted && !had.some((row) => row.version === version);
  });
  if (rubrics.length === 0) return;
  await applyBundle(
    engine,
    { ...operatorActor, name: "Scorecast", workspaceId: sharedWorkspace },
    { rubrics },
  );
}
