import {
  entryOf,
  groupBy,
  judgeMetric,
  type MetricPlan,
  type PinnedScorer,
  type Plan,
  pairwiseQuestion,
  questionOf,
  withMembers,
} from "@scorecast/core";
import { type LabelRow, outputKeyText } from "@scorecast/store";

/** The questions whose labels a metric is set against. */
export interface Asked {
  plan: MetricPlan;
  /** In order of preference. */
  own: readonly string[];
  /** Null when one question was asked for by name. */
  shared: string | null;
}

/**
 * The question that is this metric's alone: its name with the judge's id in the registry, so that
 * an alias changes nothing. A panel's member also answers its panel's.
 */
export function ownQuestions(
  steps: readonly PinnedScorer[],
  { metric, pairwise }: Pick<MetricPlan, "metric" | "pairwise">,
): [string, ...string[]] {
  const nameOf = (scorer: PinnedScorer) => {
    const entry = entryOf(scorer);
    return entry ? judgeMetric(entry.name) : scorer.metric;
  };
  const gives = (scorer: PinnedScorer) => `${metric}:`.startsWith(`${scorer.metric}:`);
  const step = steps.find(gives);
  const scorer = step && withMembers(step).find(gives);
  const name = scorer ? nameOf(scorer) + metric.slice(scorer.metric.length) : metric;
  if (pairwise) return [`${pairwiseQuestion}: ${name}`];
  return step && scorer !== step && scorer?.metric === metric ? [name, nameOf(step)] : [name];
}

export function askedOf({ steps }: Plan, plan: MetricPlan, only?: string | null) {
  if (only != null) return { plan, own: [only], shared: null };
  return { plan, own: ownQuestions(steps, plan), shared: questionOf(plan) };
}

export const questionsOf = ({ own, shared }: Asked) => (shared ? [...own, shared] : own);

/**
 * Each output's labels for the first of the questions that it has any for. Shared labels serve
 * every judge, but one that has labels of its own does without those that were given for another.
 */
export function labelsByOutput(asked: Asked, labels: readonly LabelRow[]): Map<string, LabelRow[]> {
  const hasOwn = labels.some(({ question }) => asked.own.includes(question));
  const serves = ({ question, givenFor }: LabelRow) =>
    question !== asked.shared || !hasOwn || givenFor === null || asked.own.includes(givenFor);
  const byOutput = new Map<string, LabelRow[]>();
  for (const question of questionsOf(asked)) {
    const answers = labels.filter((label) => label.question === question && serves(label));
    for (const [key, group] of groupBy(answers, outputKeyText))
      if (!byOutput.has(key)) byOutput.set(key, group);
  }
  return byOutput;
}

/** Says so if some of the labels that a figure rests on may answer another question than the metric. */
export function sharedLabelWarnings(asked: Asked, outputs: readonly LabelRow[][]): string[] {
  const isOwn = (question: string | null) => question !== null && asked.own.includes(question);
  const borrowed = outputs.filter((labels) =>
    labels.some(({ question, givenFor }) => !isOwn(question) && !isOwn(givenFor)),
  );
  const others = new Set(borrowed.flat().flatMap(({ givenFor }) => givenFor ?? []));
  const mixed = borrowed.length > 0 && outputs.some(([first]) => isOwn(first?.question ?? null));
  if (others.size === 0 && !mixed) return [];
  const origin = others.size > 0 ? `were given for ${[...others].join(", ")}` : "name no metric";
  return [
    `The labels of ${borrowed.length} of these ${outputs.length} outputs ${origin}. They count here because they answer "${asked.shared}", which metrics share. If this one asks something else, label those outputs for it.`,
  ];
}
