import {
  type Db,
  deleteScorecardRows,
  lockScorecard,
  type ScorecardKey,
  saveInheritedSteps,
  unsettledRetries,
} from "@scorecast/store";
import { announceChange } from "./change-run.ts";
import { keptSteps } from "./kept-steps.ts";

const pageTrials = 200;

/** Deletes it, after giving its retries the scores that they have yet to take over. */
export function removeScorecard(db: Db, key: ScorecardKey): Promise<void> {
  return db.transaction(async (tx) => {
    await lockScorecard(tx, key);
    for (const retry of await unsettledRetries(tx, key)) {
      for (let from = 0; from < retry.total; from += pageTrials) {
        const ordinals = Array.from({ length: pageTrials }, (_, place) => from + place);
        await saveInheritedSteps(tx, retry, await keptSteps(tx, retry, ordinals));
      }
    }
    await deleteScorecardRows(tx, key);
    await announceChange(tx, key);
  });
}
