import {
  canonicalJson,
  decidesCases,
  InvalidSpec,
  type MetricPlan,
  type MonitorContent,
  type MonitorPlan,
  namesTag,
  type Pin,
  type PinnedRef,
  type PinnedScorer,
  type PinTable,
  type PlanStep,
  Problem,
  pinKey,
  pinnedRefs,
  scorerMetrics,
  versionNames,
  withMembers,
} from "@scorecast/core";
import type { MonitorRow, VersionRow } from "@scorecast/store";
import { requirePrices } from "../scorecards/create-scorecard.ts";
import { pinGrading } from "../scorecards/pin-grading.ts";
import { Pinner } from "../scorecards/pinner.ts";
import { ScorerPinner } from "../scorecards/scorer-pinner.ts";
import type { MonitorChange } from "./change-monitor.ts";

const mostMetrics = 200;

export const runtimeOf = (spec: MonitorContent) => spec.runtime ?? "default";

/** Fixes the monitor's scorers as a run's are fixed. Throws for one that no trace could satisfy. */
export async function pinMonitor(
  pinner: Pinner,
  spec: MonitorContent,
  dir: string | undefined,
): Promise<MonitorPlan> {
  const request = {
    ...spec,
    dir,
    producedOn: runtimeOf(spec),
    defaults: [],
    allDefaults: async () => [],
  };
  const { steps, required, judgeModel, fileHashes } = await pinGrading(pinner, request);
  for (const step of steps) {
    const obstacle = await obstacleTo(step, spec);
    if (obstacle) throw InvalidSpec.at(step.list, obstacle);
  }
  return { steps, required, judgeModel, fileHashes, dir, keepReasoning: spec.keepReasoning };
}

async function obstacleTo(step: PlanStep, spec: MonitorContent): Promise<string | undefined> {
  if (scorerMetrics(step).some(({ pairwise }) => pairwise))
    return `${step.metric} compares two outputs, and a trace has one. Use another kind of judge.`;
  const far = withMembers(step).find(({ runtime }) => runtime && runtime !== runtimeOf(spec));
  if (far)
    return `${far.metric} runs on the runtime "${far.runtime}". Set the monitor's "runtime" to that.`;
  if (spec.budgetUsdPerDay === undefined) return undefined;
  return requirePrices({ steps: [step], casePins: null }, "RESCORE").then(
    () => undefined,
    (error: unknown) => {
      if (!(error instanceof InvalidSpec)) throw error;
      return error.issues[0]?.message;
    },
  );
}

/** Gives the monitor this plan. Answers with what differs, in words, if anything does. */
export async function adoptPlan(
  change: MonitorChange,
  { version, content: spec }: Pick<VersionRow<"monitor">, "version" | "content">,
  plan: MonitorPlan,
): Promise<string | undefined> {
  const { monitor } = change;
  const before = { ...monitor };
  const same = canonicalJson([before.version, before.plan]) === canonicalJson([version, plan]);
  if (same) return undefined;

  const planned = plan.steps.flatMap(scorerMetrics);
  const earlier = before.metrics.filter((old) => !planned.some((m) => m.metric === old.metric));
  const versions = [`monitor ${monitor.name}@${version}`, ...versionNames(plan)];
  await change.setUp({
    version,
    spec,
    plan,
    versions,
    runtime: runtimeOf(spec),
    metrics: [...planned, ...earlier.slice(0, mostMetrics)],
    warnings: warningsOf(spec, plan, planned),
  });
  monitor.state.usdPerTrace = null;
  if (canonicalJson(before.spec.alert ?? null) !== canonicalJson(spec.alert ?? null))
    await change.withdraw(staleAlerts(before.spec, spec));
  const fresh = versions.filter((name) => !before.versions.includes(name));
  const gone = before.versions.filter((name) => !versions.includes(name));
  if (fresh.length === 0) return "Its scorers were pinned anew.";
  return `Now uses ${fresh.join(", ")}${gone.length > 0 ? `, in place of ${gone.join(", ")}` : ""}.`;
}

