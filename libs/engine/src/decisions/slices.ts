import {
  didYouMean,
  emptyTally,
  type FlakyCase,
  flakyCases,
  InvalidSpec,
  limits,
  type SettledTrial,
  type Summary,
  summarize,
  type Tally,
  tallyCase,
  withNamedMetrics,
} from "@scorecast/core";
import { countCaseValues, groupCases, type ScorecardRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { pageSize } from "../paginate.ts";
import { summaryOf } from "../scorecards/queries.ts";
import { resultPages } from "../scorecards/results.ts";

export interface Slice extends Summary {
  value: string;
  cases: number;
}

const metadataPrefix = "metadata.";
const mostSlices = limits.pageRows;

/** `tag` and `metadata.<field>`, those with the fewest values first. */
export async function sliceFields(engine: Engine, scorecard: ScorecardRow): Promise<string[]> {
  return (await countCaseValues(engine.db, scorecard, limits.pageRows))
    .filter(({ values }) => values <= mostSlices)
    .map(({ field }) => (field === null ? "tag" : metadataPrefix + field));
}

/** The scorecard's summary for each tag, or each value of a field. The largest comes first. */
export async function slicesOf(
  engine: Engine,
  scorecard: ScorecardRow,
  by: string,
): Promise<Slice[]> {
  const groups = (await findGroups(engine, scorecard, by)).map((group) => ({
    ...group,
    tally: emptyTally(),
  }));
  const talliesOfCase: Tally[][] = [];
  for (const { caseOrdinals, tally } of groups) {
    for (const ordinal of caseOrdinals)
      talliesOfCase[ordinal] = [...(talliesOfCase[ordinal] ?? []), tally];
  }
  for await (const { caseOrdinal, trials } of settledCases(engine, scorecard))
    for (const tally of talliesOfCase[caseOrdinal] ?? []) tallyCase(tally, [], trials);

  // A script's kind follows from all its scores, not from those of one slice.
  const kinds = new Map(summaryOf(scorecard).metrics.map(({ metric, kind }) => [metric, kind]));
  const metrics = withNamedMetrics(scorecard.plan.metrics, kinds.keys()).map((plan) => ({
    ...plan,
    kind: kinds.get(plan.metric) ?? plan.kind,
  }));
  return groups.map(({ value, caseOrdinals, tally }) => ({
    value,
    cases: caseOrdinals.length,
    ...summarize(tally, { metrics, trials: scorecard.plan.trials }),
  }));
}

async function findGroups(engine: Engine, scorecard: ScorecardRow, by: string) {
  const field = by.startsWith(metadataPrefix) ? by.slice(metadataPrefix.length) : null;
  const groups =
    by === "tag" || field !== null
      ? await groupCases(engine.db, scorecard, field, mostSlices + 1)
      : [];
  if (groups.length > mostSlices) {
    throw InvalidSpec.at(
      "by",
      `"${by}" has more than ${mostSlices} values. Slice by something that more cases share.`,
    );
  }
  if (groups.length > 0 || by === "tag") return groups;
  const known = await sliceFields(engine, scorecard);
  const hint = didYouMean(metadataPrefix + (field ?? by), known);
  throw InvalidSpec.at(
    "by",
    `No case has "${by.slice(0, 200)}".${hint || ' Give "tag" or "metadata.<field>".'}`,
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
