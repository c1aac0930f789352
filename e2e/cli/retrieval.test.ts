import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { servedProject } from "./project.ts";

const project = servedProject();
const meanOf = ({ metrics }, name) => metrics.find(({ metric }) => metric === name).mean;

test.each([[[]], [["--local-harness"]]])(
  "the example scores its search and its answers apart %j",
  async (flags) => {
    const file = join(import.meta.dirname, "../../examples/rag/eval.yaml");
    const { json } = await project.cli("run", file, "--json", ...flags);
    expect([json.verdicts.pass, json.verdicts.fail]).toEqual([4, 2]);
    expect(meanOf(json, "retrieval:recall")).toBeCloseTo(5 / 6, 10);
    expect(meanOf(json, "retrieval:mrr")).toBeCloseTo(4.5 / 6, 10);
  },
);

test("recorded outputs bring ids in a column, or in their passages", async () => {
  project.write({
    "ids.csv": 'task,relevant,retrieved\nq,"[7]","[3, 7]"\n',
    "passages.jsonl":
      '{"task":"q","output":"a","relevant":[7],"context":[{"id":3,"text":"x"},{"id":7,"text":"y"}]}',
  });
  for (const file of ["ids.csv", "passages.jsonl"]) {
    const run = { outputs: { file }, graders: [{ id: "retrieval" }] };
    project.write({ "eval.json": JSON.stringify({ datasets: [{ id: "found", file }], run }) });
    const { json } = await project.cli("run", "eval.json", "--json");
    expect(meanOf(json, "retrieval:mrr")).toBe(0.5);
  }
});

describe.skipIf(lacksReferenceData())("trec_eval's published figures", () => {
  test.each(["binary", "graded"])("%s, for each query and overall", async (name) => {
    const known = JSON.parse(await project.read(referenceData("trec-eval", "expected.json")));
    const { file, published, relevant_from_grade: minGrade } = known[name];
    const cuts = [5, 10, 15, 20, 30, 100, 200, 500, 1000];
    const graders = [undefined, ...cuts].map((k) => ({
      id: "retrieval",
      name: `at-${k ?? "all"}`,
      config: { k, minGrade },
    }));
    const path = referenceData("trec-eval", file);
    const spec = {
      datasets: [{ id: name, file: path }],
      run: { outputs: { file: path }, graders },
    };
    project.write({ "eval.json": JSON.stringify(spec) });
    const { json } = await project.cli("run", "eval.json", "--json", "--cases", "cases.jsonl");
    const cases = await project.readLines("cases.jsonl");
    expect(cases).toHaveLength(known.queries);

    const names = [
      ["at-all:map", "map"],
      ["at-all:mrr", "recip_rank"],
      ["at-all:ndcg", "ndcg"],
      ...cuts.flatMap((k) => [
        [`at-${k}:precision`, `P_${k}`],
        [`at-${k}:recall`, `recall_${k}`],
        [`at-${k}:ndcg`, `ndcg_cut_${k}`],
      ]),
    ];
    // They are published to four places.
    const expectSame = (value, stated, what) =>
      expect(Math.abs(value - stated), what).toBeLessThan(0.0000501);
    for (const [ours, theirs] of names) {
      expectSame(meanOf(json, ours), published.all[theirs], theirs);
      for (const { caseId, scores } of cases)
        expectSame(
          scores.find(({ metric }) => metric === ours).value,
          published[caseId][theirs],
          `${theirs} of ${caseId}`,
        );
    }
  });
});
