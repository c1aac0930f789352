import { InvalidSpec } from "@scorecast/core";
import type { LabelTable } from "@scorecast/tables";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type LabelsRequest, setLabels } from "./labels.ts";

/** `setLabels` for a table, whose refusals name the rows of the file. */
export async function importLabels(
  engine: Engine,
  actor: Actor,
  request: Omit<LabelsRequest, "labels">,
  table: LabelTable,
): Promise<{ count: number; warnings: string[] }> {
  const places: string[] = [];
  const labels: LabelsRequest["labels"] = [];
  for await (const { place, ...label } of table.rows) {
    places.push(place);
    labels.push(label);
  }
  if (labels.length === 0)
    throw InvalidSpec.at("", 'The table holds no labels. Fill in its column "label".');
  try {
    const count = await setLabels(engine, actor, { ...request, labels });
    return { count, warnings: table.warnings };
  } catch (error) {
    if (!(error instanceof InvalidSpec)) throw error;
    const placeOf = (path: string) => places[Number(/^labels\[(\d+)\]/.exec(path)?.[1])] ?? path;
    throw new InvalidSpec(error.issues.map((issue) => ({ ...issue, path: placeOf(issue.path) })));
  }
}
