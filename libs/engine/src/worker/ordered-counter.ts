import {
  caseInPlace,
  caseValue,
  type Measure,
  ordinalsOf,
  type SettledTrial,
  type StopRule,
} from "@scorecast/core";
import { type Db, type RunState, type ScorecardRow, settledTrials } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { storedSource } from "../scorecards/case-source.ts";
import { stopRuleOf } from "../scorecards/early-stop.ts";
import { loadBaseline } from "../scorecards/gate.ts";
import { pairPages, pairSources } from "../scorecards/pairing.ts";

type Counter = (tx: Db, run: RunState) => Promise<void>;
/** By metric, and then by the run's own cases. NaN where the baseline has no value. */
type BaselineValues = Map<Measure["metric"], Float64Array>;

const pageTrials = 500;
const counters = new WeakMap<ScorecardRow, Counter>();

/**
 * For a run that may stop early: what a commit calls to count the cases whose turn has come. It
 * reads the whole baseline the first time, so call it outside the commit's transaction.
 */
export async function orderedCounter(
  engine: Engine,
  scorecard: ScorecardRow,
): Promise<Counter | undefined> {
  const rule = !counters.has(scorecard) && stopRuleOf(scorecard);
  if (rule) {
    const baseline = await baselineValues(engine, scorecard, rule);
    counters.set(scorecard, (tx, run) => count(tx, run, scorecard, rule, baseline));
  }
  return counters.get(scorecard);
}

async function count(
  tx: Db,
  { tally: { sequence }, work, settled }: RunState,
  scorecard: ScorecardRow,
  rule: StopRule,
  baseline: BaselineValues,
): Promise<void> {
  const { trials } = scorecard.plan;
  while (sequence && sequence.end === undefined) {
    const { counted } = sequence;
    const length = Math.min(Math.floor(settled / trials) - counted, Math.ceil(pageTrials / trials));
    if (length <= 0) return;
    const page = new Map<number, SettledTrial[]>(
      Array.from({ length }, (_, index) => [caseInPlace(scorecard, counted + index), []]),
    );
    for (const trial of await settledTrials(tx, scorecard, ordinalsOf(page.keys(), trials)))
      page.get(trial.caseOrdinal)?.push(trial);

    for (const [ordinal, found] of page) {
      if (found.length < trials || sequence.end !== undefined) return;
      const before = ({ metric }: Measure) => {
        const value = baseline.get(metric)?.[ordinal] ?? Number.NaN;
        return Number.isNaN(value) ? null : value;
      };
      rule.add(sequence, { trials: found, before });
      work.until = rule.until(sequence);
    }
  }
}

async function baselineValues(engine: Engine, scorecard: ScorecardRow, rule: StopRule) {
  const values: BaselineValues = new Map();
  const baseline = scorecard.gate && (await loadBaseline(engine, scorecard, scorecard.gate));
  if (!baseline) return values;
  const columns = rule.watches.flatMap(({ measure }) =>
    measure ? { measure, column: new Float64Array(rule.cases).fill(Number.NaN) } : [],
  );
  // Its cases are paired before they have run.
  const whole = storedSource(engine, { ...scorecard, settled: scorecard.total });
  const pairing = await pairSources(baseline, { ...whole, trials: async () => [] });
  for await (const page of pairPages(pairing))
    for (const { places, trials } of page)
      for (const { measure, column } of columns)
        column[places[1]] = caseValue(measure, trials[0]) ?? Number.NaN;
  for (const { measure, column } of columns) values.set(measure.metric, column);
  return values;
}
