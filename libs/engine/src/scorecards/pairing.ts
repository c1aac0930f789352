import { crc32 } from "node:zlib";
import { inputOf, pairCases, type TrialPair } from "@scorecast/core";
import { type CaseSource, type PlacedKey, rangesOf } from "./case-source.ts";

/** Which cases of two sources are the same, in four bytes a case. */
export interface Pairing {
  baseline: CaseSource;
  candidate: CaseSource;
  /** For each place of the candidate, that of its partner in the baseline, or -1. */
  partners: Int32Array;
  /** The number of settled cases on each side. */
  settled: [baseline: number, candidate: number];
}

const keysPerPage = 5000;

/** Gives the pairs that `pairCases` would, with about `mostKeys` keys in memory at the most. */
export async function pairSources(
  baseline: CaseSource,
  candidate: CaseSource,
  mostKeys = 200_000,
): Promise<Pairing> {
  const byFiles = Boolean(baseline.header.filesHashed && candidate.header.filesHashed);
  const partners = new Int32Array(candidate.size).fill(-1);
  const taken = new Uint8Array(baseline.size);
  let [before, after, paired] = [0, 0, 0];
  const pair = (was: PlacedKey, now: PlacedKey) => {
    partners[now.place] = was.place;
    taken[was.place] = 1;
    paired++;
  };

  // Most cases stand about where they stood, and pair by their id as the pages go by.
  for (const range of rangesOf(Math.max(baseline.size, candidate.size), keysPerPage)) {
    const byId = new Map((await baseline.keys(range)).map((key) => [key.caseId, key]));
    before += byId.size;
    for (const now of await candidate.keys(range)) {
      after++;
      const was = byId.get(now.caseId);
      if (was && inputOf(was, byFiles) === inputOf(now, byFiles)) pair(was, now);
    }
  }

  // Partners have the same input, so the rest can be split by its hash and paired part by part.
  const left = [before - paired, after - paired] as const;
  const parts = left.includes(0) ? 0 : Math.ceil((left[0] + left[1]) / mostKeys);
  for (let part = 0; part < parts; part++) {
    const within = (key: PlacedKey) => crc32(inputOf(key, byFiles)) % parts === part;
    const free = await keysWhere(baseline, (key) => !taken[key.place] && within(key));
    const single = await keysWhere(candidate, (key) => partners[key.place] === -1 && within(key));
    for (const [was, now] of pairCases(free, single, byFiles)) pair(was, now);
  }
  return { baseline, candidate, partners, settled: [before, after] };
}

async function keysWhere(source: CaseSource, wanted: (key: PlacedKey) => boolean) {
  const found: PlacedKey[] = [];
  for (const range of rangesOf(source.size, keysPerPage))
    found.push(...(await source.keys(range)).filter(wanted));
  return found;
}

export interface PlacedPair {
  places: [baseline: number, candidate: number];
  trials: TrialPair;
}

/** The pairs in the candidate's order, from its place `start` on. */
export async function* pairPages(
  { baseline, candidate, partners }: Pairing,
  start = 0,
): AsyncGenerator<PlacedPair[]> {
  const step = Math.min(baseline.pageSize, candidate.pageSize);
  for (const { from, to } of rangesOf(candidate.size, step, start)) {
    const places = [...partners.subarray(from, to)]
      .map((partner, at): PlacedPair["places"] => [partner, from + at])
      .filter(([partner]) => partner >= 0);
    if (places.length === 0) continue;
    const before = await baseline.trials(places.map(([was]) => was));
    const after = await candidate.trials(places.map(([, now]) => now));
    yield places.map((each, at) => ({ places: each, trials: [before[at] ?? [], after[at] ?? []] }));
  }
}
