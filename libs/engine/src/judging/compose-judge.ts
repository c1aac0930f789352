import { createModelTransport, modelIdentity, type Outbound } from "@scorecast/adapters";
import {
  type CallControl,
  type Case,
  type Cause,
  type JudgePrompt,
  judgeMetricPlans,
  judgingOf,
  missingEvidence,
  NotMeasured,
  type Observation,
  type PinnedHarness,
  type PinnedJudge,
  type ReplyCache,
  readVerdict,
  renderPrompt,
  type Score,
  type SecretReader,
  type StepDetail,
  type StepResult,
  type Transport,
  unmeasured,
  verdictScores,
} from "@scorecast/core";
import { askForVerdict } from "./ask-for-verdict.ts";

export interface JudgeDeps {
  secrets: SecretReader;
  outbound: Outbound;
  cache?: ReplyCache | undefined;
  harnessTransport(harness: PinnedHarness): Promise<Transport>;
}

export interface ComposedJudge {
  /** Set when it can judge nothing. Every case then gets skips that say why. */
  unavailable?: Cause | undefined;
  /** Throws `RunMustPause`, and what `control` throws or aborts with. Other outcomes are scores. */
  judge(item: Case, observation: Observation, control: CallControl): Promise<StepResult>;
  /** Starts the cache look-up for a case that is about to be judged, so that many share a query. */
  anticipate?(item: Case, observation: Observation): void;
}

interface Question {
  prompt: JudgePrompt;
  key: string;
  cached: Promise<string | undefined> | undefined;
}

interface Connection {
  transport: Transport;
  /** The start of its cache keys. A harness has none: it may look at more than the prompt. */
  identity?: string;
}

/** The one way to make a judge, for runs, ingest, re-scores, previews and inline judges alike. */
export async function composeJudge(judge: PinnedJudge, deps: JudgeDeps): Promise<ComposedJudge> {
  const judging = judgingOf(judge);
  const plans = judgeMetricPlans(judge);
  const unmeasuredAll = (cause: Cause) => plans.map(({ metric }) => unmeasured(metric, cause));

  const connection = await connect(judge, deps);
  if ("code" in connection)
    return { unavailable: connection, judge: async () => ({ scores: unmeasuredAll(connection) }) };
  const { transport, identity } = connection;
  const cache = identity === undefined ? undefined : deps.cache;
  const model = judge.harness ? judge.harness.model : judge.model;

  const anticipated = new WeakMap<Observation, Question>();

  function questionOf(item: Case, observation: Observation): Question {
    const prompt = renderPrompt(judging, item, observation);
    const key = [identity, prompt.images.length, ...prompt.images, prompt.text].join("\n");
    return { prompt, key, cached: cache?.get(key) };
  }

  async function verdictOn(
    { prompt, key, cached }: Question,
    control: CallControl,
    detail: StepDetail,
  ) {
    const raw = await cached;
    const kept = raw && readVerdict(raw, judging.criteria, prompt.text).verdict;
    if (kept) {
      Object.assign(detail, { raw, cached: true, inputTokens: 0, outputTokens: 0, costUsd: 0 });
      return kept;
    }
    const asked = await askForVerdict(transport, judging.criteria, prompt, control, detail);
    cache?.put(key, asked.reply);
    return asked.verdict;
  }

  return {
    anticipate(item, observation) {
      if (!cache) return;
      const question = questionOf(item, observation);
      // Its failure belongs to the judging, which may never come.
      question.cached?.catch(() => {});
      anticipated.set(observation, question);
    },
    async judge(item, observation, control) {
      const missing = missingEvidence(judging.requires, item, observation);
      if (missing) return { scores: unmeasuredAll(missing) };

      const started = performance.now();
      const question = anticipated.get(observation) ?? questionOf(item, observation);
      anticipated.delete(observation);
      const { prompt } = question;
      const detail: StepDetail = {
        prompt: prompt.text,
        model: model?.content.model,
        calls: 0,
        cached: false,
        evidenceShortened: prompt.shortened,
      };
      let scores: Score[];
      try {
        scores = verdictScores(judge.id, judging, await verdictOn(question, control, detail));
      } catch (error) {
        control.signal.throwIfAborted();
        if (!(error instanceof NotMeasured)) throw error;
        detail.raw = error.raw ?? detail.raw;
        scores = unmeasuredAll(error);
      }
      detail.durationMs = Math.round(performance.now() - started);
      return { scores: prompt.shortened ? scores.map(noteShortened) : scores, detail };
    },
  };
}

async function connect(judge: PinnedJudge, deps: JudgeDeps): Promise<Connection | Cause> {
  const { unavailable, judging, rubric, harness, model } = judge;
  if (unavailable) return unavailable;
  if (typeof judging.rubric === "object" && !rubric) {
    const reason = `There is no rubric "${judging.rubric.id}". Register it, or correct the ref.`;
    return { code: "RUBRIC_NOT_FOUND", reason };
  }
  try {
    if (harness) return { transport: await deps.harnessTransport(harness) };
    if (!model) {
      const reason = 'The judge has no model. Set "judgeModel" on the run, or a workspace default.';
      return { code: "MODEL_NOT_CONFIGURED", reason };
    }
    return {
      transport: await createModelTransport(model.content, deps),
      identity: await modelIdentity(model.content, deps.secrets),
    };
  } catch (error) {
    if (error instanceof NotMeasured) return { code: error.code, reason: error.reason };
    throw error;
  }
}

function noteShortened(score: Score): Score {
  const note = "(Some evidence was shortened: the judge saw only its start and its end.)";
  return { ...score, reason: score.reason ? `${score.reason} ${note}` : note };
}
