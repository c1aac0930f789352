import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { choicesOf, readPlan, scorerIdentity, scorerMetrics } from "./index.ts";

const fixture = (name) =>
  readFileSync(
    new URL(`../../../e2e/compatibility/fixtures/0.1.0/${name}`, import.meta.url),
    "utf8",
  );
const stored = [
  ...fixture("database.sql").matchAll(/INTO public\.scorecards .*?'(\{"(?:[^']|'')*)'/g),
].map(([, json]) => JSON.parse(json.replaceAll("''", "'")));

test("the steps of a plan of 0.1.0 have its choices and its metrics", () => {
  expect(stored.length).toBeGreaterThan(3);
  for (const released of stored) {
    const plan = readPlan(released);
    expect(choicesOf(plan)).toEqual({
      graders: released.graders ?? undefined,
      addGraders: [],
      judges: released.judges.map(({ ref }) => ref),
    });
    expect(released.metrics).toEqual(expect.arrayContaining(plan.steps.flatMap(scorerMetrics)));
  }
});

test("a judge has the identity that a saved scorecard of 0.1.0 holds for it", () => {
  const judge = readPlan(stored[0]).steps.at(-1);
  expect(JSON.parse(fixture("saved.json")).judges).toEqual([
    { metric: judge.metric, hash: hash("sha256", scorerIdentity(judge), "base64url") },
  ]);
});
