import { compareSaved, pairCases } from "@scorecast/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { savedSource } from "./case-source.ts";
import { compareSources } from "./comparison.ts";
import { pairSources } from "./pairing.ts";

const metrics = [{ metric: "s", kind: null, unit: "NUMBER", authority: "check" }];
const header = { status: "COMPLETED", judges: [], metrics, filesHashed: true };
const trialOf = (value) => ({
  verdict: value > 0 ? "PASS" : "FAIL",
  scores: [{ metric: "s", status: "MEASURED", value, pass: value > 0 }],
});
const saved = fc
  .uniqueArray(
    fc.record({
      caseId: fc.nat(20).map(String),
      inputHash: fc.nat(6).map(String),
      filesHash: fc.constantFrom(undefined, "a", "b"),
      trials: fc.array(fc.constantFrom(0, 1, 0.3).map(trialOf), { minLength: 1, maxLength: 2 }),
    }),
    { selector: ({ caseId }) => caseId, minLength: 1, maxLength: 20 },
  )
  .map((cases) => ({ ...header, cases }));

test("pairing in parts and summing by pages give what whole scorecards give", async () => {
  const property = fc.asyncProperty(
    saved,
    saved,
    fc.integer({ min: 2, max: 50 }),
    async (a, b, most) => {
      const [before, after] = [a, b].map((side) => ({ ...savedSource(side), pageSize: 3 }));
      const { partners } = await pairSources(before, after, most);
      const pairs = b.cases.flatMap((now, at) =>
        partners[at] < 0 ? [] : [[a.cases[partners[at]], now]],
      );
      expect(pairs).toEqual(pairCases(a.cases, b.cases));
      expect((await compareSources(before, after)).figures).toEqual(compareSaved(a, b));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a comparison asks for a page at a time, also where every case has moved", async () => {
  let most = 0;
  const source = (shift) => ({
    ...savedSource({ ...header, cases: [] }),
    size: 12_000,
    async keys({ from, to }) {
      most = Math.max(most, to - from);
      const places = Array.from({ length: to - from }, (_, at) => from + at);
      return places.map((place) => ({ place, caseId: `${place}`, inputHash: `${place + shift}` }));
    },
    async trials(places) {
      most = Math.max(most, places.length);
      return places.map((place) => [trialOf((place + shift) % 2)]);
    },
  });
  const { figures } = await compareSources(source(0), source(1));
  expect(figures).toMatchObject({
    paired: 11_999,
    unpaired: 2,
    verdicts: { regressed: 0, improved: 0 },
  });
  expect(most).toBeLessThanOrEqual(5000);
});
