import {
  createHarness,
  createHarnessTransport,
  type HarnessDeps,
  type HarnessRunner,
  type Machine,
} from "@scorecast/adapters";
import {
  type CallControl,
  type Case,
  createGrader,
  type GraderSpec,
  graderMetricPlans,
  judgeMetric,
  judgeMetricPlans,
  type MetricPlan,
  negate,
  type Observation,
  type PinnedHarness,
  type PinnedJudge,
  type Plan,
  type ReplyCache,
  type SecretReader,
  type StepResult,
  type Workbench,
  withoutReasoning,
} from "@scorecast/core";
import { retryWhileTransient, type Trial } from "@scorecast/store";
import { secretReader } from "../access/secret-reader.ts";
import type { Engine } from "../engine.ts";
import { type ComposedJudge, composeJudge } from "../judging/compose-judge.ts";
import { inlineJudge, isInlineJudge } from "../scorecards/inline-judge.ts";
import { egressOf } from "./egress.ts";

export interface StepInput {
  case: Case;
  observation: Observation;
  workbench: Workbench;
}

/** A grader or a judge, ready to run. */
export interface Step {
  /** Its own metric comes first. */
  metrics: MetricPlan[];
  /** Set for a judge, whose calls are metered under this metric. */
  judgeMetric: string | null;
  /** Set for a harness judge, which runs nowhere else. */
  runtime?: string | undefined;
  run(input: StepInput, control: CallControl): Promise<StepResult>;
  anticipate?(trials: readonly Omit<StepInput, "workbench">[]): Promise<void>;
}

export interface ToolOptions {
  machine: Machine;
  signal: AbortSignal;
  cache?: ReplyCache | undefined;
}

/** Turns a plan into steps and a harness. Each is made once, when it is first needed. */
export class RunTools {
  readonly #plan: Pick<Plan, "graders" | "judges" | "judgeModel" | "inlineRubrics">;
  readonly #deps: HarnessDeps;
  readonly #cache: ReplyCache | undefined;
  readonly #judges: Step[];
  readonly #graders: Step[] | undefined;
  readonly #seen: (observation: Observation) => Observation;
  readonly #added: Step[];
  #harness: Promise<HarnessRunner> | undefined;

  constructor(
    engine: Engine,
    workspaceId: string,
    plan: Pick<
      Plan,
      "graders" | "addGraders" | "judges" | "judgeModel" | "inlineRubrics" | "dir" | "keepReasoning"
    >,
    { machine, signal, cache }: ToolOptions,
  ) {
    this.#plan = plan;
    this.#cache = cache;
    this.#seen = plan.keepReasoning ? (observation) => observation : withoutReasoning;
    this.#deps = {
      machine,
      outbound: engine.outbound,
      secrets: cachedSecrets(secretReader(engine, workspaceId), signal),
      egress: egressOf(engine, workspaceId),
      dir: plan.dir,
    };
    this.#judges = plan.judges.map((judge) => this.#judgeStep(judge));
    this.#graders = plan.graders?.map((grader) => this.#graderStep(grader));
    this.#added = plan.addGraders?.map((grader) => this.#graderStep(grader)) ?? [];
  }

  /** Graders, then judges, in the order selected. */
  stepsFor(item: Case): Step[] {
    const graders = this.#graders ?? item.graders?.map((grader) => this.#graderStep(grader)) ?? [];
    return [...graders, ...this.#added, ...this.#judges];
  }

  /** Has the run's judges look up a whole job's cases in the cache at once. */
  async anticipate(trials: readonly Trial[]): Promise<void> {
    if (!this.#cache) return;
    const fresh = trials.flatMap(({ case: item, observation, stepsDone }) =>
      observation && !observation.failure && stepsDone === 0
        ? { case: item, observation: this.#seen(observation) }
        : [],
    );
    // A judge's fault shows when it runs, as an error of its own.
    await Promise.allSettled(
      [...(this.#graders ?? []), ...this.#added, ...this.#judges].map((step) =>
        step.anticipate?.(fresh),
      ),
    );
  }

  harness(harness: PinnedHarness): Promise<HarnessRunner> {
    this.#harness ??= createHarness(harness, this.#deps);
    return this.#harness;
  }

  compose(judge: PinnedJudge): Promise<ComposedJudge> {
    return composeJudge(judge, {
      secrets: this.#deps.secrets,
      outbound: this.#deps.outbound,
      cache: this.#cache,
      harnessTransport: (harness) => createHarnessTransport(harness, this.#deps),
    });
  }

  #judgeStep(judge: PinnedJudge): Step {
    let composed: Promise<ComposedJudge> | undefined;
    const ready = () => (composed ??= this.compose(judge));
    return {
      metrics: judgeMetricPlans(judge),
      judgeMetric: judgeMetric(judge.id),
      runtime: judge.unavailable ? undefined : judge.runtime,
      run: async (input, control) =>
        (await ready()).judge(input.case, this.#seen(input.observation), control),
      async anticipate(trials) {
        const { anticipate } = await ready();
        for (const trial of trials) anticipate?.(trial.case, trial.observation);
      },
    };
  }

  #graderStep(grader: GraderSpec): Step {
    const step = this.#plainStep(grader);
    if (!grader.not) return step;
    return { ...step, run: async (...given) => negate(await step.run(...given), step.metrics) };
  }

  #plainStep(grader: GraderSpec): Step {
    if (isInlineJudge(grader)) return this.#judgeStep(inlineJudge(grader, this.#plan));
    const grade = createGrader(grader);
    return {
      metrics: graderMetricPlans(grader),
      judgeMetric: null,
      run: (input) => grade({ ...input, observation: this.#seen(input.observation) }),
    };
  }
}

/** Cases with inline judges of their own compose one each, which must not cost a query each. */
function cachedSecrets(secrets: SecretReader, signal: AbortSignal): SecretReader {
  const values = new Map<string, Promise<string | undefined>>();
  const once = (key: string, read: () => Promise<string | undefined>) => {
    const value = values.get(key) ?? retryWhileTransient(signal, read);
    values.set(key, value);
    return value;
  };
  return {
    read: (name, origin) => once(`${name} ${origin}`, () => secrets.read(name, origin)),
    setting: (name) => once(name, () => secrets.setting(name)),
  };
}
