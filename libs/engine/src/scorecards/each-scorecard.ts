import { pageScorecards, type ScorecardFilter, type ScorecardRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";

const limit = 100;

/** Newest first, with one page in memory at a time. */
export async function* eachScorecard(
  engine: Engine,
  workspaceId: string,
  filter: ScorecardFilter,
): AsyncGenerator<ScorecardRow> {
  for (let after: ScorecardRow | undefined; ; ) {
    const page = await pageScorecards(engine.db, workspaceId, filter, { limit, after });
    yield* page;
    if (page.length < limit) return;
    after = page.at(-1);
  }
}
