import { isRecord } from "../json.ts";
import { unitScale } from "./judging.ts";
import type { Criterion } from "./rubric.ts";

/** What the judge said of one criterion, or of the whole, before any threshold. */
export interface Ruling {
  /** From 0 to 1. */
  value: number;
  pass?: boolean | undefined;
  label?: string | undefined;
  reason?: string | undefined;
}

/** Says what is wrong with a verdict, in words for the judge and the user alike. */
export class InvalidVerdict extends Error {}

const clampedMiss = 0.01 + 1e-9;
const passWords = new Map([
  ...["true", "yes", "pass", "1"].map((word) => [word, true] as const),
  ...["false", "no", "fail", "0"].map((word) => [word, false] as const),
]);

const fold = (text: string) => text.trim().toLowerCase();

/** An own field, by its exact name or else in any letter case. */
export function field(object: unknown, name: string): unknown {
  if (!isRecord(object)) return undefined;
  if (Object.hasOwn(object, name)) return object[name];
  return Object.entries(object).find(([key]) => fold(key) === fold(name))?.[1];
}

export function readRuling(given: unknown, criterion?: Criterion): Ruling {
  const said = isRecord(given) ? given : { score: given };
  const of = criterion ? ` of "${criterion.id}"` : "";
  const reason = field(said, "reason") ?? field(said, "reasoning") ?? field(said, "explanation");
  const ruling: Ruling = {
    ...(criterion?.labels
      ? readLabel(field(said, "label") ?? field(said, "score"), criterion.labels, of)
      : { value: readScore(field(said, "score"), criterion?.scale ?? unitScale, of) }),
    pass: readPass(field(said, "pass"), of),
    reason: typeof reason === "string" ? reason : undefined,
  };
  // Either the score or the pass is a slip, such as a 1 that was meant out of 10.
  if (!criterion?.labels && ruling.value === (ruling.pass ? 0 : 1) && ruling.pass !== undefined) {
    const end = ruling.pass ? "lowest" : "highest";
    throw new InvalidVerdict(
      `The "score"${of} is the ${end} there is, but "pass" is ${ruling.pass}. They must agree.`,
    );
  }
  return ruling;
}

function readScore(given: unknown, { min, max }: typeof unitScale, of: string): number {
  const score = typeof given === "string" ? numberIn(given.trim(), max) : given;
  // Mending turns a lone dash, which means "no score", into -0.
  if (Object.is(score, -0)) throw invalid(`"score"${of}`, undefined, "a number");
  if (typeof score !== "number" || !(score >= min - clampedMiss && score <= max + clampedMiss))
    throw invalid(`"score"${of}`, given, `a number from ${min} to ${max}`);
  return Math.min(1, Math.max(0, (score - min) / (max - min)));
}

/** A plain decimal, or "4/5" where 5 is the top of the scale. */
function numberIn(text: string, max: number): number | undefined {
  const [, score, outOf = max] = /^(-?(?:\d+(?:\.\d+)?|\.\d+))(?: ?\/ ?(\d+))?$/.exec(text) ?? [];
  return score !== undefined && Number(outOf) === max ? Number(score) : undefined;
}

function readLabel(given: unknown, labels: NonNullable<Criterion["labels"]>, of: string) {
  const match = labels.find(({ label }) => fold(label) === wordOf(given));
  if (match) return match;
  throw invalid(
    `"label"${of}`,
    given,
    `one of ${labels.map(({ label }) => `"${label}"`).join(", ")}`,
  );
}

function readPass(given: unknown, of: string): boolean | undefined {
  if (given === undefined || given === null) return undefined;
  const pass = passWords.get(wordOf(given) ?? "");
  if (pass === undefined) throw invalid(`"pass"${of}`, given, "true or false");
  return pass;
}

function wordOf(given: unknown): string | undefined {
  return given === undefined || typeof given === "object" ? undefined : fold(String(given));
}

function invalid(what: string, given: unknown, wanted: string): InvalidVerdict {
  const found = wordOf(given) === undefined ? "missing" : JSON.stringify(given).slice(0, 40);
  return new InvalidVerdict(`The ${what} is ${found}, but must be ${wanted}.`);
}
