import {
  defineScorer,
  type PlannedScorer,
  type Scored,
  type ScorerKind,
  type ScorerRef,
} from "../scorers/scorer-kind.ts";
import { type Cause, NotMeasured, notMeasured, type Score } from "../scores/score.ts";
import { estimateTokens } from "./estimate-tokens.ts";
import { Interview, lookUp, type Question } from "./interview.ts";

type AskingRefs = {
  rubric: ScorerRef<"rubric"> | undefined;
  asked: ScorerRef<"model" | "harness">;
};

interface AskingJudge<Config, Verdict>
  extends Omit<ScorerKind<Config, AskingRefs>, "preview" | "estimate" | "prepare"> {
  /** Why it cannot judge this case, if it cannot. */
  lacks(judge: PlannedScorer<Config, AskingRefs>, scored: Scored): Cause | undefined;
  questions(judge: PlannedScorer<Config, AskingRefs>, scored: Scored): Question<Verdict>[];
  /** From one verdict for each question. */
  scores(judge: PlannedScorer<Config, AskingRefs>, verdicts: Verdict[]): Score[];
}

/** A judge that puts questions to a model or a harness. Its preview, estimate and run follow from them. */
export function askingJudge<Config, Verdict>(kind: AskingJudge<Config, Verdict>): ScorerKind {
  return defineScorer<Config, AskingRefs>({
    ...kind,
    preview: (judge, scored) => kind.questions(judge, scored)[0]?.prompt,
    estimate(judge, scored) {
      const { asked } = judge.pins;
      if (kind.lacks(judge, scored)) return [];
      return kind.questions(judge, scored).map(({ prompt, replyTokens }) => ({
        model: asked.kind === "model" ? asked : null,
        inputTokens: estimateTokens(prompt.text, prompt.images.length),
        outputTokens: replyTokens,
      }));
    },
    async prepare(judge, tools) {
      const { asked } = judge.pins;
      const { transport, identity } = await tools.connect(asked);
      const cache = identity === null ? undefined : tools.cache;
      const model = (asked.kind === "model" ? asked : asked.model)?.content.model;

      const lookUpAll = (scored: Scored) =>
        kind.questions(judge, scored).map((question) => lookUp(question, identity, cache));
      const anticipated = new WeakMap<object, ReturnType<typeof lookUpAll>>();

      return {
        anticipate(cases) {
          for (const scored of cache ? cases : [])
            if (!kind.lacks(judge, scored)) anticipated.set(scored.observation, lookUpAll(scored));
        },
        async run(input, control) {
          const lack = kind.lacks(judge, input);
          if (lack) return notMeasured(kind.metrics(judge), lack);

          const interview = new Interview(transport, control, model);
          const questions = anticipated.get(input.observation) ?? lookUpAll(input);
          anticipated.delete(input.observation);
          let scores: Score[];
          try {
            const verdicts: Verdict[] = [];
            for (const question of questions) verdicts.push(await interview.ask(question));
            scores = kind.scores(judge, verdicts);
          } catch (error) {
            control.signal.throwIfAborted();
            if (!(error instanceof NotMeasured)) throw error;
            scores = notMeasured(kind.metrics(judge), error).scores;
          }
          const detail = interview.detail();
          return { scores: detail.evidenceShortened ? scores.map(noteShortened) : scores, detail };
        },
      };
    },
  });
}

function noteShortened(score: Score): Score {
  const note = "(Some evidence was shortened: the judge saw only its start and its end.)";
  return { ...score, reason: score.reason ? `${score.reason} ${note}` : note };
}
