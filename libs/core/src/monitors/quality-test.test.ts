import { expect, test } from "vitest";
import { type AlertChange, alertsOnScore } from "./alerts.ts";
import { newMonitorState } from "./monitor-state.ts";

/** Mulberry32. */
function seeded(seed: number) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A monitor that is fed traces with a chosen chance of passing. */
function simulated(random: () => number, minPassRate = 0.9) {
  const monitor = { spec: { alert: { minPassRate } }, state: newMonitorState(0), now: 0 };
  return (rate: number, count: number, covered = true) => {
    const changes: (AlertChange & { after: number })[] = [];
    for (let after = 1; after <= count; after++) {
      const verdict = random() < rate ? "PASS" : "FAIL";
      for (const change of alertsOnScore(monitor, {
        traceId: `t${after}`,
        verdict,
        covered,
        reason: "r",
      }))
        changes.push({ ...change, after });
    }
    return changes;
  };
}

const alertsOf = (changes: AlertChange[]) => changes.filter(({ kind }) => kind === "ALERT");

test.each([0.9, 0.5, 0.8, 0.99])(
  "traffic at a minPassRate of %s raises at most one false alert in 10,000 traces",
  (rate) => {
    const alerts = alertsOf(simulated(seeded(1), rate)(rate, 1_000_000));
    expect(alerts.length).toBeLessThanOrEqual(rate === 0.9 ? 25 : 60);
  },
);

test("a drop from 0.9 to 0.7 is caught within 100 traces in nine runs of ten", () => {
  const random = seeded(2);
  let caught = 0;
  for (let run = 0; run < 2000; run++) {
    const feed = simulated(random);
    // A run that is in a false alert when the drop comes counts as a miss.
    feed(0.9, 200);
    caught += alertsOf(feed(0.7, 100)).length;
  }
  expect(caught / 2000).toBeGreaterThan(0.93);
});

test("a lasting drop is one alert with its evidence, and its end is one recovery", () => {
  const random = seeded(3);
  for (let run = 0; run < 50; run++) {
    const feed = simulated(random);
    const [alert, ...more] = feed(0.7, 5000);
    expect(more).toEqual([]);
    const { passed, failed, examples } = alert.evidence;
    expect(passed / (passed + failed)).toBeLessThan(0.82);
    expect(examples[0].traceId).toBe(`t${alert.after}`);
    expect(examples).toHaveLength(5);

    const after = feed(0.97, 1000);
    expect(after).toMatchObject([{ kind: "RECOVERED", subject: "QUALITY" }]);
    const { evidence } = after[0];
    expect(evidence.passed / (evidence.passed + evidence.failed)).toBeGreaterThanOrEqual(0.9);
  }
});

test("a rate between the two does not flap", () => {
  const changes = simulated(seeded(4))(0.8, 200_000);
  expect(changes[0].kind).toBe("ALERT");
  expect(alertsOf(changes).length).toBeLessThan(10);
});

test("eight failures in a row alert, and seven do not", () => {
  expect(simulated(seeded(5))(0, 8).map(({ after, message }) => [after, message])).toEqual([
    [8, "The pass rate has dropped: 0 of the last 8 traces passed (0%), and at least 90% should."],
  ]);
});

test("with the judge down, the usual crashes are no drop, but an app that only crashes is one", () => {
  const random = seeded(7);
  const monitor = { spec: { alert: { minPassRate: 0.9 } }, state: newMonitorState(0), now: 0 };
  const feed = (crashRate, count) =>
    Array.from({ length: count }, () => random() < crashRate).flatMap((crashed) =>
      alertsOnScore(monitor, {
        ...{ traceId: "t", reason: "r", crashed, covered: crashed },
        verdict: crashed ? "FAIL" : "UNDECIDED",
      }),
    );
  monitor.state.firing = ["COVERAGE"];
  expect([...feed(0, 5), ...feed(0.08, 100_000)]).toEqual([]);
  expect(alertsOf(feed(1, 28))).toMatchObject([{ subject: "QUALITY" }]);
});

test("traces that were not fully measured are no evidence", () => {
  expect(simulated(seeded(6))(0, 1000, false)).toEqual([]);
});
