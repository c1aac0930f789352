import { createClient, graphql, ProblemFields, unwrap } from "scorecast/client";
import { expect, inject, test } from "vitest";
import { convert } from "./convert.js";

const cases = [
  { id: "down", task: "What is 3 km in m?", expected: "3000" },
  { id: "up", task: "What is 250 cm in m?", expected: "2.5" },
  { id: "far", task: "What is 1500 m in km?", expected: "1.5" },
  { id: "miles", task: "What is 1 mile in m?", expected: "1609.344" },
];

const Apply = graphql(
  `mutation Apply($bundle: JSON!) { bundleApply(bundle: $bundle) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

test("at least three answers in four are right", async () => {
  const client = createClient(inject("scorecast"));
  // Registering the same cases again changes nothing. Edited cases become a new version.
  const { bundleApply } = await client.request(Apply, {
    bundle: { datasets: [{ id: "lengths", cases }] },
  });
  unwrap(bundleApply, "BundleApplied");

  const outputs = await Promise.all(
    cases.map(async ({ id, task }) => ({ caseId: id, output: await convert(task) })),
  );
  const scorecard = await client.run({
    dataset: "lengths",
    outputs,
    graders: [{ id: "answer-match", config: { mode: "last-number" } }],
    gate: { minPassRate: 0.75 },
  });

  expect(scorecard.status).toBe("COMPLETED");
  expect(scorecard.gate.checks.filter(({ passed }) => !passed)).toEqual([]);
});
