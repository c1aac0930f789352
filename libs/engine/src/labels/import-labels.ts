import { InvalidSpec } from "@scorecast/core";
import type { LabelTable } from "@scorecast/tables";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import { knownQuestions } from "./label-metrics.ts";
import { type LabelsRequest, type LabelsStored, setLabels } from "./set-labels.ts";

/** `setLabels` for a table, whose refusals name the rows of the file. */
export async function importLabels(
  engine: Engine,
  actor: Actor,
  request: Omit<LabelsRequest, "labels">,
  table: LabelTable,
): Promise<LabelsStored> {
  const places: string[] = [];
  const labels: LabelsRequest["labels"] = [];
  for await (const { place, ...label } of table.rows) {
    places.push(place);
    labels.push(label);
  }
  if (labels.length === 0)
    throw InvalidSpec.at("", 'The table holds no labels. Fill in its column "label".');
  if (request.metric != null) await checkQuestions(engine, actor, request, labels);
  try {
    const stored = await setLabels(engine, actor, { ...request, labels });
    return { ...stored, warnings: [...stored.warnings, ...table.warnings] };
  } catch (error) {
    if (!(error instanceof InvalidSpec)) throw error;
    const placeOf = (path: string) => places[Number(/^labels\[(\d+)\]/.exec(path)?.[1])] ?? path;
    throw new InvalidSpec(error.issues.map((issue) => ({ ...issue, path: placeOf(issue.path) })));
  }
}

/** A sheet made for labelling often has the case's own text in a column called "question". */
async function checkQuestions(
  engine: Engine,
  actor: Actor,
  request: Omit<LabelsRequest, "labels">,
  labels: LabelsRequest["labels"],
): Promise<void> {
  const scorecard = await requireScorecard(engine, actor, request.scorecardId);
  const known = new Set([request.question ?? "overall", ...knownQuestions(scorecard)]);
  if (labels.some(({ question }) => question == null || known.has(question))) return;
  throw InvalidSpec.at(
    "",
    `The column "question" says what a label answers (${[...known].join(", ")}), and no row has one of those. If it holds the cases' own text, rename or remove it.`,
  );
}
