import { ClientError } from "./client-error.ts";
import type { Connection } from "./create-client.ts";
import { graphql, type ResultOf, type VariablesOf } from "./graphql.ts";
import { Start } from "./operations/scorecards.ts";
import { ScorecardSummary } from "./scorecard-summary.ts";
import { unwrap } from "./unwrap.ts";
import type { WatchOptions } from "./watch-updates.ts";

const Summary = graphql(`query Summary($id: ID!) { scorecard(id: $id) { ...ScorecardSummary } }`, [
  ScorecardSummary,
]);

const Present = graphql(`
  query Present($id: ID!) {
    scorecard(id: $id) { id cursor status statusReason progress { total settled } stopping: plan { stopEarly } }
  }
`);

const Progress = graphql(`
  subscription Progress($id: ID!, $after: String) {
    scorecardUpdates(id: $id, after: $after) {
      cursor
      final
      scorecard { status statusReason progress { total settled } stopping: plan { stopEarly } }
    }
  }
`);

export type RunInput = VariablesOf<typeof Start>["input"];
type Reported = ResultOf<typeof Progress>["scorecardUpdates"]["scorecard"];
/** `stopping` is optional, so that a scorecard's summary is a `RunProgress` too. */
export type RunProgress = Omit<Reported, "stopping"> & Partial<Pick<Reported, "stopping">>;

export interface WaitOptions extends Omit<WatchOptions, "after"> {
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

export function found<T>(scorecard: T | null, id: string): T {
  if (scorecard === null) throw new ClientError("EntryNotFound", `There is no scorecard "${id}".`);
  return scorecard;
}

const underWay = ({ status }: RunProgress) => status === "QUEUED" || status === "RUNNING";

/** The everyday operations on scorecards. */
export function scorecards({ request, watchScorecard }: Connection) {
  async function start(input: RunInput): Promise<{ id: string; warnings: string[] }> {
    const { scorecardStart } = await request(Start, { input });
    const { scorecard, warnings } = unwrap(scorecardStart, "ScorecardStarted");
    return { id: scorecard.id, warnings };
  }

  async function scorecard(id: string): Promise<ScorecardSummary> {
    return found((await request(Summary, { id })).scorecard, id);
  }

  /** Answers once the scorecard has ended or paused, or at once when `signal` aborts: see `status`. */
  async function wait(given: string, options: WaitOptions = {}): Promise<ScorecardSummary> {
    // A name may pass to a newer scorecard meanwhile.
    const { id, ...present } = found((await request(Present, { id: given })).scorecard, given);
    options.onProgress?.(present);
    if (underWay(present)) {
      const updates = watchScorecard(Progress, id, { ...options, after: present.cursor });
      for await (const update of updates) {
        options.onProgress?.(update.scorecard);
        if (!underWay(update.scorecard)) break;
      }
    }
    return scorecard(id);
  }

  async function run(input: RunInput, options?: WaitOptions): Promise<ScorecardSummary> {
    return wait((await start(input)).id, options);
  }

  return { start, scorecard, wait, run };
}
