import {
  casesIn,
  didYouMean,
  emptyTally,
  type FlakyCase,
  flakyCases,
  InvalidSpec,
  limits,
  measuredScores,
  type SettledTrial,
  type Summary,
  sum,
  summarize,
  type Tally,
  tallyCase,
  withNamedMetrics,
} from "@scorecast/core";
import { countCaseValues, groupCases, type ScorecardRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { pageSize } from "../paginate.ts";
import { hasStoppedEarly } from "../scorecards/early-stop.ts";
import { summaryOf, unknownMetric } from "../scorecards/queries.ts";
import { resultPages } from "../scorecards/results.ts";

export interface Slice extends Summary {
  value: string;
  cases: number;
}

const metadataPrefix = "metadata.";
const labelPrefix = "label.";
const mostSlices = limits.pageRows;

/** `tag` and `metadata.<field>`, those with the fewest values first; then `label.<metric>`. */
export async function sliceFields(engine: Engine, scorecard: ScorecardRow): Promise<string[]> {
  const ofCases = (await countCaseValues(engine.db, scorecard, limits.pageRows))
    .filter(({ values }) => values <= mostSlices)
    .map(({ field }) => (field === null ? "tag" : metadataPrefix + field));
  const labelled = summaryOf(scorecard).metrics.filter(({ kind }) => kind === "CATEGORICAL");
  return [...ofCases, ...labelled.map(({ metric }) => labelPrefix + metric)];
}

/** The scorecard's summary for each tag, value of a field or label of a score. The largest comes first. */
export async function slicesOf(
  engine: Engine,
  scorecard: ScorecardRow,
  by: string,
): Promise<Slice[]> {
  const byLabel = by.startsWith(labelPrefix);
  const groups = await (byLabel ? tallyByLabel : tallyByCase)(engine, scorecard, by);

  // A script's kind follows from all its scores, not from those of one slice.
  const kinds = new Map(summaryOf(scorecard).metrics.map(({ metric, kind }) => [metric, kind]));
  const metrics = withNamedMetrics(scorecard.plan.metrics, kinds.keys()).map((plan) => ({
    ...plan,
    kind: kinds.get(plan.metric) ?? plan.kind,
  }));
  return groups.map(({ value, cases, tally }) => {
    const summary = summarize(
      { ...tally, sequence: scorecard.tally.sequence },
      { metrics, trials: scorecard.plan.trials },
    );
    // A label may hold only some of a case's trials, of which no pass@k can be told.
    return { value, cases, ...summary, ...(byLabel && { trials: [] }) };
  });
}

interface Group {
  value: string;
  cases: number;
  tally: Tally;
}

async function tallyByCase(engine: Engine, scorecard: ScorecardRow, by: string): Promise<Group[]> {
  const groups = (await findGroups(engine, scorecard, by)).map((group) => ({
    ...group,
    cases: group.caseOrdinals.length,
    tally: emptyTally(),
  }));
  const talliesOfCase: Tally[][] = [];
  for (const { caseOrdinals, tally } of groups) {
    for (const ordinal of caseOrdinals)
      talliesOfCase[ordinal] = [...(talliesOfCase[ordinal] ?? []), tally];
  }
  for await (const { caseOrdinal, trials } of settledCases(engine, scorecard))
    for (const tally of talliesOfCase[caseOrdinal] ?? []) tallyCase(tally, [], trials);
  if (!hasStoppedEarly(scorecard)) return groups;
  // The other cases will never run, so they are in no slice.
  const ran = ({ verdicts }: Tally) => casesIn(sum(Object.values(verdicts)), scorecard.plan.trials);
  return groups
    .map((group) => ({ ...group, cases: ran(group.tally) }))
    .filter(({ cases }) => cases > 0)
    .sort((a, b) => b.cases - a.cases);
}

/** Each trial counts under the label that it got, and one that got none is in no group. */
async function tallyByLabel(engine: Engine, scorecard: ScorecardRow, by: string): Promise<Group[]> {
  const metric = by.slice(labelPrefix.length);
  const known = summaryOf(scorecard).metrics.map((summary) => summary.metric);
  if (!known.includes(metric)) throw unknownMetric("The scorecard has no metric", metric, known);
  const labelOf = (trial: SettledTrial) => measuredScores([trial], metric)[0]?.label;
  const groups = new Map<string, Group>();
  for await (const { trials } of settledCases(engine, scorecard)) {
    for (const value of new Set(trials.flatMap((trial) => labelOf(trial) ?? []))) {
      const group = groups.get(value) ?? { value, cases: 0, tally: emptyTally() };
      if (groups.set(value, group).size > mostSlices) throw tooManyValues(by);
      group.cases += 1;
      tallyCase(
        group.tally,
        [],
        trials.filter((trial) => labelOf(trial) === value),
      );
    }
  }
  return [...groups.values()].sort((a, b) => b.cases - a.cases || (a.value < b.value ? -1 : 1));
}

function tooManyValues(by: string): InvalidSpec {
  return InvalidSpec.at(
    "by",
    `"${by}" has more than ${mostSlices} values. Slice by something that more cases share.`,
  );
}

async function findGroups(engine: Engine, scorecard: ScorecardRow, by: string) {
  const field = by.startsWith(metadataPrefix) ? by.slice(metadataPrefix.length) : null;
  const groups =
    by === "tag" || field !== null
      ? await groupCases(engine.db, scorecard, field, mostSlices + 1)
      : [];
  if (groups.length > mostSlices) throw tooManyValues(by);
  if (groups.length > 0 || by === "tag") return groups;
  const known = await sliceFields(engine, scorecard);
  const hint = didYouMean(metadataPrefix + (field ?? by), known);
  throw InvalidSpec.at(
    "by",
    `No case has "${by.slice(0, 200)}".${hint || ' Give "tag", "metadata.<field>" or "label.<metric>".'}`,
  );
}

/** The first cases, in dataset order, that passed in some trials and failed in others. */
export async function listFlakyCases(
  engine: Engine,
  scorecard: ScorecardRow,
  first?: number | null,
): Promise<FlakyCase[]> {
  const size = pageSize(first);
  const flaky: FlakyCase[] = [];
  if (scorecard.plan.trials === 1) return flaky;
  for await (const settled of settledCases(engine, scorecard)) {
    if (flaky.length === size) break;
    flaky.push(...flakyCases([settled]));
  }
  return flaky;
}

/** Each case with its settled trials. Only one page of results is in memory at a time. */
async function* settledCases(engine: Engine, scorecard: ScorecardRow) {
  let open: { caseOrdinal: number; caseId: string; trials: SettledTrial[] } | undefined;
  for await (const page of resultPages(engine, scorecard, 2000)) {
    for (const { caseOrdinal, caseId, verdict, scores } of page) {
      if (verdict === null) continue;
      if (open?.caseOrdinal !== caseOrdinal) {
        if (open) yield open;
        open = { caseOrdinal, caseId, trials: [] };
      }
      open.trials.push({ verdict, scores });
    }
  }
  if (open) yield open;
}
