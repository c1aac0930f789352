import assert from "node:assert/strict";
import { createInstallation } from "../../e2e/support/installation.ts";
import { startModelServer, verdictFor } from "../model-server/index.ts";
import { type Figure, ratio } from "./measure.ts";
import { judgeBundle } from "./workload.ts";

const page = `{ judgeVersion(ref: "j") { calibrations { calibration { labelled } } } }`;

/** A judge's kappa after a few runs and after many. Half the labels are on outputs that it never saw. */
export async function judgePage(few = 10, many = 365, size = 500): Promise<Figure[]> {
  const [installation, models] = await Promise.all([
    createInstallation(),
    startModelServer({ reply: (call) => verdictFor(call, 1) }),
  ]);
  try {
    const { api } = await installation.serve();
    const cases = Array.from({ length: size }, (_, n) => ({ id: `${n}`, task: `Task ${n}` }));
    await api.query("mutation ($bundle: JSON!) { bundleApply(bundle: $bundle) { __typename } }", {
      bundle: { datasets: [{ id: "bench", cases }], ...judgeBundle(models.openaiBaseUrl) },
    });
    const run = (output: string, scorers: object) =>
      api.client.run({
        dataset: "bench",
        outputs: cases.map(({ id }) => ({ caseId: id, output })),
        concurrency: 64,
        ...scorers,
      });
    const judged = () => run("Judged", { judges: ["j"] });
    const graders = [{ id: "answer-match", config: { expect: "Other" } }];
    for (const { id } of [await judged(), await run("Other", { graders, judges: [] })])
      await api.query(
        "mutation ($input: LabelsSetInput!) { labelsSet(input: $input) { __typename } }",
        {
          input: {
            scorecardId: id,
            labels: cases.map((each) => ({ caseId: each.id, label: "pass" })),
          },
        },
      );

    async function view(): Promise<number> {
      const start = performance.now();
      const { judgeVersion } = await api.query(page);
      assert.equal(judgeVersion.calibrations[0].calibration.labelled, size);
      return performance.now() - start;
    }
    /** The median of five views, each after one more run. */
    async function viewAfter(runs: number): Promise<number> {
      for (let n = 0; n < runs; n++) await judged();
      await view();
      const times: number[] = [];
      while (times.length < 5) times.push(await judged().then(view));
      return times.sort((a, b) => a - b)[2] as number;
    }
    const early = await viewAfter(few - 6);
    const late = await viewAfter(many - few - 5);
    const work = `a judge's page with ${2 * size} labels, after ${many} runs against ${few}`;
    return [ratio(work, late, early, "ms", 2)];
  } finally {
    await Promise.all([installation.close(), models.close()]);
  }
}
