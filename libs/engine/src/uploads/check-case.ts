import {
  type Case,
  canonicalJson,
  caseInput,
  caseSpecSchema,
  type GraderSpec,
  InvalidSpec,
  limits,
  openScorer,
  parseSpec,
  pinScorer,
  type SpecIssue,
  tableContext,
  taskOf,
} from "@scorecast/core";
import { type NewCase, storableJson } from "@scorecast/store";
import { sha256 } from "../sha256.ts";

export interface CheckedCase extends NewCase {
  /** The same for the same case, whatever the order of its keys. */
  hash: string;
}

/** A case as it is stored, unless it is too large. */
export function caseJson(item: Case, path: string): string {
  const json = storableJson(item);
  if (Buffer.byteLength(json) <= limits.caseBytes) return json;
  throw InvalidSpec.at(
    path,
    `This case is over the limit of ${limits.caseBytes / 2 ** 20} MiB. Shorten it.`,
  );
}

/** `number` counts from 1. Throws an `InvalidSpec` whose paths start from the case. */
export function checkCase(value: unknown, number: number, place: string): CheckedCase {
  const spec = parseSpec(caseSpecSchema, value);
  const task = taskOf(spec);
  if (task === undefined) throw InvalidSpec.at("", 'A case needs a "task", "messages" or "vars".');
  const id = spec.id ?? String(number);
  const item: Case = Object.assign({ id, task }, spec, { id, task });
  const json = caseJson(item, "");
  const { graders } = spec;
  return {
    caseId: id,
    inputHash: sha256(canonicalJson(caseInput(item))),
    graderShape: graders?.length ? graderShape(graders) : null,
    hash: sha256(canonicalJson(item)),
    json,
    place,
  };
}

/** Equal for lists of graders that give the same metrics, so that a run need plan only one of them. */
function graderShape(graders: GraderSpec[]): string {
  const issues: SpecIssue[] = [];
  const shapes = graders.map((grader) => {
    const { kind, scorer } = openScorer(pinScorer({ grader }, tableContext({})));
    const { metric, config } = scorer;
    const needs = [kind.refs?.(config), kind.members?.(config), kind.files?.(config)];
    return { metric, metrics: kind.metrics(scorer), needs };
  });
  for (const [index, { metric }] of shapes.entries()) {
    if (shapes.findIndex((shape) => shape.metric === metric) === index) continue;
    const message = `Two graders would share the metric "${metric}". Give one a "name".`;
    issues.push({ path: `graders[${index}]`, message });
  }
  if (issues.length > 0) throw new InvalidSpec(issues);
  return sha256(canonicalJson(shapes));
}
