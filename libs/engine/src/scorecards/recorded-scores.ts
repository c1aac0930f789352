import {
  choicesOf,
  InvalidSpec,
  mostRecordedMetrics,
  type Plan,
  type RecordedOutput,
  type RunSpec,
  tooManyMetrics,
} from "@scorecast/core";

type Graders = Pick<RunSpec, "graders" | "addGraders">;

function declared({ graders = [], addGraders = [] }: Graders): Set<string> {
  const all = [...graders, ...addGraders];
  return new Set(all.flatMap(({ id, name = id }) => (id === "recorded" ? name : [])));
}

export const recordedMetrics = ({ observation }: RecordedOutput) =>
  observation.scores?.map(({ metric }) => metric) ?? [];

/** Gives the run a `recorded` grader for each of the metrics that its outputs bring. */
export function withRecordedGraders(spec: RunSpec, metrics: readonly string[]): RunSpec {
  if (metrics.length > mostRecordedMetrics) throw InvalidSpec.at("outputs", tooManyMetrics);
  const known = declared(spec);
  const added = metrics
    .filter((name) => !known.has(name))
    .map((name) => ({ id: "recorded", name }));
  return added.length > 0 ? { ...spec, addGraders: [...(spec.addGraders ?? []), ...added] } : spec;
}

/** An open scorecard's plan is fixed, so a score that it does not expect would be lost. */
export function requireDeclaredScores(plan: Plan, outputs: readonly RecordedOutput[]): void {
  const known = declared(choicesOf(plan));
  for (const [index, output] of outputs.entries()) {
    const stray = recordedMetrics(output).find((metric) => !known.has(metric));
    if (stray === undefined) continue;
    throw InvalidSpec.at(
      `outputs[${index}].scores`,
      `The scorecard expects no score "${stray}". Start it with { id: "recorded", name: "${stray}" } in "addGraders".`,
    );
  }
}
