import { type ScorerKind, type ScorerRef, substance } from "../scorers/scorer-kind.ts";
import type { MetricPlan } from "../scores/metric-plan.ts";
import { askingJudge } from "./asking-judge.ts";
import { missingEvidence } from "./evidence.ts";
import { type JudgingFields, judgingOf, rubricRef } from "./judging.ts";
import { gradedText, readVerdict } from "./read-verdict.ts";
import { renderPrompt } from "./render-prompt.ts";
import { verdictSchema } from "./verdict-format.ts";
import { verdictScores } from "./verdict-scores.ts";

const tokensPerRuling = 70;

type Own = "id" | "summary" | "config" | "metricName" | "runtime";

/** A judge that scores one output by a rubric, in one call. Its kinds differ in whom they ask. */
export function rubricJudge<Config extends JudgingFields>({
  asked,
  ...own
}: Pick<ScorerKind<Config>, Own> & { asked(config: Config): ScorerRef<"model" | "harness"> }) {
  return askingJudge({
    ...own,
    refs: (config) => ({ rubric: rubricRef(config), asked: asked(config) }),
    metrics: ({ metric: parent, ...judge }) => [
      { metric: parent, kind: "NUMERIC", unit: "RATIO", authority: "judge" },
      ...judgingOf(judge).criteria.map(
        ({ id, labels }): MetricPlan => ({
          metric: `${parent}:${id}`,
          kind: labels ? "CATEGORICAL" : "NUMERIC",
          unit: "RATIO",
          authority: "none",
          parent,
          ...(labels && { labels }),
        }),
      ),
    ],
    asks({ metric, ...judge }) {
      const { text, criteria } = judgingOf(judge);
      const listed = criteria.map(({ id, description }) => `${id}: ${description}`).join("\n");
      return [
        [metric, text ?? (listed || undefined)],
        ...criteria.map(({ id, description }): [string, string] => [
          `${metric}:${id}`,
          description,
        ]),
      ];
    },
    prompting: (judge) => judgingOf(judge),
    // Saved scorecards hold a hash of this, so its form is fixed.
    identity({ config, pins }) {
      const { criteria, promptTemplate, passThreshold } = config;
      const rubric = typeof config.rubric === "string" ? config.rubric : substance(pins.rubric);
      const { asked: pin } = pins;
      const called =
        pin?.kind === "harness" ? [undefined, pin, pin.model] : [pin, undefined, undefined];
      return [{ rubric, criteria, promptTemplate, passThreshold }, ...called.map(substance)];
    },
    lacks: (judge, scored) =>
      missingEvidence(judgingOf(judge).requires, scored.case, scored.observation),
    questions(judge, scored) {
      const judging = judgingOf(judge);
      const prompt = renderPrompt(judging, scored.case, scored.observation);
      return [
        {
          prompt,
          replySchema: () => verdictSchema(judging.criteria),
          replyTokens: Math.max(1, judging.criteria.length) * tokensPerRuling,
          read: (reply: string) =>
            readVerdict(reply, judging.criteria, prompt.text, gradedText(scored.observation)),
        },
      ];
    },
    scores: (judge, [verdict = []]) => verdictScores(judge.metric, judgingOf(judge), verdict),
  });
}
