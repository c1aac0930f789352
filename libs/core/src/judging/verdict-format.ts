import type { JsonObject } from "../json.ts";
import { unitScale } from "./judging.ts";
import type { Criterion } from "./rubric.ts";

type Form = Pick<Criterion, "scale" | "labels">;

/**
 * What `{verdict_instruction}` stands for. The reason comes first so that the model thinks before it
 * scores. Weights and thresholds are left out: changing them must not change a cached reply's key.
 */
export function verdictInstruction(criteria: readonly Criterion[]): string {
  const lines = criteria.map((criterion) => `  "${criterion.id}": ${rulingForm(criterion)}`);
  const form = lines.length === 0 ? rulingForm({}) : `{"criteria": {\n${lines.join(",\n")}\n}}`;
  return `Reply with one JSON object in this form, and nothing else:\n${form}`;
}

function rulingForm({ scale = unitScale, labels }: Form): string {
  const reason = '"reason": <a sentence or two>';
  if (!labels)
    return `{${reason}, "score": <a number from ${scale.min} to ${scale.max}, higher is better>, "pass": <true or false>}`;
  const names = labels
    .toSorted((a, b) => a.value - b.value)
    .map(({ label }) => JSON.stringify(label));
  return `{${reason}, "label": <one of ${names.join(", ")}>}`;
}

/** The same form as a strict JSON Schema, which may hold no numeric bounds. */
export function verdictSchema(criteria: readonly Criterion[]): JsonObject {
  if (criteria.length === 0) return rulingSchema({});
  const rulings = criteria.map((criterion) => [criterion.id, rulingSchema(criterion)]);
  return strictObject({ criteria: strictObject(Object.fromEntries(rulings)) });
}

function rulingSchema({ labels }: Form): JsonObject {
  const reason = { type: "string" };
  return labels
    ? strictObject({ reason, label: { type: "string", enum: labels.map(({ label }) => label) } })
    : strictObject({ reason, score: { type: "number" }, pass: { type: "boolean" } });
}

export function strictObject(properties: JsonObject): JsonObject {
  return {
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
}
