import {
  type CaseChange,
  ComparisonSums,
  changeOf,
  type GateComparison,
  groupBy,
  type Measure,
  ordinalsOf,
  type ScorecardComparison,
  withCaveats,
} from "@scorecast/core";
import { findResults, type ScorecardRow } from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { Recent } from "../recent.ts";
import { type CaseSource, storedSource } from "./case-source.ts";
import { type Pairing, type PlacedPair, pairPages, pairSources } from "./pairing.ts";
import { unknownMetric } from "./queries.ts";
import { type CaseResult, resultsOf } from "./results.ts";

export interface Comparison extends ScorecardComparison {
  /** What a page of its pairs is read from. */
  basis: {
    baseline: ScorecardRow;
    candidate: ScorecardRow;
    pairing: Pairing;
    measures: Measure[];
  };
}

export interface ComparedPair {
  /** Null when it did not change, or was not measured on both sides. */
  change: CaseChange | null;
  /** One result for each trial. */
  baseline: CaseResult[];
  candidate: CaseResult[];
}

export interface PairRequest extends PageRequest {
  change?: CaseChange | null | undefined;
  /** Without one, the change is that of the verdict. */
  metric?: string | null | undefined;
}

const regressedKept = 20;

/** Holds a page of each side at a time, and gives the figures that their saved files would. */
export async function compareSources(baseline: CaseSource, candidate: CaseSource) {
  const pairing = await pairSources(baseline, candidate);
  const sums = new ComparisonSums(baseline.metrics, candidate.metrics);
  const [verdicts] = sums.measures();
  const regressed: number[] = [];
  for await (const page of pairPages(pairing))
    for (const { places, trials } of page) {
      sums.add(trials);
      if (regressed.length < regressedKept && changeOf(verdicts, trials) === "REGRESSED")
        regressed.push(places[1]);
    }
  await baseline.confirm();
  await candidate.confirm();
  const stopped = baseline.header.stoppedEarly || candidate.header.stoppedEarly;
  const figures = withCaveats(
    sums.finish(...pairing.settled, stopped),
    baseline.header,
    candidate.header,
  );
  return { figures, pairing, measures: sums.measures(), regressed };
}

export async function compareForGate(
  baseline: CaseSource,
  candidate: CaseSource,
): Promise<GateComparison> {
  const { figures, regressed } = await compareSources(baseline, candidate);
  const regressedCases: string[] = [];
  for (const place of regressed)
    for (const { caseId } of await candidate.keys({ from: place, to: place + 1 }))
      regressedCases.push(caseId);
  return { ...figures, baselineName: baseline.header.name, regressedCases };
}

const latest = new Recent<Comparison>(1);

/**
 * Both scorecards were read for the actor. The latest comparison, and no other, is kept for a
 * minute, so that each page of its pairs does not read all cases again.
 */
export function compareStored(
  engine: Engine,
  baseline: ScorecardRow,
  candidate: ScorecardRow,
): Promise<Comparison> {
  const key = [baseline, candidate].flatMap(({ id, seq, status }) => [id, seq, status]).join();
  return latest.get(key, async () => {
    const sources = [storedSource(engine, baseline), storedSource(engine, candidate)] as const;
    const { figures, ...basis } = await compareSources(...sources);
    return { ...figures, basis: { ...basis, baseline, candidate } };
  });
}

/** In the candidate's order. */
export async function comparedPairs(
  engine: Engine,
  { basis, verdicts, metrics }: Comparison,
  request: PairRequest,
): Promise<Page<ComparedPair>> {
  const { change, metric = null } = request;
  const measure = basis.measures.find((each) => each.metric === metric);
  const difference = [verdicts, ...metrics].find((each) => each.metric === metric);
  if (!measure || !difference) {
    const shared = metrics.flatMap((each) => each.metric ?? []);
    throw unknownMetric("The two scorecards share no metric", metric ?? "", shared);
  }
  const counts = { IMPROVED: difference.improved, REGRESSED: difference.regressed };

  const { nodes, pageInfo } = await paginate(request, {
    key: z.int32().min(0),
    keyOf: ({ places }: PlacedPair) => places[1],
    async fetch({ limit, after = -1 }) {
      const most = change ? Math.min(limit, counts[change]) : limit;
      const found: PlacedPair[] = [];
      if (most === 0) return found;
      for await (const page of pairPages(basis.pairing, after + 1)) {
        found.push(...page.filter(({ trials }) => !change || changeOf(measure, trials) === change));
        if (found.length >= most) break;
      }
      return found.slice(0, limit);
    },
  });

  const resultsOn = (side: 0 | 1, scorecard: ScorecardRow) =>
    resultsOfCases(
      engine,
      scorecard,
      nodes.map(({ places }) => places[side]),
    );
  const [before, after] = [await resultsOn(0, basis.baseline), await resultsOn(1, basis.candidate)];
  return {
    pageInfo,
    nodes: nodes.map(({ trials }, at) => ({
      change: changeOf(measure, trials),
      baseline: before[at] ?? [],
      candidate: after[at] ?? [],
    })),
  };
}

export async function resultsOfCases(
  engine: Engine,
  scorecard: ScorecardRow,
  places: number[],
): Promise<CaseResult[][]> {
  const { trials } = scorecard.plan;
  const ordinals = ordinalsOf(places, trials);
  const results = resultsOf(scorecard, await findResults(engine.db, scorecard, ordinals));
  results.sort((a, b) => a.trial - b.trial);
  const byPlace = groupBy(results, ({ caseOrdinal }) => caseOrdinal);
  return places.map((place) => byPlace.get(place) ?? []);
}
