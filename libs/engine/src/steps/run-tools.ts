import {
  createEmbedder,
  createHarnessTransport,
  createMachine,
  createModelTransport,
  createTrialRunner,
  type HarnessDeps,
  type Machine,
  modelIdentity,
  type TrialRunner,
} from "@scorecast/adapters";
import {
  type CallControl,
  type Case,
  caseScorers,
  type Embedder,
  type MetricPlan,
  ownMetrics,
  type PinnedHarness,
  type PinnedScorer,
  type Plan,
  type PreparedScorer,
  prepareScorer,
  type ReplyCache,
  type Scored,
  type ScorerInput,
  type ScorerTools,
  type SecretReader,
  type StepResult,
  scoreCase,
  textWithoutReasoning,
  turnsFor,
  withoutReasoning,
} from "@scorecast/core";
import { retryWhileTransient, type Trial } from "@scorecast/store";
import { secretReader } from "../access/secret-reader.ts";
import type { Engine } from "../engine.ts";
import { egressOf } from "./egress.ts";
import { GraderDeadline } from "./grader-deadline.ts";

/** One scorer's part in a case. A scorer's members are steps of their own, before it. */
export interface Step {
  scorer: PinnedScorer;
  /** Its own metric comes first. */
  metrics: MetricPlan[];
  ready(): Promise<PreparedScorer>;
}

export interface ToolOptions {
  machine: Machine;
  signal: AbortSignal;
  cache?: ReplyCache | undefined;
  /** For the replies of a model harness. */
  outputCache?: ReplyCache | undefined;
}

export type RunPlan = Pick<Plan, "steps" | "casePins" | "dir" | "keepReasoning" | "user">;

/** Turns a plan into steps and a harness. Each is made once, when it is first needed. */
export class RunTools {
  readonly #plan: RunPlan;
  readonly #deps: HarnessDeps;
  readonly #tools: ScorerTools;
  readonly #steps: Step[];
  readonly #deadline: GraderDeadline;
  readonly #outputCache: ReplyCache | undefined;
  #harness: Promise<TrialRunner> | undefined;

  constructor(engine: Engine, workspaceId: string, plan: RunPlan, options: ToolOptions) {
    this.#plan = plan;
    this.#outputCache = options.outputCache;
    this.#deadline = new GraderDeadline(workspaceId, options.signal);
    this.#deps = {
      machine: options.machine,
      outbound: engine.outbound,
      secrets: cachedSecrets(secretReader(engine, workspaceId), options.signal),
      egress: egressOf(engine, workspaceId),
      dir: plan.dir,
    };
    this.#tools = scorerTools(this.#deps, options.cache);
    this.#steps = plan.steps.flatMap((scorer) => this.#stepsOf(scorer));
  }

  /** The case's own graders, then the plan's steps. */
  stepsFor(item: Case): Step[] {
    const own = caseScorers(this.#plan, item).flatMap((scorer) => this.#stepsOf(scorer));
    return [...own, ...this.#steps];
  }

  async run(step: Step, input: ScorerInput, control: CallControl): Promise<StepResult> {
    return scoreCase(step.scorer, input, async (given) => {
      const seen = this.#seen(given);
      return this.#deadline.run(step.scorer, seen) ?? (await step.ready()).run(seen, control);
    });
  }

  /** Shows the plan's steps a whole job's cases, which they can look up in the cache at once. */
  async anticipate(trials: readonly Trial[]): Promise<void> {
    const fresh = trials.flatMap(({ case: item, observation, against, stepsDone }) =>
      observation && !observation.failure && stepsDone === 0
        ? this.#seen({ case: item, observation, against })
        : [],
    );
    if (fresh.length === 0) return;
    // A scorer's fault shows when it runs, as an error of its own.
    await Promise.allSettled(
      this.#steps
        .filter(({ scorer }) => scorer.runtime === null)
        .map(async (step) =>
          (await step.ready()).anticipate?.(
            fresh.filter((scored) => !turnsFor(step.scorer, scored)),
          ),
        ),
    );
  }

  harness(harness: PinnedHarness): Promise<TrialRunner> {
    this.#harness ??= createTrialRunner(harness, this.#plan.user, this.#deps, this.#outputCache);
    return this.#harness;
  }

  prepare(scorer: PinnedScorer): Promise<PreparedScorer> {
    return prepareScorer(scorer, this.#tools);
  }

  #seen<T extends Scored>(scored: T): T {
    return this.#plan.keepReasoning ? scored : lessReasoning(scored);
  }

  #stepsOf(scorer: PinnedScorer, holder?: PinnedScorer): Step[] {
    let prepared: Promise<PreparedScorer> | undefined;
    const ready = () => (prepared ??= this.prepare(scorer));
    return [
      ...scorer.members.flatMap((member) => this.#stepsOf(member, scorer)),
      { scorer, metrics: ownMetrics(scorer, holder), ready },
    ];
  }
}

export function lessReasoning<T extends Scored>(scored: T): T {
  const { observation, against } = scored;
  return {
    ...scored,
    observation: withoutReasoning(observation),
    against: against && textWithoutReasoning(against),
  };
}

export function scorerTools(deps: HarnessDeps, cache: ReplyCache | undefined): ScorerTools {
  // Cases that bring their own graders prepare one each, and should still share calls.
  const embedders = new Map<string, Promise<Embedder>>();
  return {
    cache,
    embedder({ content }) {
      const key = JSON.stringify(content);
      const embedder = embedders.get(key) ?? createEmbedder(content, deps, cache);
      embedders.set(key, embedder);
      return embedder;
    },
    async connect(pin) {
      if (pin.kind === "harness")
        return { transport: await createHarnessTransport(pin, deps), identity: null };
      return {
        transport: await createModelTransport(pin.content, deps),
        identity: await modelIdentity(pin.content, deps.secrets),
      };
    },
  };
}

/** Cases with inline judges of their own prepare one each, which must not cost a query each. */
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

/** What a worker's operator allows users' code. */
export interface CodeTrust {
  trustCode?: boolean | undefined;
  allowNetwork?: boolean | undefined;
}

export function machineOf({ config }: Engine, trust: CodeTrust = {}): Machine {
  const { mode, env, cacheDir, hiddenDirs, notice } = config;
  const { trustCode = false, allowNetwork = false } = trust;
  return createMachine({ mode, env, cacheDir, hiddenDirs, notice, trustCode, allowNetwork });
}
