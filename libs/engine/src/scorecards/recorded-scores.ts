import {
  choicesOf,
  InvalidSpec,
  isRecord,
  type Plan,
  type RecordedOutput,
  type RunSpec,
} from "@scorecast/core";
import { parseOutputs } from "./recorded-outputs.ts";

type Graders = Pick<RunSpec, "graders" | "addGraders">;

function declared({ graders = [], addGraders = [] }: Graders): Set<string> {
  const all = [...graders, ...addGraders];
  return new Set(all.flatMap(({ id, name = id }) => (id === "recorded" ? name : [])));
}

const metricsOf = ({ observation }: RecordedOutput) =>
  observation.scores?.map(({ metric }) => metric) ?? [];

/** Gives the run a `recorded` grader for each score that its outputs bring. */
export function withRecordedGraders(spec: RunSpec): RunSpec {
  if (!spec.outputs?.some((output) => isRecord(output) && output.scores)) return spec;
  const known = declared(spec);
  const added = [...new Set(parseOutputs(spec.outputs).flatMap(metricsOf))]
    .filter((name) => !known.has(name))
    .map((name) => ({ id: "recorded", name }));
  if (added.length > 100)
    throw InvalidSpec.at("outputs", "A run's outputs may bring 100 metrics at most.");
  return { ...spec, addGraders: [...(spec.addGraders ?? []), ...added] };
}

/** An open scorecard's plan is fixed, so a score that it does not expect would be lost. */
export function requireDeclaredScores(plan: Plan, outputs: readonly RecordedOutput[]): void {
  const known = declared(choicesOf(plan));
  for (const [index, output] of outputs.entries()) {
    const stray = metricsOf(output).find((metric) => !known.has(metric));
    if (stray === undefined) continue;
    throw InvalidSpec.at(
      `outputs[${index}].scores`,
      `The scorecard expects no score "${stray}". Start it with { id: "recorded", name: "${stray}" } in "addGraders".`,
    );
  }
}
