import { type GraderSpec, graderKinds, type JsonObject } from "@scorecast/core";
import { isObject, isScalar, toJson, toText } from "../written.ts";

const isExpected = (name: string) => /^__expected\d*$/.test(name);

export const isPromptfooTable = (columns: string[]) =>
  columns.some(isExpected) || (columns.includes("assert") && columns.includes("vars"));

export const isPromptfooColumn = (name: string) => name.startsWith("__") || name === "assert";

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
  ].join("|")}))(?:\\([\\d.]+\\))?(?::([\\s\\S]*))?$`,
);

const answerMatch = graderKinds.find(({ id }) => id === "answer-match");

const matchers = new Map<string, JsonObject>([
  ["equals", { mode: "exact" }],
  ["contains", { mode: "contains" }],
  ["icontains", { mode: "contains", ignoreCase: true }],
  ["regex", { mode: "regex" }],
]);

function configOf(assertion: unknown): (JsonObject & { expect: string }) | undefined {
  if (typeof assertion === "string") {
    const [, type = "equals", value = ""] = typed.exec(assertion.trim()) ?? [
      "",
      "equals",
      assertion,
    ];
    return configOf({ type, value: value.trim() });
  }
  if (!isObject(assertion) || assertion.transform || !isScalar(assertion.value ?? null))
    return undefined;
  const value = toText(assertion.value);
  // promptfoo would fill in a template or load a file; here a cell is only ever data.
  if (!value || /\{\{|^(file:\/\/|package:)/.test(value)) return undefined;
  const matcher = matchers.get(toText(assertion.type ?? ""));
  const config = matcher && { ...matcher, expect: value };
  // Not every JavaScript pattern is one that the grader can run.
  return answerMatch?.config.safeParse(config).success ? config : undefined;
}

const splitList = (text: string) =>
  text.split(/(?<!\\),/).map((item) => item.trim().replaceAll("\\,", ","));

/** Reads promptfoo's own columns of one row. `report` hears of all that has no equal here. */
export function readPromptfoo(cells: [string, unknown][], report: (message: string) => void) {
  const graders: GraderSpec[] = [];
  const metadata: [string, JsonObject[string]][] = [];
  const unmapped: string[] = [];
  let expected: string | undefined;
  for (const [name, value] of cells) {
    if (value === null || toText(value).trim() === "") continue;
    if (isExpected(name) || name === "assert") {
      for (const assertion of [value].flat()) {
        const config = configOf(isScalar(assertion) ? toText(assertion) : assertion);
        if (!config) unmapped.push(toText(assertion));
        else {
          const second = graders.length > 0 && { name: `answer-match-${graders.length + 1}` };
          graders.push({ id: "answer-match", ...second, config });
          if (config.mode === "exact") expected ??= config.expect;
        }
      }
      continue;
    }
    const [, key, list] = /^__metadata:(.+?)(\[\])?$/.exec(name) ?? [];
    metadata.push([key ?? name, list ? splitList(toText(value)) : toJson(value)]);
    if (!key && name !== "__description")
      report(`"${name}" has no effect. It is kept as metadata.`);
  }
  for (const [index, check] of unmapped.entries()) {
    const second = index > 0 && { name: `unsupported-${index + 1}` };
    graders.push({ id: "unsupported", ...second, config: { check } });
    report(
      `The assertion ${JSON.stringify(check.slice(0, 120))} cannot be mapped to a grader, so ` +
        "it is skipped as UNSUPPORTED, which fails a gate. Remove it, and check the same thing " +
        'with a judge or with "run.addGraders".',
    );
  }
  if (unmapped.length > 0) metadata.push(["unmappedAssertions", unmapped]);
  return { graders, metadata, expected };
}