/** The alerts that were raised by a rule that has changed. */
function staleAlerts({ alert: old }: MonitorContent, { alert }: MonitorContent) {
  const rules = {
    QUALITY: "minPassRate",
    TRAFFIC: "noTrafficSec",
    COVERAGE: "noScoresSec",
  } as const;
  return (Object.keys(rules) as (keyof typeof rules)[]).filter(
    (subject) => !alert || alert[rules[subject]] !== old?.[rules[subject]],
  );
}

function warningsOf(spec: MonitorContent, plan: MonitorPlan, metrics: MetricPlan[]): string[] {
  const warnings = plan.steps
    .flatMap(withMembers)
    .flatMap(({ metric, unavailable }) =>
      unavailable
        ? `${metric} is skipped on every trace (${unavailable.code}). ${unavailable.reason}`
        : [],
    );
  if (!decidesCases(metrics, plan.required) && spec.alert?.minPassRate !== undefined)
    warnings.push("No grader or judge gives a pass or a fail, so minPassRate can never alert.");
  return warnings;
}

/** Pins anew whatever a moved tag names, and what could not run. All else keeps its versions. */
export async function followTags(change: MonitorChange): Promise<void> {
  const { monitor, engine } = change;
  if (!monitor.plan) return;
  const pinner = new Pinner(engine, monitor.workspaceId);
  const moved = namesTag(monitor.ref) ? await pinner.find("monitor", monitor.ref) : undefined;
  let message: string | undefined;
  if (moved?.version && moved.version !== monitor.version) {
    const { version, content } = moved;
    try {
      const plan = await pinMonitor(pinner, content, monitor.plan.dir);
      message = await adoptPlan(change, { version, content }, plan);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      await warnOnce(
        change,
        `It stays at version ${monitor.version}, as ${version} cannot start. ${error.message}`,
      );
    }
  }
  if (!message) {
    const steps: PlanStep[] = [];
    for (const step of monitor.plan.steps) steps.push(await followStep(pinner, monitor, step));
    const { version, spec: content } = monitor;
    message = await adoptPlan(change, { version, content }, { ...monitor.plan, steps });
  }
  if (message) await change.record([{ kind: "CHANGED", message }]);
}

async function warnOnce(change: MonitorChange, warning: string): Promise<void> {
  const { warnings } = change.monitor;
  if (warnings.includes(warning)) return;
  await change.setUp({ warnings: [...warnings, warning] });
  change.touch();
}

async function followStep(pinner: Pinner, monitor: MonitorRow, step: PlanStep): Promise<PlanStep> {
  if (!(await isOutdated(pinner, step))) return step;
  const pins = new ScorerPinner(pinner, monitor.runtime, await keptPins(pinner, step));
  if (monitor.plan?.judgeModel) pins.judgeModel = monitor.plan.judgeModel;
  const { source, list } = step;
  const next = { ...(await pins.pin("judge" in source ? { judge: source.judge } : source)), list };
  const reason = await obstacleTo(next, monitor.spec);
  // Its members would still be called.
  return reason ? { ...next, members: [], unavailable: { code: "UNSUPPORTED", reason } } : next;
}

/** A tag that was taken off moves nothing, so that scoring goes on. */
async function hasMoved(pinner: Pinner, { kind, ref, pinned }: PinnedRef): Promise<boolean> {
  const now = ref !== null && namesTag(ref) && (await pinner.find(kind, ref));
  return now ? now.versionId !== pinned?.versionId : false;
}

async function isOutdated(pinner: Pinner, step: PinnedScorer): Promise<boolean> {
  if (withMembers(step).some(({ unavailable }) => unavailable)) return true;
  for (const ref of pinnedRefs(step)) if (await hasMoved(pinner, ref)) return true;
  return false;
}

/** All but the tags that have moved. A judge that has moved, or cannot run, brings its refs anew. */
async function keptPins(pinner: Pinner, scorer: PinnedScorer): Promise<PinTable> {
  if (scorer.unavailable) return {};
  const kept: PinTable = {};
  for (const each of pinnedRefs({ ...scorer, members: [] })) {
    const { kind, pinned } = each;
    if (!(await hasMoved(pinner, each))) kept[pinKey(each)] = { ...pinned, kind } as Pin;
    else if (kind === "judge") return {};
  }
  for (const member of scorer.members) Object.assign(kept, await keptPins(pinner, member));
  return kept;
}
