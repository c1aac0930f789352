import { hash } from "node:crypto";
import {
  bearsOnFigures,
  type CaseKey,
  casesIn,
  EntryNotFound,
  type MetricPlan,
  metricsOf,
  parseSaved,
  type Range,
  type SavedHeader,
  type SavedScorecard,
  type SettledTrial,
  savedFormat,
  scorerIdentity,
  stopsEarly,
  userIdentity,
  withNamedMetrics,
} from "@scorecast/core";
import {
  bareTrials,
  countBaselineCases,
  findScorecard,
  readBaseline,
  readBaselineCases,
  type ScorecardKey,
  type ScorecardRow,
  settledCaseKeys,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { summaryOf, warningsOf } from "./queries.ts";

export type PlacedKey = CaseKey & { place: number };

/** One side of a comparison, to be read a page at a time. */
export interface CaseSource {
  header: SavedHeader;
  /** With those that its scripts named. */
  metrics: MetricPlan[];
  /** Its cases have the places from 0 up to this. */
  size: number;
  /** How many cases' trials make a page. */
  pageSize: number;
  /** Of the settled cases among those places, in order. */
  keys(range: Range): Promise<PlacedKey[]>;
  trials(places: readonly number[]): Promise<SettledTrial[][]>;
  /** Throws if it was deleted, as what was read of it may then be only a part. */
  confirm(): Promise<void>;
}

const pageTrials = 2000;

export function storedSource({ db }: Engine, scorecard: ScorecardRow): CaseSource {
  const { workspaceId, id, plan, total } = scorecard;
  const seen = summaryOf(scorecard).metrics.map(({ metric }) => metric);
  return {
    header: savedHeader(scorecard),
    metrics: withNamedMetrics(plan.metrics, seen),
    size: casesIn(total, plan.trials),
    pageSize: Math.ceil(pageTrials / plan.trials),
    keys: (range) => settledCaseKeys(db, scorecard, range),
    trials: (places) => bareTrials(db, scorecard, places),
    async confirm() {
      if (!(await findScorecard(db, workspaceId, id)))
        throw new EntryNotFound(`The scorecard "${id}" was deleted.`);
    },
  };
}

export function savedSource(saved: SavedScorecard): CaseSource {
  const { cases, ...header } = saved;
  return {
    header,
    metrics: metricsOf(saved),
    size: cases.length,
    pageSize: pageTrials,
    keys: async ({ from, to }) =>
      cases.slice(from, to).map((item, index) => ({ ...item, place: from + index })),
    trials: async (places) => places.map((place) => cases[place]?.trials ?? []),
    async confirm() {},
  };
}

/** The file that a scorecard was given as its gate's baseline. */
export async function baselineSource({ db }: Engine, key: ScorecardKey): Promise<CaseSource> {
  const head = parseSaved(await readBaseline(db, key));
  if (head.cases.length > 0) return savedSource(head);
  const size = await countBaselineCases(db, key);
  // An imported workspace may hold anything, so each page is checked as the file was.
  const read = async (places: readonly number[]) =>
    parseSaved({ ...head, cases: await readBaselineCases(db, key, places) }).cases;
  const [first] = await read([0]);
  const pageSize = Math.ceil(pageTrials / (first?.trials.length || 1));
  return {
    ...savedSource(head),
    size,
    pageSize,
    async keys({ from, to }) {
      const keys: PlacedKey[] = [];
      for (const page of rangesOf(Math.min(to, size), pageSize, from)) {
        const places = Array.from({ length: page.to - page.from }, (_, at) => page.from + at);
        for (const { trials: _, ...item } of await read(places))
          keys.push({ ...item, place: from + keys.length });
      }
      return keys;
    },
    trials: async (places) => (await read(places)).map(({ trials }) => trials),
  };
}

export function* rangesOf(size: number, step: number, start = 0): Generator<Range> {
  for (let from = start; from < size; from += step) yield { from, to: Math.min(size, from + step) };
}

/** A scorecard as the text of a `--save` file. It holds no task, output or reason. */
export async function* savedText(engine: Engine, scorecard: ScorecardRow): AsyncGenerator<string> {
  const source = storedSource(engine, scorecard);
  yield `${JSON.stringify(source.header).slice(0, -1)},"cases":[`;
  let separator = "";
  for (const range of rangesOf(source.size, source.pageSize)) {
    const keys = await source.keys(range);
    if (keys.length === 0) continue;
    const trials = await source.trials(keys.map(({ place }) => place));
    const cases = keys.map(({ place: _place, ...key }, at) => ({ ...key, trials: trials[at] }));
    yield separator + JSON.stringify(cases).slice(1, -1);
    separator = ",";
  }
  await source.confirm();
  yield "]}";
}

/** All that a comparison needs of a scorecard, apart from its cases. */
function savedHeader(scorecard: ScorecardRow): SavedHeader {
  const { id, name, status, plan } = scorecard;
  return {
    format: savedFormat,
    id,
    name,
    status,
    datasetHash: plan.dataset.content.casesHash,
    judges: plan.steps
      .filter(({ metric }) => metric.startsWith("judge:"))
      .map((step) => ({
        metric: step.metric,
        hash: hash("sha256", scorerIdentity(step), "base64url"),
      })),
    metrics: plan.metrics,
    required: plan.required,
    against: plan.metrics.some(({ pairwise }) => pairwise) ? plan.against?.hash : undefined,
    user: plan.user && hash("sha256", userIdentity(plan.user), "base64url"),
    warnings: warningsOf(scorecard).filter(bearsOnFigures),
    stoppedEarly: stopsEarly(scorecard.tally) || undefined,
    filesHashed: true,
  };
}
