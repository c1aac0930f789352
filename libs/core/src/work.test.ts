import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  afterCrash,
  endJob,
  fairWindow,
  isSuspect,
  liveJobs,
  maxStrikes,
  newWork,
  reclaim,
  release,
  topUp,
} from "./work.ts";

const sizes = (issued) => issued.map(({ range }) => range.to - range.from);

describe("ranges", () => {
  test("start at one case, and fill the window", () => {
    const work = newWork([{ from: 0, to: 1000 }]);
    expect(sizes(topUp(work, 4))).toEqual([1, 1, 1, 1]);
    expect(topUp(work, 4)).toEqual([]);
  });

  test.each([
    ["three seconds' work", 100_000, 50, 60],
    ["200 cases", 100_000, 1, 200],
    ["an equal share of what is left", 44, 1, 10],
    ["one case, however slow", 100_000, 60_000, 1],
  ])("then take at most %s", (_name, total, durationMs, size) => {
    const work = newWork([{ from: 0, to: total }]);
    topUp(work, 4);
    endJob(work, { ticket: 1, rest: [], cases: 1, durationMs });
    expect(sizes(topUp(work, 4))).toEqual([size]);
  });

  test("run case by case after a crash", () => {
    const work = {
      ...newWork([
        { from: 0, to: 3, strikes: 1 },
        { from: 3, to: 1003 },
      ]),
      pace: 100,
    };
    expect(sizes(topUp(work, 4))).toEqual([1, 1, 1, 100]);
  });

  test.each([
    [2, 200],
    [64, 24],
  ])("go to a sole worker of %i slots two for each, of %i cases", (slots, size) => {
    const work = { ...newWork([{ from: 0, to: 100_000 }]), pace: 1000 };
    expect(sizes(topUp(work, slots, true))).toEqual(Array(2 * slots).fill(size));
  });

  test("keep to the window while another runtime has a part in the run", () => {
    const work = newWork([
      { from: 0, to: 3 },
      { from: 3, to: 4, runtime: "gpu" },
      { from: 4, to: 9 },
    ]);
    const end = (ticket) => endJob(work, { ticket, rest: [], cases: 0, durationMs: 0 });
    const issue = () => topUp(work, 2, true).map(({ range }) => range.from);
    expect(issue()).toEqual([0, 1, 2]);
    end(1);
    expect(issue()).toEqual([]);
    end(2);
    expect(issue()).toEqual([3]);
    end(3);
    expect(issue()).toEqual([4]);
    end(4);
    expect(issue()).toEqual([5, 6, 7]);
  });

  test.each([[[5]], [[0, 1, 9]]])(
    "only the cases %j, which kill their worker, use up their strikes",
    (killers) => {
      const work = newWork([{ from: 0, to: 12 }]);
      const givenUp = [];
      while (topUp(work, 4).length > 0) {
        const held = Object.entries(work.tickets);
        for (const [, range] of held) if (isSuspect(range)) range.started = true;
        const covers = ({ from, to }) => killers.some((n) => from <= n && n < to);
        if (held.some(([, range]) => covers(range) && range.strikes !== maxStrikes)) {
          reclaim(work, true);
          continue;
        }
        for (const [ticket, { from, strikes }] of held) {
          if (strikes === maxStrikes) givenUp.push(from);
          endJob(work, { ticket: Number(ticket), rest: [], cases: 1, durationMs: 1 });
        }
      }
      expect([givenUp, work.unclaimed]).toEqual([killers, []]);
    },
  );

  test("a crash does not count against a suspect that was still waiting for its turn", () => {
    const suspect = { from: 0, to: 1, strikes: 3 };
    expect(afterCrash(suspect)).toEqual(suspect);
    expect(afterCrash({ ...suspect, started: true })).toEqual({ ...suspect, strikes: 4 });
  });

  test("a job that ends twice hands nothing back the second time", () => {
    const work = newWork([{ from: 0, to: 1 }]);
    topUp(work, 1);
    const end = { ticket: 1, rest: [{ from: 0, to: 1 }], cases: 0, durationMs: 0 };
    endJob(work, end);
    endJob(work, end);
    expect(work.unclaimed).toEqual([{ from: 0, to: 1 }]);
  });

  test("join only where they touch and are bound for the same runtime", () => {
    const work = newWork([{ from: 2, to: 3 }]);
    release(work, [
      { from: 3, to: 4, runtime: "gpu" },
      { from: 1, to: 2 },
      { from: 9, to: 9 },
    ]);
    expect(work.unclaimed).toEqual([
      { from: 1, to: 3 },
      { from: 3, to: 4, runtime: "gpu" },
    ]);
  });

  test("every case runs once and the window holds, however jobs end", () => {
    const moves = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(2000), fc.nat(9)), {
      maxLength: 60,
    });
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 400 }),
        fc.integer({ min: 1, max: 9 }),
        moves,
        (total, window, steps) => {
          const work = newWork([{ from: 0, to: total }]);
          const ran = [];
          for (const [pick, share, durationMs, crash] of steps) {
            topUp(work, window);
            expect(liveJobs(work)).toBeLessThanOrEqual(window);
            const live = Object.entries(work.tickets);
            if (live.length === 0) break;
            const [ticket, { from, to }] = live[pick % live.length];
            const cases = share % (to - from + 1);
            for (let ordinal = from; ordinal < from + cases; ordinal++) ran.push(ordinal);
            endJob(work, {
              ticket: Number(ticket),
              rest: [{ from: from + cases, to }],
              cases,
              durationMs,
            });
            if (crash === 0) reclaim(work);
          }
          reclaim(work);
          for (const { from, to } of work.unclaimed) for (let n = from; n < to; n++) ran.push(n);
          expect(ran.sort((a, b) => a - b)).toEqual(Array.from({ length: total }, (_, n) => n));
        },
      ),
      { seed: 7, numRuns: 200 },
    );
  });
});

describe("the fair window", () => {
  test("is the run's concurrency when there are slots to spare", () => {
    expect(fairWindow(64, { slots: 64, runs: 1, concurrency: 64 })).toBe(64);
  });

  test("keeps a huge run from filling the queue, and leaves a small one whole", () => {
    const demand = { slots: 16, runs: 2, concurrency: 1028 };
    expect([fairWindow(1024, demand), fairWindow(4, demand)]).toEqual([32, 4]);
  });

  test("gives a workspace with many runs no more of the queue", () => {
    expect(fairWindow(64, { slots: 16, runs: 16, concurrency: 1024 })).toBe(2);
  });
});
