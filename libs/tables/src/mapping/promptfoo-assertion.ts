import { type GraderSpec, graderSpecSchema, isRecord, type Json } from "@scorecast/core";

/** An entry of promptfoo's `assert`, or what a cell under `__expected` says. */
export type Assertion = Record<string, Json | undefined>;

/** A cell that starts with one of promptfoo's assertion types is no plain answer. */
const typed = new RegExp(
  `^((?:not-)?(?:${[
    "equals|regex|starts-with|i?contains(?:-[a-z]+)*",
    "is-(?:json|sql|xml|html|refusal|valid-[a-z-]+)",
    "javascript|fn|eval|python|ruby|webhook|grade|llm-rubric|g-eval|search-rubric|pi",
    "similar(?::(?:cosine|dot|euclidean))?|factuality|model-graded-[a-z-]+|answer-relevance",
    "context-(?:recall|relevance|faithfulness)|conversation-relevance|classifier|moderation",
    "guardrails|select-best|max-score|levenshtein|rouge-[a-z]|bleu|gleu|meteor|word-count",
    "perplexity(?:-score)?|latency|cost|finish-reason|tool-call-f1|trace-[a-z-]+",
  ].join("|")}))(?:\\(([\\d.]+)\\))?(?::([\\s\\S]*))?$`,
);

export const isExpectedColumn = (name: string) => /^__expected\d*$/.test(name);

export function assertionOfCell(cell: string): Assertion {
  const [, type = "equals", given, value = ""] = typed.exec(cell.trim()) ?? [
    "",
    "equals",
    "",
    cell,
  ];
  // In a cell, promptfoo's default for `similar` is higher than in a config.
  const threshold = given ? Number(given) : type.endsWith("similar") ? 0.8 : undefined;
  return {
    type: type === "grade" ? "llm-rubric" : type,
    value: value.trim() || undefined,
    threshold,
  };
}

export function typeOf({ type }: Assertion) {
  const negated = String(type).startsWith("not-");
  return { type: String(type).slice(negated ? 4 : 0), negated };
}

/** In a cell, promptfoo would fill in a template or load a file. Here a cell is only ever data. */
export const asksForMore = ({ value }: Assertion) =>
  [value]
    .flat()
    .some((each) => typeof each === "string" && /\{\{|^(file:\/\/|package:)/.test(each));

export const escapePattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const isText = (value: unknown) => ["string", "number", "boolean"].includes(typeof value);

/** What one of the `contains` family looks for. */
export function searchOf(type: string, value: Json | undefined) {
  const [found, ignoreCase, which] = /^(i?)contains(?:-(any|all))?$/.exec(type) ?? [];
  if (!found) return undefined;
  const split = which && typeof value === "string";
  const items = split ? splitValues(value) : which && Array.isArray(value) ? value : [value];
  if (items.length === 0 || !items.every((item) => isText(item) && item !== "")) return undefined;
  return { texts: items.map(String), ignoreCase: ignoreCase === "i", all: which === "all" };
}

/** Values between commas, where quotes keep a comma in a value. */
const splitValues = (text: string) =>
  [...text.matchAll(/\s*"([^"]*)"\s*(?=,|$)|[^,]+/g)]
    .map(([bare, quoted]) => quoted ?? bare.trim())
    .filter(Boolean);

function positiveGrader(type: string, { value, threshold }: Assertion): GraderSpec | undefined {
  const match = (mode: string, expect: Json, more = {}) => ({
    id: "answer-match",
    config: { mode, expect, ...more },
  });
  const search = searchOf(type, value);
  if (search) {
    const { texts, ignoreCase, all } = search;
    // The mode `contains` trims what it looks for, and " a " is not "a".
    const spaced = texts.some((text) => text !== text.trim());
    const wanted = spaced ? texts.map(escapePattern) : texts;
    return match(spaced ? "regex" : "contains", wanted.length > 1 ? wanted : (wanted[0] ?? ""), {
      ...(ignoreCase && { ignoreCase }),
      ...(all && { require: "all" }),
    });
  }
  if (type === "equals" && value !== undefined && value !== null)
    return match("exact", isText(value) ? String(value) : JSON.stringify(value));
  if (type === "regex" && isText(value)) return match("regex", String(value));
  if (type === "starts-with" && isText(value) && /^\S/.test(String(value)))
    return match("regex", `^${escapePattern(String(value))}`);
  if (type === "is-json" && (!value || isRecord(value)))
    return { id: "json-schema", ...(value && { config: { schema: value } }) };
  if (typeof threshold !== "number") return undefined;
  if (type === "latency") return { id: type, config: { max: threshold / 1000 } };
  return type === "cost" ? { id: type, config: { max: threshold } } : undefined;
}

/** The grader for an assertion that needs no code and no model, if there is one. */
export function plainGrader(assertion: Assertion): GraderSpec | undefined {
  const { type, negated } = typeOf(assertion);
  const grader = positiveGrader(type, assertion);
  // Not every JavaScript pattern is one that the grader can run.
  if (!grader || !graderSpecSchema.safeParse(grader).success) return undefined;
  return negated ? { ...grader, not: true } : grader;
}
