import { z } from "zod";
import { gradesOf } from "../../cases/relevant.ts";
import { sum } from "../../lists.ts";
import { unitSchema } from "../../parsing/common.ts";
import { retrievedIds } from "../../traces/passages.ts";
import { atLeast, defineGrader, notApplicable } from "../grader-kind.ts";

const figures = ["precision", "recall", "mrr", "map", "ndcg"] as const;
const ratio = { kind: "NUMERIC", unit: "RATIO" } as const;

const discounted = (gains: number[]) =>
  sum(gains.map((gain, index) => Math.max(0, gain) / Math.log2(index + 2)));

/** The definitions are those of NIST's trec_eval: P, recall, recip_rank, map and ndcg. */
export const retrieval = defineGrader({
  id: "retrieval",
  summary: "Scores the documents that were retrieved against those that are relevant.",
  config: z.strictObject({
    k: z.int().min(1).optional().describe("Only the first k count. Left out: the whole list."),
    minGrade: z
      .number()
      .positive()
      .optional()
      .describe("The least grade that is relevant. Left out: any above 0."),
    metric: z.enum(figures).optional().describe("The grader's own score. Left out: ndcg."),
    threshold: unitSchema.optional().describe("With this, that score passes or fails."),
  }),
  ignoresAnswer: true,
  plan: ({ threshold }) => ({ ...ratio, authority: threshold === undefined ? "none" : "check" }),
  parts: () => figures.map((metric) => ({ metric, ...ratio, authority: "none" })),

  grade({ k, minGrade = Number.MIN_VALUE, metric = "ndcg", threshold }, input) {
    const grades = gradesOf(input.case.relevant ?? []);
    const wanted = [...grades.values()].filter((grade) => grade >= minGrade).length;
    if (grades.size === 0)
      notApplicable('The case names no relevant document. Add "relevant", as a JSON list of ids.');
    if (wanted === 0) notApplicable("No document of the case has a grade that counts as relevant.");
    const ids =
      retrievedIds(input.observation) ??
      notApplicable(
        'The output came with no document ids. Give it "retrieved", or a "context" of passages that each have an "id". An http harness names those with "contextPath".',
      );

    // Several passages may come from one document, which counts once, at its best rank.
    const gains = [...new Set(ids)].slice(0, k).map((id) => grades.get(id) ?? 0);
    const ranks = gains.flatMap((gain, index) => (gain >= minGrade ? [index + 1] : []));
    const ideal = [...grades.values()].sort((a, b) => b - a).slice(0, k);
    const values = {
      precision: ranks.length / (k ?? Math.max(1, gains.length)),
      recall: ranks.length / wanted,
      mrr: 1 / (ranks[0] ?? Number.POSITIVE_INFINITY),
      map: sum(ranks.map((rank, index) => (index + 1) / rank)) / wanted,
      ndcg: discounted(gains) / discounted(ideal),
    };

    const first = ranks[0] ? ` The first is at rank ${ranks[0]}.` : "";
    const short = k && gains.length < k ? ` Precision is still a share of k, which is ${k}.` : "";
    const reason = `Found ${ranks.length} of ${wanted} relevant among ${gains.length} retrieved.${first}${short}`;
    const value = values[metric];
    return [
      { value, pass: threshold === undefined ? undefined : atLeast(value, threshold), reason },
      ...figures.map((figure) => ({ metric: figure, value: values[figure] })),
    ];
  },
});
