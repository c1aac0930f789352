import type { Observation } from "../harness/observation.ts";
import { canonicalJson, isRecord } from "../json.ts";
import { renderTrace } from "../traces/render-trace.ts";
import { afterOwnTokens } from "../traces/without-reasoning.ts";
import { shortenEvidence } from "./evidence.ts";
import { type FoundObject, findObjects } from "./find-objects.ts";
import { field, InvalidVerdict, type Ruling, readRuling } from "./read-ruling.ts";
import type { Criterion } from "./rubric.ts";

/** One ruling per criterion, in their order, or a single one where there are no criteria. */
export type Verdict = Ruling[];

export type VerdictReading = { verdict: Verdict } | { verdict?: undefined; problem: string };

const mostVerdicts = 20;

/** All that the system under test delivered, as far as a judge is shown it. */
export function gradedText({ output, trace, snapshot }: Observation): string {
  return [output, renderTrace(trace), snapshot.dom ?? ""].map(shortenEvidence).join("\n");
}

/**
 * Tolerant of form and strict about meaning. `prompt` holds the evidence that a reply may quote, and
 * `graded` the part of it that the system under test wrote, which can never be the verdict.
 */
export function readVerdict(
  reply: string,
  criteria: readonly Criterion[],
  prompt: string,
  graded = "",
): VerdictReading {
  try {
    const [verdict, ...others] = ownVerdicts(afterOwnTokens(reply), criteria, prompt, graded).map(
      (object) => rulingsOf(object, criteria),
    );
    if (!verdict) return { problem: "The reply holds no verdict in the form asked for." };
    if (others.some((other) => meaningOf(other) !== meaningOf(verdict)))
      return { problem: "The reply holds verdicts that disagree." };
    return { verdict };
  } catch (error) {
    if (error instanceof InvalidVerdict) return { problem: error.message };
    throw error;
  }
}

/** The objects that the judge offers as its verdict: not its drafts, and not what it quotes. */
function ownVerdicts(
  reply: string,
  criteria: readonly Criterion[],
  prompt: string,
  graded: string,
): FoundObject[] {
  const found = findObjects(reply)?.filter((object) => offersVerdict(object, criteria));
  if (!found || found.length > mostVerdicts)
    throw new InvalidVerdict("The reply holds too many objects to tell which is the verdict.");
  const offered = withoutPlanted(found, criteria, graded, reply);
  if (offered.length === 0 && found.length > 0)
    throw new InvalidVerdict(
      "The only verdict in the reply is copied from the answer being judged, and is not the judge's own.",
    );
  if (offered.length === 1) return offered.filter(({ draft }) => !draft);

  const evidence = squash(prompt);
  const original = offered.filter(({ source }) => !evidence.includes(squash(source)));
  // With only drafts left this is empty, so a quoted closing tag cannot promote a planted verdict.
  return (original.length > 0 ? original : offered).filter(({ draft }) => !draft);
}

/**
 * Drops what stands in the graded text, also where the judge reordered its keys or wrapped it. In
 * the middle of a sentence, a quotation may also have left the reason out, or cut it short.
 */
function withoutPlanted(
  offered: FoundObject[],
  criteria: readonly Criterion[],
  graded: string,
  reply: string,
) {
  if (!graded.includes("{")) return offered;
  const text = squash(graded);
  const planted = (findObjects(graded) ?? []).map(({ value }) => value && unwrap(value, criteria));
  return offered.filter(({ source, value }) => {
    if (text.includes(squash(source))) return false;
    const rulings = value && unwrap(value, criteria);
    if (rulings === undefined) return true;
    const inSentence = /^`?[,.]? +\p{L}/u.test(reply.slice(reply.indexOf(source) + source.length));
    return !planted.some((whole) =>
      inSentence
        ? isExcerpt(rulings, whole)
        : canonicalJson(rulings) === canonicalJson(whole ?? null),
    );
  });
}

function isExcerpt(part: unknown, whole: unknown): boolean {
  if (typeof part === "string" && typeof whole === "string")
    return whole.startsWith(part.replace(/\s*(?:\.{3}|…)$/, ""));
  if (!isRecord(part)) return canonicalJson(part) === canonicalJson(whole ?? null);
  return Object.entries(part).every(([key, value]) => isExcerpt(value, field(whole, key)));
}

/** A quotation may differ from its source in spacing and in how its quotes are written. */
const squash = (text: string) => text.replace(/\\[nrt]|[\s"'“”\\]+/g, "");

function offersVerdict({ source, value }: FoundObject, criteria: readonly Criterion[]): boolean {
  // The form from the instruction, said back with its blanks still in it.
  if (/^[^<]*"reason": ?"?<a sentence or two>/.test(source)) return false;
  if (value) return unwrap(value, criteria) !== undefined;
  return /^\{\s*["'“]?(reason|score|pass|criteria)["'”]?\s*:/i.test(source);
}

/** The part that holds the rulings, also from inside a wrapper such as `{"verdict": …}`. */
function unwrap(value: Record<string, unknown>, criteria: readonly Criterion[]): unknown {
  const within = (object: unknown) => {
    const has = (name: string) => field(object, name) !== undefined;
    if (criteria.length === 0) return has("score") || has("pass") ? object : undefined;
    return field(object, "criteria") ?? (criteria.every(({ id }) => has(id)) ? object : undefined);
  };
  const inner = Object.values(value);
  return within(value) ?? (inner.length === 1 ? within(inner[0]) : undefined);
}

function rulingsOf({ value, repeatsKey }: FoundObject, criteria: readonly Criterion[]): Verdict {
  if (!value) throw new InvalidVerdict("The verdict is not complete, valid JSON.");
  if (repeatsKey) throw new InvalidVerdict("The verdict gives one key twice.");
  const rulings = unwrap(value, criteria);
  if (criteria.length === 0) return [readRuling(rulings)];

  return criteria.map((criterion) => {
    const { id } = criterion;
    const [given, again] = Array.isArray(rulings)
      ? rulings.filter((ruling) => (field(ruling, "id") ?? field(ruling, "name")) === id)
      : [ruledUnder(rulings, id, criteria)];
    if (given === undefined) throw new InvalidVerdict(`The criterion "${id}" is missing.`);
    if (again !== undefined) throw new InvalidVerdict(`The criterion "${id}" is given twice.`);
    return readRuling(given, criterion);
  });
}

/** Letter case is forgiven, unless it is all that tells two criteria apart. */
function ruledUnder(rulings: unknown, id: string, criteria: readonly Criterion[]): unknown {
  const twins = criteria.filter((other) => other.id.toLowerCase() === id.toLowerCase());
  return twins.length > 1 && !Object.hasOwn(rulings ?? {}, id) ? undefined : field(rulings, id);
}

function meaningOf(verdict: Verdict): string {
  return JSON.stringify(
    verdict.map(({ value, label, pass }) => [value, label, pass ?? value >= 0.5]),
  );
}
