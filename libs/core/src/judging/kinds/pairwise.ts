import { z } from "zod";
import { substance } from "../../scorers/scorer-kind.ts";
import type { Score } from "../../scores/score.ts";
import { askingJudge } from "../asking-judge.ts";
import { checkJudging } from "../check-judging.ts";
import { missingEvidence } from "../evidence.ts";
import { judgingFields, judgingOf, modelFields, rubricRef } from "../judging.ts";
import { type Choice, pairQuestion, pairTemplate } from "../pair-question.ts";

const outcomes = { loss: 0, tie: 0.5, win: 1 };

/** A rubric's template shows one output, so only the judge's own counts. */
function pairJudging(judge: Parameters<typeof judgingOf>[0]) {
  return { ...judgingOf(judge), promptTemplate: judge.config.promptTemplate };
}

/** Models favour whichever answer comes first, or last. So it asks in both orders (Zheng et al. 2023). */
export const pairwiseJudge = askingJudge({
  id: "pairwise",
  summary: "Asks a model which is better: the output, or the one that the run is set against.",
  config: z.strictObject({
    ...modelFields,
    rubric: judgingFields.rubric,
    promptTemplate: judgingFields.promptTemplate,
  }),
  comparesOutputs: true,
  template: pairTemplate,
  check: (config) => checkJudging(config, pairTemplate),
  refs: (config) => ({
    rubric: rubricRef(config),
    asked: { kind: "model", ref: config.model, provider: config.provider },
  }),
  metrics: ({ metric }) => [
    {
      metric,
      kind: "NUMERIC",
      unit: "RATIO",
      authority: "none",
      pairwise: true,
      labels: Object.entries(outcomes).map(([label, value]) => ({ label, value })),
    },
    {
      metric: `${metric}:consistent`,
      kind: "PASS_FAIL",
      unit: "RATIO",
      authority: "none",
      parent: metric,
      question: null,
    },
  ],
  asks: (judge) => [[judge.metric, judgingOf(judge).text]],
  prompting: pairJudging,
  identity: ({ config, pins }) => [
    "pairwise",
    typeof config.rubric === "string" ? config.rubric : substance(pins.rubric),
    config.promptTemplate,
    substance(pins.asked),
  ],
  lacks(judge, { case: item, observation, against }) {
    const { text, criteria, promptTemplate, requires } = judgingOf(judge);
    if (promptTemplate && !judge.config.promptTemplate && !text && criteria.length === 0) {
      const reason = `The rubric is only a prompt template, which shows one output. Give it "text", or give the judge a template of its own.`;
      return { code: "UNSUPPORTED", reason };
    }
    if (observation.turns ?? item.turns) {
      const reason =
        "A pairwise judge sees only two last replies, which may answer different chats. Score conversations with a model judge, and compare the two scorecards.";
      return { code: "UNSUPPORTED", reason };
    }
    if (against === undefined) {
      const reason = `There is no other output to compare this one with. Set the run's "against" to outputs that cover the case.`;
      return { code: "NO_OUTPUT", reason };
    }
    // It is shown the two outputs and the case, and nothing that came with only one of them.
    return missingEvidence(requires, item, { output: "", trace: [], snapshot: {} });
  },
  questions(judge, { case: item, observation: { output }, against = "" }) {
    const judging = pairJudging(judge);
    return [
      pairQuestion(judging, item, output, against),
      pairQuestion(judging, item, against, output),
    ];
  },
  scores({ metric }, choices: Choice[]): Score[] {
    const [first, second] = choices.map(({ winner, reason }, order) => {
      const own = order === 0 ? "A" : "B";
      const label = winner === "tie" ? "tie" : winner === own ? "win" : "loss";
      return { label, told: `With this output as ${own}, a ${label}. ${reason}`.trim() } as const;
    });
    const agreed = first?.label === second?.label ? first?.label : undefined;
    const label = agreed ?? "tie";
    const note = agreed ? undefined : "The order changed the answer, which counts as a tie.";
    const reason = [note, first?.told, second?.told].filter(Boolean).join("\n");
    return [
      { metric, status: "MEASURED", value: outcomes[label], label, reason },
      { metric: `${metric}:consistent`, status: "MEASURED", value: agreed ? 1 : 0, pass: !!agreed },
    ];
  },
});
