import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { groupBy, sum } from "../lists.ts";
import { correctDifference, correctRate, unlikelyShare } from "./corrected-rate.ts";
import { addCase, emptyMoments } from "./moments.ts";

type Row = { item: number; judge: number; people: number };

function seeded(seed: number) {
  return () => {
    seed = (seed + 0x9e3779b9) | 0;
    let bits = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

function scorecardOf(rows: Row[]) {
  const cases = groupBy(rows, ({ item }) => item);
  const judge = (some: Row[]) => some.map((row) => row.judge);
  const moments = emptyMoments();
  for (const trials of cases.values()) addCase(moments, judge(trials));
  const sampleOf = (drawn: Iterable<Row>) =>
    [...groupBy(drawn, ({ item }) => item)].map(([item, labelled]) => ({
      labelled,
      rest: judge(cases.get(item).filter((row) => !labelled.includes(row))),
    }));
  return {
    moments,
    squares: sum(rows.map((row) => row.judge ** 2)),
    truth: sum(rows.map(({ people }) => people)) / rows.length,
    sampleOf,
    /** Of outputs, or with `whole` of cases with all their trials. */
    samples(size: number, whole = false, count = 1000) {
      const random = seeded(size);
      return Array.from({ length: count }, () => {
        const drawn = new Set<Row>();
        while (drawn.size < size) {
          const row = rows[Math.floor(random() * rows.length)];
          for (const each of whole ? cases.get(row.item) : [row]) drawn.add(each);
        }
        return sampleOf(drawn);
      });
    },
  };
}

/** With several trials, four in five repeat their case's first. */
function simulated(rate: number, sensitivity: number, specificity: number, trials = 1, seed = 1) {
  const random = seeded(seed);
  const draw = () => {
    const people = Number(random() < rate);
    return { people, judge: Number(random() < (people ? sensitivity : 1 - specificity)) };
  };
  return Array.from({ length: 6000 / trials }, (_, item) => {
    const first = draw();
    return Array.from({ length: trials }, () => ({ item, ...(random() < 0.8 ? first : draw()) }));
  }).flat();
}

const width = ({ interval }) => interval.high - interval.low;
const coverage = (estimates, truth: number) =>
  estimates.filter(({ interval }) => interval.low <= truth && truth <= interval.high).length /
  estimates.length;

function expectHonest(rows: Row[], size: number, whole = false) {
  const { moments, truth, samples } = scorecardOf(rows);
  const drawn = samples(size, whole);
  const rates = drawn.map((sample) => correctRate(moments, sample));
  expect.soft(coverage(rates, truth)).toBeGreaterThanOrEqual(0.93);
  const alone = sum(rates.map(({ labelsAlone }) => width(labelsAlone)));
  expect.soft(sum(rates.map(width)) / alone).toBeLessThan(1.02);
  expect.soft(drawn.filter((sample) => unlikelyShare(moments, sample) !== null)).toEqual([]);
}

describe.each([50, 200])("over 1,000 samples of %i labels, the interval holds", (size) => {
  test.each([
    ["a fair judge", 0.55, 0.75, 0.9],
    ["a useless judge", 0.5, 0.5, 0.5],
    ["a judge that is mostly wrong", 0.7, 0.2, 0.2],
    ["a judge that passes everything", 0.8, 1, 0],
    ["a judge that seldom errs", 0.5, 1, 0.92],
    ["a rate near 0", 0.01, 0.9, 0.95],
    ["a low rate that the judge half misses", 0.06, 0.5, 1],
    ["a rate near 1", 0.97, 0.99, 0.9],
  ])("for %s", (_name, ...judge) => expectHonest(simulated(...judge), size));

  test("with five trials", () => expectHonest(simulated(0.6, 0.9, 0.8, 5), size));
  test("with five trials, all labelled", () =>
    expectHonest(simulated(0.6, 0.9, 0.8, 5), 5 * size, true));

  test.each([
    ["many", 0.6, 1],
    ["few", 0.08, 1],
    ["many, with three trials", 0.6, 3],
  ])("for a difference, where the outputs that change are %s", (_name, changing, trials) => {
    const [before, after] = [simulated(0.6, 0.9, 0.8, trials), simulated(0.4, 0.9, 0.6, trials, 2)];
    const random = seeded(3);
    const scorecard = scorecardOf(
      before.map((was, at) => {
        const now = random() < changing ? after[at] : was;
        return { item: was.item, judge: now.judge - was.judge, people: now.people - was.people };
      }),
    );
    const differences = scorecard.samples(size).map((each) => correctDifference(scorecard, each));
    expect(coverage(differences, scorecard.truth)).toBeGreaterThanOrEqual(0.93);
  });
});

test.each([
  [0.55, 0.75, 0.9],
  [0.9, 0.95, 0.7],
])("the labels that it says would halve the interval do, at a rate of %f", (...judge) => {
  const { moments, samples } = scorecardOf(simulated(...judge));
  const typical = (size: number, figure) =>
    sum(samples(size, false, 50).map((each) => figure(correctRate(moments, each)))) / 50;
  const more = Math.round(typical(100, (rate) => rate.labelsToHalve));
  expect(typical(100 + more, width) / typical(100, width)).toBeCloseTo(0.5, 1);
});

test("with every output labelled it is the people's rate, and no label is left to halve it", () => {
  const rows = simulated(0.5, 0.9, 0.7).slice(0, 40);
  const { moments, sampleOf, truth } = scorecardOf(rows);
  expect(correctRate(moments, sampleOf(rows))).toMatchObject({
    rate: truth,
    weight: 0,
    labelsToHalve: null,
  });
});

describe.skipIf(lacksReferenceData())("on 1,486 answers that people judged", () => {
  const read = (name: string) => readFileSync(referenceData("judge-vs-people", name), "utf8");
  const rowsOf = (judge: string) =>
    Papa.parse(read("labels.csv"), { header: true, skipEmptyLines: true }).data.map(
      (row, item) => ({
        ...{ item, judge: +row[judge], people: +row.human },
        marked: row.labelled === "1",
      }),
    );

  test.each(["bem", "gpt4", "davinci003"])("%s is corrected as NumPy corrects it", (judge) => {
    const rows = rowsOf(judge);
    const { moments, sampleOf } = scorecardOf(rows);
    const corrected = correctRate(moments, sampleOf(rows.filter(({ marked }) => marked)));
    const expected = JSON.parse(read("expected.json")).judges[judge].split.ppi_plus_plus;
    expect(corrected.rate).toBeCloseTo(expected.estimate, 12);
    expect(corrected.weight).toBeCloseTo(expected.lambda, 12);
    // Theirs is Wald's interval.
    expect(corrected.interval.low).toBeCloseTo(expected.ci95[0], 2);
    expect(corrected.interval.high).toBeCloseTo(expected.ci95[1], 2);
  });

  test.each([50, 200])("samples of %i cover the people's rate", (size) => {
    for (const judge of ["bem", "gpt4"]) expectHonest(rowsOf(judge), size);
  });
});
